"""Asks a provider to carry out an action that is `sent`, until the answer is clear or a person must settle it."""

import logging
from dataclasses import replace
from datetime import timedelta

from countersign.domain.execution import Outcome, after_an_open_answer
from countersign.execution import rechecks, results
from countersign.execution.executors import SETTING_OF, Executor
from countersign.guard.secrets import redact
from countersign.oversight.halting import current_halt
from countersign.postgres.pools import Connection, Pool
from countersign.records import actions, tickets
from countersign.records.actions import ActionRecord
from countersign.records.steps import Step

logger = logging.getLogger(__name__)

_WHILE_HALTED = timedelta(seconds=5)
_NOT_READ = "The customer could not be read afresh, so it was not sent again."


async def attempt(pool: Pool, executor: Executor | None, record: ActionRecord, *, is_fresh: bool) -> None:
    """It is sent only on an account that has just been read and still supports it. Otherwise it is looked for."""
    async with pool.connection() as conn, conn.transaction():
        counted = await _count_attempt(conn, record, is_fresh=is_fresh)
    if counted is None:
        return

    outcome = redact_outcome(await _call(executor, counted, is_fresh=is_fresh))
    if not outcome.settles:
        # Only an undecided outcome quotes the provider, whose words can name the customer.
        cause = "It has not said how it ended." if outcome.result == "undecided" else outcome.problem
        logger.warning("The %s executor has not confirmed action %s. %s", record.executor, record.id, cause)

    async with pool.connection() as conn, conn.transaction():
        now = await actions.lock(conn, record, "sent", "unknown", "failed")
        if now is None:
            return
        if now.state == "failed":
            await _note_if_done_after_all(conn, now, outcome)
        elif outcome.settles:
            await results.finish(conn, now, outcome)
        elif not now.with_a_person:
            await _note_an_open_answer(conn, now, outcome)


async def _count_attempt(conn: Connection, record: ActionRecord, *, is_fresh: bool) -> ActionRecord | None:
    """Counted before the call, so that one that a crash cut short is never taken for harmless. None: make no call."""
    now = await actions.lock(conn, record, "sent", "unknown")
    if now is None or now.with_a_person:
        return None
    if await current_halt(conn):
        await actions.update(conn, now, check_at=now.read_at + _WHILE_HALTED)
        return None
    why = None
    if is_fresh and now.has_had_no_effect:
        if await rechecks.void_if_outdated(conn, now):
            return None
    elif is_fresh and not now.look_only:
        why = await rechecks.why_no_longer_valid(conn, now) or await rechecks.why_to_ask_again(conn, now)
    if why:
        # It is not voided, since an earlier attempt may have had its effect.
        await tickets.note(conn, now.ticket_id, Step(step="held", message=f"It is not sent again. {why}"))
    look_only = now.look_only or why is not None
    await actions.update(conn, now, attempts=now.attempts + 1, look_only=look_only)
    return replace(now, look_only=look_only)


async def _call(executor: Executor | None, record: ActionRecord, *, is_fresh: bool) -> Outcome:
    if executor is None:
        assert record.executor
        return Outcome("no_effect", problem=f"The execute workers lack {SETTING_OF[record.executor]}.")
    if is_fresh and not record.look_only:
        return await executor.send(record.order)
    found = await executor.look(record.order)
    return found if record.look_only or found.settles else replace(found, problem=_NOT_READ)


def redact_outcome(outcome: Outcome) -> Outcome:
    return replace(outcome, problem=outcome.problem and redact(outcome.problem).text)


async def _note_an_open_answer(conn: Connection, record: ActionRecord, outcome: Outcome) -> None:
    harmless = record.harmless_attempts + (outcome.result == "no_effect")
    look_only = record.look_only or outcome.result == "undecided"
    await actions.update(conn, record, harmless_attempts=harmless, look_only=look_only, problem=outcome.problem)
    then = after_an_open_answer(record.attempts, harmless)
    if then == "failed":
        return await results.finish(conn, record, Outcome("failed", problem=outcome.problem))
    if then == "person":
        return await hand_to_a_person(conn, record, outcome.problem)
    await actions.update(conn, record, check_at=record.read_at + then)
    if outcome.result != "no_effect" and record.state == "sent":
        await actions.move(conn, record, "lose_track")
        await results.record_step_and_audit(conn, record, "action.unknown", "Not yet confirmed", outcome)
    elif outcome.problem != record.problem:
        await tickets.note(conn, record.ticket_id, Step(step="held", message=f"Trying again. {outcome.problem}"))


async def hand_to_a_person(conn: Connection, record: ActionRecord, problem: str | None) -> None:
    """Its money stays reserved. It is never sent again, since the person may now do it by hand."""
    check_at = results.next_look(record, is_paid=False)
    await actions.update(conn, record, with_a_person=True, look_only=True, problem=problem, check_at=check_at)
    if record.state == "sent":
        await actions.move(conn, record, "lose_track")
    word, outcome = "A person must find out whether this happened", Outcome("undecided", problem=problem)
    await results.record_step_and_audit(conn, record, "action.unsettled", word, outcome)
    await results.stop_those_after(conn, record)


async def _note_if_done_after_all(conn: Connection, record: ActionRecord, outcome: Outcome) -> None:
    """A worker that was frozen can make its call after a person has settled that nothing happened."""
    if outcome.result in ("done", "pending") and outcome.reference != (record.reference or ""):
        problem = "It went through after it was recorded as failed. Do not repeat it."
        at = record.done_late_at or record.read_at
        # Setting `told` back makes the failure news again, which calls a person to the ticket.
        await actions.update(
            conn, record, reference=outcome.reference, problem=problem, done_late_at=at, told="unsettled"
        )
        if record.action.money:
            await results.write_entry(conn, record, outcome)
        await results.record_step_and_audit(conn, record, "action.done_late", "Went through after all", outcome)
