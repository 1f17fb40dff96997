"""Asks a provider to carry out an action that is `sent`, until the answer is clear or a person must settle it."""

import logging
from dataclasses import replace
from datetime import timedelta

from psycopg.rows import DictRow

from countersign.desk import effects, halting, tickets
from countersign.desk.executors import SETTING_OF, Executor
from countersign.desk.proposals import Stored
from countersign.desk.steps import Step
from countersign.domain.execution import Outcome, after_an_open_answer
from countersign.guard.secrets import redact
from countersign.postgres.pools import Connection, Pool, fetch_one

logger = logging.getLogger(__name__)

_WHILE_HALTED = timedelta(seconds=5)
_NOT_READ = "The customer could not be read afresh, so it was not sent again."


async def attempt(pool: Pool, executor: Executor | None, stored: Stored, *, is_fresh: bool) -> None:
    """It is sent only on an account that has just been read and still supports it. Otherwise it is looked for."""
    async with pool.connection() as conn, conn.transaction():
        row = await effects.lock_action(conn, stored, "sent", "unknown")
        if row is None or row["with_a_person"]:
            return
        if await halting.halt_on(conn):
            return await _try_again(conn, row, _WHILE_HALTED)
        if is_fresh and row["has_had_no_effect"] and await effects.void_if_outdated(conn, stored, row):
            return
        is_in_doubt = is_fresh and not (row["look_only"] or row["has_had_no_effect"])
        why = None
        if is_in_doubt:
            why = await effects.why_overtaken(conn, stored, row) or await effects.why_to_ask_again(conn, stored, row)
        if why:
            # What has changed may be the effect of an earlier attempt.
            await tickets.advance(conn, stored.ticket_id, Step(step="held", message=f"It is not sent again. {why}"))
        look_only = row["look_only"] or bool(why)
        # Counted before the call, so that one that a crash cut short is never taken for harmless.
        await conn.execute(
            "UPDATE actions SET attempts = attempts + 1, look_only = %s WHERE id = %s", (look_only, row["id"])
        )

    if executor is None:
        outcome = Outcome("no_effect", problem=f"The execute workers lack {SETTING_OF[row['executor']]}.")
    elif is_fresh and not look_only:
        outcome = fit_to_store(await executor.send(effects.order_of(row)))
    else:
        outcome = fit_to_store(await executor.look(effects.order_of(row)))
        if not (look_only or outcome.settles):
            outcome = replace(outcome, problem=_NOT_READ)
    if not outcome.settles:
        # Only an undecided outcome quotes the provider, whose words can name the customer.
        cause = "It has not said how it ended." if outcome.result == "undecided" else outcome.problem
        logger.warning("The %s executor has not confirmed action %s. %s", row["executor"], row["id"], cause)

    async with pool.connection() as conn, conn.transaction():
        row = await effects.lock_action(conn, stored, "sent", "unknown", "failed")
        if row is None:
            return
        if row["state"] == "failed":
            await _note_if_done_after_all(conn, stored, row, outcome)
        elif outcome.settles:
            await effects.record(conn, stored, row, outcome)
        elif not row["with_a_person"]:
            await _note_an_open_answer(conn, stored, row, outcome)


def fit_to_store(outcome: Outcome) -> Outcome:
    return Outcome(outcome.result, outcome.reference, outcome.problem and redact(outcome.problem).text)


async def _note_an_open_answer(conn: Connection, stored: Stored, row: DictRow, outcome: Outcome) -> None:
    tries = await fetch_one(
        conn,
        """UPDATE actions SET harmless_attempts = harmless_attempts + %s, look_only = look_only OR %s, problem = %s
           WHERE id = %s RETURNING attempts, harmless_attempts""",
        (int(outcome.result == "no_effect"), outcome.result == "undecided", outcome.problem, row["id"]),
    )
    then = after_an_open_answer(tries["attempts"], tries["harmless_attempts"])
    if then == "failed":
        return await effects.record(conn, stored, row, Outcome("failed", problem=outcome.problem))
    if then == "person":
        return await hand_to_a_person(conn, stored, row, outcome.problem)
    await _try_again(conn, row, then)
    if outcome.result != "no_effect" and row["state"] == "sent":
        await conn.execute("UPDATE actions SET state = 'unknown' WHERE id = %s", (row["id"],))
        await effects.tell(conn, stored, row, "action.unknown", "Not yet confirmed", outcome)
    elif outcome.problem != row["problem"]:
        await tickets.advance(conn, stored.ticket_id, Step(step="held", message=f"Trying again. {outcome.problem}"))


async def _try_again(conn: Connection, row: DictRow, pause: timedelta) -> None:
    await conn.execute("UPDATE actions SET check_at = now() + %s WHERE id = %s", (pause, row["id"]))


async def hand_to_a_person(conn: Connection, stored: Stored, row: DictRow, problem: str | None) -> None:
    """Its money stays reserved. It is never sent again, since the person may now do it by hand."""
    if row["state"] == "sent":
        await conn.execute("UPDATE actions SET state = 'unknown' WHERE id = %s", (row["id"],))
    await conn.execute(
        "UPDATE actions SET with_a_person = true, look_only = true, problem = %s WHERE id = %s", (problem, row["id"])
    )
    await effects.look_again_later(conn, row, settled=False)
    outcome = Outcome("undecided", problem=problem)
    await effects.tell(conn, stored, row, "action.unsettled", "A person must find out whether this happened", outcome)


async def _note_if_done_after_all(conn: Connection, stored: Stored, row: DictRow, outcome: Outcome) -> None:
    """A worker that was frozen can make its call after a person has settled that nothing happened."""
    if outcome.result in ("done", "pending") and outcome.reference != (row["reference"] or ""):
        # As news that is still to be told, it calls a person to the ticket again.
        await conn.execute(
            "UPDATE actions SET reference = %s, problem = %s, told = 'unsettled' WHERE id = %s",
            (outcome.reference, "It went through after it was recorded as failed. Do not repeat it.", row["id"]),
        )
        if stored.action.amount:
            await effects.write_entry(conn, row, outcome)
        await effects.tell(conn, stored, row, "action.done_late", "Went through after all", outcome)
