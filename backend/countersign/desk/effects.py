"""Writes down what an action did: in its row, in the ledger or the account, in the ticket's story and in the audit."""

from dataclasses import replace
from uuid import UUID

from psycopg.rows import DictRow

from countersign.company.accounts import read_customer
from countersign.company.own_entries import absorb_echoes
from countersign.company.trial import is_a_trial
from countersign.desk import audit, concerns, tickets, voiding
from countersign.desk.plain import from_plain
from countersign.desk.proposals import Stored
from countersign.desk.steps import Step
from countersign.domain.execution import Order, Outcome, pause_before_looking
from countersign.domain.ledger import Standing
from countersign.postgres.pools import Connection, fetch_optional


async def read_action(conn: Connection, stored: Stored) -> DictRow | None:
    return await fetch_optional(
        conn,
        """SELECT *, not_before <= clock_timestamp() AS due, clock_timestamp() - sent_at AS age
           FROM actions WHERE proposal_id = %s""",
        (stored.id,),
    )


async def lock_action(conn: Connection, stored: Stored, *states: str) -> DictRow | None:
    """The action, if it is in one of these states. Its customer's lock stands for its own."""
    await tickets.lock_customer(conn, stored.proposal.customer_id)
    row = await read_action(conn, stored)
    return row if row and row["state"] in states else None


async def why_overtaken(conn: Connection, stored: Stored, row: DictRow) -> str | None:
    """Why the account, as it is stored now, no longer supports a locked action."""
    facts = await voiding.facts_for(conn, stored, before_action=row["position"])
    return voiding.why_unsupported(stored, stored.action.for_amount(row["amount_minor"]), facts)


async def why_to_ask_again(conn: Connection, stored: Stored, row: DictRow) -> str | None:
    """Set if the customer's people have written something that the action's approver was not shown."""
    return (await concerns.read(conn, stored.id)).unseen(row["seen_messages"])


async def void_if_outdated(conn: Connection, stored: Stored, row: DictRow) -> bool:
    """For a locked action that has had no effect. Says whether it was voided."""
    if why := await why_overtaken(conn, stored, row):
        await voiding.void_and_work_afresh(conn, await tickets.lock(conn, stored.ticket_id), "facts_changed", why)
    elif why := await why_to_ask_again(conn, stored, row):
        await voiding.void_and_ask_again(conn, await tickets.lock(conn, stored.ticket_id), why)
    return why is not None


def order_of(row: DictRow) -> Order:
    return from_plain(Order, row["sent_order"])


async def apply_locally(conn: Connection, stored: Stored) -> None:
    """The local ledger as the executor. The effect and `done` commit together."""
    async with conn.transaction():
        row = await lock_action(conn, stored, "sent")
        if row is None:
            return
        if not await is_a_trial(conn):
            over = Outcome("failed", problem="The local ledger was switched off first, so nothing was done.")
            return await record(conn, stored, row, over)
        if stored.action.amount:
            return await record(conn, stored, row, Outcome("done", _entry_id(row["id"])))
        now = (await read_customer(conn, row["customer_id"])).standing
        before = from_plain(Standing, row["standing_before"])
        changed = now.status != before.status or (row["kind"] == "tier_change" and now != before)
        too_late = Outcome("failed", problem="The account changed at the last moment, so nothing was done.")
        await record(conn, stored, row, too_late if changed else Outcome("done"))


async def record(
    conn: Connection, stored: Stored, row: DictRow, outcome: Outcome, *, on_a_persons_word: bool = False
) -> None:
    """Finish a locked action that is `sent` or `unknown`, with an outcome that settles it."""
    state, pending = "failed" if outcome.result == "failed" else "done", outcome.result == "pending"
    await conn.execute(
        """UPDATE actions SET state = %s, pending = %s, reference = %s, problem = %s, with_a_person = false,
                  finished_at = now()
           WHERE id = %s""",
        (state, pending, outcome.reference, outcome.problem, row["id"]),
    )
    watch = state == "done" and is_watched(row)
    if watch or row["check_at"]:
        await look_again_later(conn, row, settled=not pending, at_all=watch)
    # What a person typed could be anything. It matches no mirrored row, and the audit log holds nobody's words.
    outcome = replace(outcome, reference=None) if on_a_persons_word else outcome
    if state == "done" and stored.action.amount:
        await write_entry(conn, row, outcome)
    elif state == "done":
        await _change_account(conn, stored, row)
    word = {"done": "Done", "pending": "Pending", "failed": "Failed"}[outcome.result]
    await tell(conn, stored, row, f"action.{state}", word, outcome, pending=pending or None)


def is_watched(row: DictRow) -> bool:
    """Whether it can still fail once it is done."""
    return bool(row["kind"] == "refund" and row["executor"] != "ledger")


async def look_again_later(conn: Connection, row: DictRow, *, settled: bool, at_all: bool = True) -> None:
    pause = pause_before_looking(row["age"], settled=settled) if at_all else None
    await conn.execute("UPDATE actions SET check_at = now() + %s::interval WHERE id = %s", (pause, row["id"]))


async def tell(
    conn: Connection, stored: Stored, row: DictRow, event: str, word: str, outcome: Outcome, **more: object
) -> None:
    """Call this last in a transaction, as it writes the audit entry."""
    action = stored.action.for_amount(row["amount_minor"])
    message = " ".join(filter(None, [f"{word}: {action}.", outcome.problem]))
    await tickets.advance(conn, stored.ticket_id, Step(step="execute", message=message))
    await audit.record(
        conn,
        audit.SYSTEM,
        event,
        stored.ticket_id,
        action_id=row["id"],
        proposal_id=stored.id,
        executor=row["executor"],
        reference=outcome.reference,
        **audit.terms(action, row["customer_id"]),
        **more,
    )


def _entry_id(action_id: UUID) -> str:
    return f"cs_{action_id.hex[:20]}"


async def write_entry(conn: Connection, row: DictRow, outcome: Outcome) -> None:
    await conn.execute(
        """INSERT INTO billing (
               id, status, reference,
               customer_id, kind, amount_minor, currency, description, occurred_at, refunds_id, action_id
           )
           SELECT %s, %s, %s, customer_id, kind, amount_minor, currency, description, now(), charge_id, id
           FROM actions WHERE id = %s ON CONFLICT (id) DO NOTHING""",
        (
            _entry_id(row["id"]),
            "pending" if outcome.result == "pending" else "completed",
            None if row["executor"] == "ledger" else outcome.reference,
            row["id"],
        ),
    )
    if row["executor"] != "ledger":
        await absorb_echoes(conn, [row["customer_id"]])


async def _change_account(conn: Connection, stored: Stored, row: DictRow) -> None:
    after = stored.action.applied_to((await read_customer(conn, row["customer_id"])).standing)
    price = after.monthly_amount
    await conn.execute(
        "UPDATE customers SET plan = %s, status = %s, monthly_minor = %s, monthly_currency = %s WHERE id = %s",
        (after.plan, after.status, price and price.minor, price and price.currency, row["customer_id"]),
    )
