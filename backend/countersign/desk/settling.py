"""What can still change after the sending: a task gets done, an unknown outcome comes to light, a refund fails late."""

from dataclasses import replace
from uuid import UUID

from psycopg.rows import DictRow

from countersign.company.own_entries import absorb_echoes
from countersign.desk import audit, effects, enqueue, messages, proposals, tickets
from countersign.desk.executors import Executor
from countersign.desk.proposals import Stored
from countersign.desk.sending import fit_to_store
from countersign.desk.steps import Step, by
from countersign.domain.authority import Actor
from countersign.domain.execution import Outcome
from countersign.errors import Conflict, Forbidden, Refusal
from countersign.guard.secrets import redact
from countersign.postgres.pools import Connection, Pool, fetch_all, fetch_one, fetch_optional


def refusal_to_settle(action: DictRow, actor: Actor) -> Refusal | None:
    """`action` also says whether it `is_settled`."""
    if not action["with_a_person"] or action["is_settled"]:
        return Conflict("nothing_to_settle", "This action is not waiting for a person's word.")
    if not actor.is_at_least("agent"):
        return Forbidden("role_too_low", f"The {actor.role} role can only read.")
    if action["executor"] != "manual" and not actor.is_at_least("lead"):
        return Forbidden("role_too_low", "Only a lead can settle an unknown outcome.")
    return None


async def settle(
    conn: Connection, action_id: UUID, actor: Actor, *, done: bool, reference: str | None, reason: str | None = None
) -> None:
    """Record a person's word, for an execute worker to act on. Their reason is kept as a note on the ticket."""
    stored = await proposals.behind_action(conn, action_id)
    async with conn.transaction():
        await tickets.lock_customer(conn, stored.proposal.customer_id)
        ticket = await tickets.lock(conn, stored.ticket_id)
        row = await fetch_one(
            conn,
            "SELECT *, id IN (SELECT action_id FROM settlements) AS is_settled FROM actions WHERE id = %s",
            (action_id,),
        )
        if refusal := refusal_to_settle(row, actor):
            raise refusal
        await conn.execute(
            "INSERT INTO settlements (action_id, person_id, done, reference) VALUES (%s, %s, %s, %s)",
            (action_id, actor.id, done, reference and redact(reference).text),
        )
        if reason and not ticket.erased_at:
            await messages.insert(conn, ticket.id, "note", body=reason, author_id=actor.id)
        action = stored.action.for_amount(row["amount_minor"])
        waits = ticket.proposal_id == stored.id and ticket.status in ("awaiting_task", "needs_attention")
        step = by(actor, "settle", f"Marked as {'done' if done else 'not done'}: {action}.")
        await tickets.advance(conn, ticket.id, step, status="executing" if waits else ticket.status)
        await enqueue.conclusion(conn, ticket.id, stored.id)
        await audit.record(
            conn,
            actor.id,
            "action.settled",
            ticket.id,
            action_id=action_id,
            done=done,
            reference_digest=tickets.digest(ticket.salt, reference),
        )


async def follow_up(pool: Pool, executor: Executor | None, stored: Stored, row: DictRow) -> None:
    """For an action that is done, or is with a person. It only looks."""
    if row["state"] == "done" and row["kind"] != "refund":
        return
    found = fit_to_store(await executor.look(effects.order_of(row))) if executor else Outcome("no_effect")
    async with pool.connection() as conn, conn.transaction():
        if now := await effects.lock_action(conn, stored, row["state"]):
            await (_watch_refund if now["state"] == "done" else _settle_if_known)(conn, stored, now, found)


async def _settle_if_known(conn: Connection, stored: Stored, row: DictRow, found: Outcome) -> None:
    """What the provider shows comes before a person's word."""
    word = await fetch_optional(conn, "SELECT * FROM settlements WHERE action_id = %s", (row["id"],))
    if found.settles:
        await effects.record(conn, stored, row, found)
    elif word and word["done"]:
        await effects.record(conn, stored, row, Outcome("done", word["reference"]), on_a_persons_word=True)
    elif word:
        await effects.record(conn, stored, row, Outcome("failed", problem="A person marked it as not done."))
    else:
        await effects.look_again_later(conn, row, settled=False)
        if row["executor"] == "manual":
            await _warn_if_overtaken(conn, stored, row)


async def _warn_if_overtaken(conn: Connection, stored: Stored, row: DictRow) -> None:
    """A task is not voided, since the change may be the work of the person who is about to mark it done."""
    why = await effects.why_overtaken(conn, stored, row)
    warning = why and f"This may have been done already, or no longer be owed. Check before you do it. {why}"
    await conn.execute("UPDATE actions SET problem = %s WHERE id = %s", (warning, row["id"]))
    if warning and not row["problem"]:
        await tickets.advance(conn, stored.ticket_id, Step(step="task", message=warning))


async def _watch_refund(conn: Connection, stored: Stored, row: DictRow, found: Outcome) -> None:
    entry = await fetch_one(conn, "SELECT status FROM billing WHERE action_id = %s", (row["id"],))
    # The mirror keeps our row's status. It speaks for an executor that is silent, or only repeats its first answer.
    if entry["status"] == "failed" and found.result != "failed":
        found = Outcome("failed", problem="The company's own records say that it failed.")
    elif entry["status"] == "completed" and not found.settles:
        found = Outcome("done")
    if found.problem and (await tickets.read(conn, stored.ticket_id)).erased_at:
        found = replace(found, problem=None)  # A provider's words can name the customer.
    if found.result == "failed":
        await conn.execute("UPDATE billing SET status = 'failed' WHERE action_id = %s", (row["id"],))
        await conn.execute(
            "UPDATE actions SET state = 'failed', pending = false, problem = %s, check_at = NULL WHERE id = %s",
            (found.problem, row["id"]),
        )
        await effects.tell(conn, stored, row, "action.failed", "Failed after all", found, late=True)
    elif found.result == "done" and row["pending"]:
        await conn.execute(
            "UPDATE billing SET status = 'completed', reference = coalesce(reference, %s) WHERE action_id = %s",
            (found.reference, row["id"]),
        )
        await conn.execute(
            "UPDATE actions SET pending = false, problem = NULL, reference = coalesce(reference, %s) WHERE id = %s",
            (found.reference, row["id"]),
        )
        await effects.look_again_later(conn, row, settled=True)
        await absorb_echoes(conn, [row["customer_id"]])
        await effects.tell(conn, stored, row, "action.paid", "Paid", found)
    else:
        await effects.look_again_later(conn, row, settled=not row["pending"])


async def queue_due(conn: Connection) -> None:
    """Queue the actions whose next attempt or look is due. Their jobs set the time after that."""
    async with conn.transaction():
        due = await fetch_all(
            conn,
            """UPDATE actions SET check_at = NULL WHERE id IN (
                   SELECT id FROM actions WHERE check_at <= now() ORDER BY check_at LIMIT 20
                   FOR NO KEY UPDATE SKIP LOCKED
               ) RETURNING ticket_id, proposal_id""",
        )
        for action in due:
            await enqueue.conclusion(conn, action["ticket_id"], action["proposal_id"])
