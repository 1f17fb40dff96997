"""Asks Stripe what an open proposal's changes would do, and again every hour, since a proration shrinks with time."""

from datetime import timedelta
from uuid import UUID, uuid4

from psycopg.types.json import Jsonb

from countersign.domain.actions import to_stored
from countersign.domain.execution import Order, Outcome
from countersign.domain.plain_data import to_plain
from countersign.execution.executors import Executors, Rehearsing
from countersign.postgres.pools import Connection, Pool, fetch_all, fetch_one
from countersign.records import jobs, proposals, quotes, tickets
from countersign.records.proposals import ProposalRecord
from countersign.records.quotes import Quote
from countersign.records.steps import Step
from countersign.tickets import voiding

_AFTER_AN_ANSWER = timedelta(hours=1)
_AFTER_NONE = timedelta(minutes=1)


async def quote(pool: Pool, executors: Executors, proposal_id: UUID) -> None:
    """No connection is held during a call."""
    async with pool.connection() as conn:
        record = await proposals.read(conn, proposal_id)
        if record.state != "open":
            return
        # Set first, so that it is asked again however this ends.
        again = "UPDATE quotes SET ask_again_at = now() + %s WHERE proposal_id = %s"
        await conn.execute(again, (_AFTER_NONE, proposal_id))
        wanted, orders = await quotes.of_proposal(conn, proposal_id), await _orders(conn, record)
    executor = executors.get("stripe")
    if not (orders and isinstance(executor, Rehearsing)):
        return
    for each in wanted:
        outcome = await executor.rehearse(orders[each.place], follows_others=each.place > 0)
        if outcome.settles:
            async with pool.connection() as conn, conn.transaction():
                await _keep(conn, record, each, outcome)


async def _orders(conn: Connection, record: ProposalRecord) -> list[Order]:
    """As each action would be sent now, after those before it."""
    if (facts := await voiding.facts_for(conn, record)) is None:
        return []
    customer = await fetch_one(conn, "SELECT id, stripe_id FROM customers WHERE id = %s", (record.customer_id,))
    orders, before = [], facts.standing
    for action in record.remedy.actions:
        after = action.applied_to(before, facts.now)
        orders.append(
            Order(
                id=str(uuid4()),
                ticket_id=str(record.ticket_id),
                kind=action.kind,
                customer_id=customer["id"],
                description=action.description,
                before=before,
                after=after,
                customer_reference=customer["stripe_id"],
                stored_action=to_stored(action),
                at=facts.now,
                plan_names=facts.policy.plan_names(),
            )
        )
        before = after
    return orders


async def _keep(conn: Connection, record: ProposalRecord, earlier: Quote, outcome: Outcome) -> None:
    await tickets.lock(conn, record.ticket_id)
    if (await proposals.read(conn, record.id)).state != "open":
        return
    await conn.execute(
        """UPDATE quotes SET answered_at = now(), proration = %s, problem = %s, ask_again_at = now() + %s
           WHERE proposal_id = %s AND place = %s""",
        (
            *(outcome.proration and Jsonb(to_plain(outcome.proration)), outcome.problem),
            *(_AFTER_AN_ANSWER, record.id, earlier.place),
        ),
    )
    # The step also has an open console read the ticket again.
    if earlier.answered_at is None or earlier.problem != outcome.problem:
        label = record.remedy.actions[earlier.place].label
        found = outcome.problem or (f"It prorates {outcome.proration}." if outcome.proration else "")
        message = f"{'Cannot be done at' if outcome.problem else 'Checked with'} Stripe: {label}. {found}"
        await tickets.note(conn, record.ticket_id, Step(step="quote", message=message.strip()))


async def queue_due(conn: Connection) -> None:
    async with conn.transaction():
        due = await fetch_all(
            conn,
            """UPDATE quotes SET ask_again_at = NULL WHERE (proposal_id, place) IN (
                   SELECT proposal_id, place FROM quotes WHERE ask_again_at <= now() ORDER BY ask_again_at LIMIT 20
                   FOR NO KEY UPDATE SKIP LOCKED
               ) RETURNING proposal_id""",
        )
        for proposal_id in {row["proposal_id"] for row in due}:
            await jobs.quote(conn, proposal_id)
