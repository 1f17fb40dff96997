"""What can still change after the sending: a task gets done, an unknown outcome comes to light, a refund fails late."""

from dataclasses import replace

from countersign.company.sources.own_entries import merge_mirrored_copies
from countersign.domain.execution import Outcome
from countersign.execution import rechecks, results
from countersign.execution.attempts import redact_outcome
from countersign.execution.executors import Executor
from countersign.postgres.pools import Connection, Pool, fetch_all, fetch_one, fetch_optional
from countersign.records import actions, jobs, tickets
from countersign.records.actions import ActionRecord
from countersign.records.steps import Step


async def look_for(pool: Pool, executor: Executor | None, record: ActionRecord) -> None:
    """For an action that is done, or is with a person. It never sends."""
    if record.state == "done" and not record.is_watched:
        return
    found = redact_outcome(await executor.look(record.order)) if executor else Outcome("no_effect")
    async with pool.connection() as conn, conn.transaction():
        if now := await actions.lock(conn, record, record.state):
            await (_watch_refund if now.state == "done" else _finish_if_known)(conn, now, found)


async def _finish_if_known(conn: Connection, record: ActionRecord, found: Outcome) -> None:
    """What the provider shows comes before a person's word."""
    word = await fetch_optional(conn, "SELECT * FROM settlements WHERE action_id = %s", (record.id,))
    if found.settles:
        await results.finish(conn, record, found)
    elif word and word["done"]:
        await results.finish(conn, record, Outcome("done", word["reference"]), on_a_persons_word=True)
    elif word:
        await results.finish(conn, record, Outcome("failed", problem="A person marked it as not done."))
    else:
        await actions.update(conn, record, check_at=results.next_look(record, is_paid=False))
        if record.executor == "manual":
            await _warn_if_no_longer_valid(conn, record)


async def _warn_if_no_longer_valid(conn: Connection, record: ActionRecord) -> None:
    """A task is not voided, since the change may be the work of the person who is about to mark it done."""
    why = await rechecks.why_no_longer_valid(conn, record)
    warning = why and f"This may have been done already, or no longer be owed. Check before you do it. {why}"
    await actions.update(conn, record, problem=warning)
    if warning and not record.problem:
        await tickets.note(conn, record.ticket_id, Step(step="task", message=warning))


async def _watch_refund(conn: Connection, record: ActionRecord, found: Outcome) -> None:
    entry = await fetch_one(conn, "SELECT status FROM billing WHERE action_id = %s", (record.id,))
    # The mirror keeps our row's status. It decides where the executor is silent, or only repeats its first answer.
    if entry["status"] == "failed" and found.result != "failed":
        found = Outcome("failed", problem="The company's own records say that it failed.")
    elif entry["status"] == "completed" and not found.settles:
        found = Outcome("done")
    if found.problem and (await tickets.read(conn, record.ticket_id)).erased_at:
        found = replace(found, problem=None)  # A provider's words can name the customer.
    if found.result == "failed":
        await conn.execute("UPDATE billing SET status = 'failed' WHERE action_id = %s", (record.id,))
        await actions.move(conn, record, "fail_late", pending=False, problem=found.problem, check_at=None)
        await results.record_step_and_audit(conn, record, "action.failed", "Failed after all", found, late=True)
        await results.stop_those_after(conn, record)
    elif found.result == "done" and record.pending:
        await conn.execute(
            "UPDATE billing SET status = 'completed', reference = coalesce(reference, %s) WHERE action_id = %s",
            (found.reference, record.id),
        )
        reference, check_at = record.reference or found.reference, results.next_look(record, is_paid=True)
        await actions.update(conn, record, pending=False, problem=None, reference=reference, check_at=check_at)
        await merge_mirrored_copies(conn, [record.customer_id])
        await results.record_step_and_audit(conn, record, "action.paid", "Paid", found)
    else:
        await actions.update(conn, record, check_at=results.next_look(record, is_paid=not record.pending))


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
            await jobs.conclude(conn, action["ticket_id"], action["proposal_id"])


async def queue_forgotten(conn: Connection) -> None:
    """A job that runs twice is deleted by the run that ends first. If the other then dies, nothing else goes on."""
    forgotten = await fetch_all(
        conn,
        """SELECT id, proposal_id FROM tickets t
           WHERE status = 'executing' AND updated_at < now() - interval '15 seconds'
             AND NOT EXISTS (SELECT FROM procrastinate_jobs WHERE lock = 'execute:' || t.id)
             AND NOT EXISTS (
                 SELECT FROM actions WHERE proposal_id = t.proposal_id
                   AND CASE WHEN state = 'approved' THEN held_for IS NOT NULL ELSE check_at IS NOT NULL END
             )
           LIMIT 20""",
    )
    for ticket in forgotten:
        await jobs.conclude(conn, ticket["id"], ticket["proposal_id"])
