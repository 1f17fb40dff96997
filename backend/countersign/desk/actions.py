"""Carries out an approved action exactly once. Any number of workers may call this, at once or after a crash."""

from uuid import UUID

from psycopg.rows import DictRow

from countersign.company.accounts import read_customer, read_facts
from countersign.company.handbook import in_force
from countersign.desk import audit, halting, proposals, tickets, voiding
from countersign.desk.plain import from_plain
from countersign.desk.proposals import Stored
from countersign.desk.steps import Step
from countersign.domain.actions import Action
from countersign.domain.ledger import Standing
from countersign.postgres.pools import Connection, fetch_optional


class NotDue(Exception):
    """The undo window is still open."""


async def carry_out(conn: Connection, proposal_id: UUID) -> None:
    stored = await proposals.read(conn, proposal_id)
    # Two transactions: `sent` is committed before the effect, and from then on nothing can void or undo it.
    async with conn.transaction():
        if row := await _lock(conn, stored, "approved"):
            await _check_and_send(conn, stored, row)
    async with conn.transaction():
        if row := await _lock(conn, stored, "sent"):
            await _apply(conn, stored, row)


async def give_up(conn: Connection, proposal_id: UUID) -> None:
    """After repeated errors. The effect and `done` commit together, so an action that is not done had no effect."""
    stored = await proposals.read(conn, proposal_id)
    async with conn.transaction():
        if row := await _lock(conn, stored, "approved"):
            await conn.execute("UPDATE actions SET state = 'sent' WHERE id = %s", (row["id"],))
        if row := await _lock(conn, stored, "sent"):
            await _finish(conn, stored, row, problem="It failed again and again. The log has the cause.")


async def _lock(conn: Connection, stored: Stored, state: str) -> DictRow | None:
    await tickets.lock_customer(conn, stored.proposal.customer_id)
    return await fetch_optional(
        conn,
        "SELECT *, not_before <= clock_timestamp() AS due FROM actions WHERE proposal_id = %s AND state = %s",
        (stored.id, state),
    )


async def _check_and_send(conn: Connection, stored: Stored, row: DictRow) -> None:
    if not row["due"]:
        raise NotDue
    if hold := await halting.hold_on(conn, row):
        await halting.hold(conn, row, hold)
        return
    policy = (await in_force(conn)).policy
    facts = await read_facts(conn, row["customer_id"], policy, before_action=row["position"])
    why = voiding.why_unsupported(stored, stored.action.for_amount(row["amount_minor"]), facts)
    if why is None:
        await conn.execute("UPDATE actions SET state = 'sent', sent_at = clock_timestamp() WHERE id = %s", (row["id"],))
        return
    ticket = await tickets.lock(conn, stored.ticket_id)
    await conn.execute(
        "UPDATE actions SET state = 'void', problem = %s, finished_at = now() WHERE id = %s", (why, row["id"])
    )
    await voiding.void(conn, ticket, await proposals.read(conn, stored.id), why)


async def _apply(conn: Connection, stored: Stored, row: DictRow) -> None:
    if stored.action.amount:
        await _finish(conn, stored, row, reference=await _write_entry(conn, row))
    elif await _change_account(conn, stored.action, row):
        await _finish(conn, stored, row)
    else:
        await _finish(conn, stored, row, problem="The account changed at the last moment, so nothing was done.")


async def _write_entry(conn: Connection, row: DictRow) -> str:
    entry_id = f"cs_{row['id'].hex[:20]}"
    await conn.execute(
        """INSERT INTO billing (
               id, customer_id, kind, status, amount_minor, currency, description, occurred_at, refunds_id, action_id
           )
           SELECT %s, customer_id, kind, 'completed', amount_minor, currency, description, now(), charge_id, id
           FROM actions WHERE id = %s""",
        (entry_id, row["id"]),
    )
    return entry_id


async def _change_account(conn: Connection, action: Action, row: DictRow) -> bool:
    now = (await read_customer(conn, row["customer_id"])).standing
    before = from_plain(Standing, row["standing_before"])
    if now.status != before.status or (action.kind == "tier_change" and now != before):
        return False
    after = action.applied_to(now)
    price = after.monthly_amount
    await conn.execute(
        "UPDATE customers SET plan = %s, status = %s, monthly_minor = %s, monthly_currency = %s WHERE id = %s",
        (after.plan, after.status, price and price.minor, price and price.currency, row["customer_id"]),
    )
    return True


async def _finish(
    conn: Connection, stored: Stored, row: DictRow, *, reference: str | None = None, problem: str | None = None
) -> None:
    action, state = stored.action.for_amount(row["amount_minor"]), "failed" if problem else "done"
    await conn.execute(
        "UPDATE actions SET state = %s, reference = %s, problem = %s, finished_at = now() WHERE id = %s",
        (state, reference, problem, row["id"]),
    )
    message = f"Failed: {action}. {problem}" if problem else f"Done: {action}."
    await tickets.advance(conn, stored.ticket_id, Step(step="execute", message=message))
    await audit.record(
        conn,
        audit.SYSTEM,
        f"action.{state}",
        stored.ticket_id,
        action_id=row["id"],
        proposal_id=stored.id,
        reference=reference,
        **audit.terms(action, row["customer_id"]),
    )
