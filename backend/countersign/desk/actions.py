"""Carries out an approved action exactly once. Any number of workers may call this, at once or after a crash."""

from uuid import UUID

from psycopg.rows import DictRow
from psycopg.types.json import Jsonb

from countersign.company.accounts import read_customer
from countersign.company.freshness import Refresher, SourceDown
from countersign.company.handbook import in_force
from countersign.company.trial import is_a_trial
from countersign.desk import audit, effects, halting, proposals, sending, settling
from countersign.desk.executors import SETTING_OF, Executors
from countersign.desk.halting import Hold
from countersign.desk.plain import to_plain
from countersign.desk.proposals import Stored
from countersign.domain.execution import ExecutorName, Order, Outcome, executor_for
from countersign.postgres.pools import Connection, Pool, fetch_one, fetch_optional

_GAVE_UP = "It failed again and again. The log has the cause."


class NotDue(Exception):
    """The undo window is still open."""


async def carry_out(pool: Pool, source: Refresher, executors: Executors, proposal_id: UUID) -> None:
    """Take the action one step further, from wherever it stands. No connection is held during a call."""
    async with pool.connection() as conn:
        stored = await proposals.read(conn, proposal_id)
        row = await effects.read_action(conn, stored)
    if row is None:
        return
    if row["state"] == "approved" and not row["due"]:
        raise NotDue
    stale = await _read_afresh(pool, source, row["customer_id"]) if _may_yet_be_done(row) else None
    if row["state"] == "approved":
        # `sent` is committed before the effect, so that a crash cannot hide that it may have happened.
        async with pool.connection() as conn:
            async with conn.transaction():
                if approved := await effects.lock_action(conn, stored, "approved"):
                    await _check_and_mark_sent(conn, stored, approved, executors, stale)
            row = await effects.read_action(conn, stored)
    if row is None or row["state"] not in ("sent", "unknown", "done"):
        return
    if row["executor"] == "ledger":
        async with pool.connection() as conn:
            await effects.apply_locally(conn, stored)
    elif row["state"] == "done" or row["with_a_person"]:
        await settling.follow_up(pool, executors.get(row["executor"]), stored, row)
    else:
        await sending.attempt(pool, executors.get(row["executor"]), stored, is_fresh=stale is None)


async def give_up(conn: Connection, proposal_id: UUID) -> None:
    """After repeated errors of our own. It has failed only if no other system can have been asked."""
    stored = await proposals.read(conn, proposal_id)
    async with conn.transaction():
        if row := await effects.lock_action(conn, stored, "approved"):
            await conn.execute("UPDATE actions SET state = 'sent' WHERE id = %s", (row["id"],))
        row = await effects.lock_action(conn, stored, "sent", "unknown", "done")
        if row is None:
            return
        if row["with_a_person"] or row["state"] == "done":
            # This job was all that remembered to look again, or to act on a person's word.
            if row["with_a_person"] or effects.is_watched(row):
                await effects.look_again_later(conn, row, settled=not (row["with_a_person"] or row["pending"]))
        elif row["attempts"]:
            await sending.hand_to_a_person(conn, stored, row, _GAVE_UP)
        else:
            await effects.record(conn, stored, row, Outcome("failed", problem=_GAVE_UP))


def _may_yet_be_done(row: DictRow) -> bool:
    """By a first call, another attempt, or a person with a task."""
    is_out = row["state"] in ("sent", "unknown") and row["executor"] != "ledger" and not row["look_only"]
    return is_out or row["state"] == "approved"


async def _read_afresh(pool: Pool, source: Refresher, customer_id: str) -> Hold | None:
    """Why the customer was not read, if they were not."""
    async with pool.connection() as conn:
        if halt := await halting.halt_on(conn):
            return halt
    try:
        await source.refresh(customer_id)
    except SourceDown as cause:
        return Hold("source_down", f"{cause} This goes on once the customer can be read afresh.")
    return None


async def _check_and_mark_sent(
    conn: Connection, stored: Stored, row: DictRow, executors: Executors, stale: Hold | None
) -> None:
    if hold := await halting.hold_on(conn, row) or stale:
        return await halting.hold(conn, row, hold)
    if await effects.void_if_outdated(conn, stored, row):
        return

    executor = await _executor_of(conn, row)
    if executor in SETTING_OF and executor not in executors:
        lacking = f"The execute workers lack {SETTING_OF[executor]}. This goes on once they have it."
        return await halting.hold(conn, row, Hold("no_executor", lacking))
    order = None if executor == "ledger" else await _order(conn, stored, row)
    await conn.execute(
        """UPDATE actions SET state = 'sent', sent_at = clock_timestamp(), executor = %s, sent_order = %s,
                  with_a_person = %s,
                  ledger_mark = (SELECT coalesce(max(position), 0) FROM billing WHERE customer_id = actions.customer_id)
           WHERE id = %s""",
        (executor, order and Jsonb(to_plain(order)), executor == "manual", row["id"]),
    )
    if order:
        await audit.record(conn, audit.SYSTEM, "action.sent", stored.ticket_id, action_id=row["id"], executor=executor)


async def _executor_of(conn: Connection, row: DictRow) -> ExecutorName:
    handbook, gave = (await in_force(conn)).handbook, None
    if row["kind"] == "credit_reversal":
        credit = await fetch_one(conn, "SELECT executor FROM actions WHERE id = %s", (row["reverts_action_id"],))
        gave = credit["executor"]
    return executor_for(row["kind"], handbook.policy.executors, trial=await is_a_trial(conn), gave_the_credit=gave)


async def _order(conn: Connection, stored: Stored, row: DictRow) -> Order:
    action = stored.action.for_amount(row["amount_minor"])
    before = (await read_customer(conn, row["customer_id"])).standing
    customer = await fetch_one(conn, "SELECT stripe_id FROM customers WHERE id = %s", (row["customer_id"],))
    charge = await fetch_optional(conn, "SELECT reference FROM billing WHERE id = %s", (row["charge_id"],))
    return Order(
        id=str(row["id"]),
        ticket_id=str(stored.ticket_id),
        kind=action.kind,
        customer_id=row["customer_id"],
        description=row["description"],
        before=before,
        after=action.applied_to(before),
        amount=action.amount,
        charge_id=action.charge_id,
        incident_id=action.incident_id,
        customer_reference=customer["stripe_id"],
        charge_reference=charge["reference"] if charge else None,
    )
