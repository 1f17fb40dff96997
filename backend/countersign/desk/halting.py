"""What holds work back: the stop switch, shadow mode, the daily limit, and a stored policy that was tampered with.

Held work has no job. A mark on its row says that it waits, and a worker's chore queues it again when it may go on.
"""

from dataclasses import dataclass
from typing import Literal
from uuid import UUID

from psycopg.rows import DictRow

from countersign.company.handbook import in_force, is_tampered
from countersign.desk import audit, enqueue, proposals, tickets
from countersign.desk.steps import Step
from countersign.domain.authority import Actor
from countersign.domain.money import Money
from countersign.domain.policy import Policy, lacks_rate
from countersign.errors import Conflict, Forbidden
from countersign.postgres.pools import Connection, fetch_all, fetch_one

_PAYING_OUT = ("refund", "credit")
_TAMPERED = "The stored policy is not the one that was accepted. This goes on once an admin accepts the files again."


@dataclass(frozen=True)
class Hold:
    cause: Literal["stopped", "shadow", "tampered", "daily_limit", "no_rate", "source_down", "no_executor"]
    message: str


async def set_stopped(conn: Connection, actor: Actor, *, stopped: bool) -> None:
    if not actor.is_at_least("lead" if stopped else "admin"):
        raise Forbidden("role_too_low", "A lead or an admin can stop execution, and only an admin can start it.")
    async with conn.transaction():
        # Waits for those who are past the switch, so that nothing is sent after this returns.
        await conn.execute("SELECT pg_advisory_xact_lock(4, 1)")
        if not stopped and (await fetch_one(conn, "SELECT restored_at FROM stop_switch"))["restored_at"]:
            raise Conflict(
                "not_reconciled", "The database was restored. Run `countersign execution reconcile` before starting."
            )
        moved = await conn.execute(
            """UPDATE stop_switch SET stopped_by = %(by)s, stopped_at = CASE WHEN %(stopped)s THEN now() END
               WHERE (stopped_by IS NOT NULL) <> %(stopped)s""",
            {"by": actor.id if stopped else None, "stopped": stopped},
        )
        if moved.rowcount:
            await audit.record(conn, actor.id, "execution.stopped" if stopped else "execution.started")


async def halt_on(conn: Connection) -> Hold | None:
    switches = await fetch_one(conn, "SELECT stopped_by, shadow FROM stop_switch, modes")
    if switches["stopped_by"]:
        return Hold("stopped", "Execution is stopped. This goes on once an admin starts it.")
    if switches["shadow"]:
        return Hold("shadow", "Shadow mode is on. This goes on once an admin ends it.")
    return Hold("tampered", _TAMPERED) if await is_tampered(conn) else None


async def moved_today(conn: Connection) -> list[Money]:
    """Refunds and credits sent since midnight UTC, as one sum for each currency."""
    rows = await fetch_all(
        conn,
        """SELECT currency, sum(amount_minor)::bigint AS minor FROM actions
           WHERE sent_at >= date_trunc('day', statement_timestamp(), 'UTC') AND is_live AND kind = ANY(%s)
           GROUP BY currency""",
        (list(_PAYING_OUT),),
    )
    return [Money(row["minor"], row["currency"]) for row in rows]


def _pays_out(action: DictRow) -> list[Money]:
    return [Money(action["amount_minor"], action["currency"])] if action["kind"] in _PAYING_OUT else []


async def hold_on(conn: Connection, action: DictRow) -> Hold | None:
    """Why an approved action must wait. The answer stays true until the caller's transaction ends."""
    await conn.execute("SELECT pg_advisory_xact_lock_shared(4, 1)")
    if halt := await halt_on(conn):
        return halt
    policy = (await in_force(conn)).policy
    return await _without_a_rate(conn, action, policy) or await _over_the_limit(conn, _pays_out(action), policy)


async def _without_a_rate(conn: Connection, action: DictRow, policy: Policy) -> Hold | None:
    """With no rate a refund is above the maximum, so it waits for one unless a lead overrode that."""
    if action["kind"] != "refund" or policy.has_rate(action["currency"]):
        return None
    if (await proposals.read(conn, action["proposal_id"])).overridden:
        return None
    return _for_a_rate(action["currency"])


def _for_a_rate(currency: str) -> Hold:
    return Hold("no_rate", f"{lacks_rate(currency)} This goes on once that is accepted.")


async def _over_the_limit(conn: Connection, paying: list[Money], policy: Policy) -> Hold | None:
    limit = policy.approval.daily_limit
    if limit is None or not paying:
        return None
    # One at a time, or two workers would each find room for the same money.
    await conn.execute("SELECT pg_advisory_xact_lock(4, 2)")
    sums = [*paying, *await moved_today(conn)]
    if policy.worth(*sums) <= limit:
        return None
    if unrated := [each.currency for each in sums if not policy.has_rate(each.currency)]:
        return _for_a_rate(unrated[0])
    is_too_large = policy.worth(*paying) > limit
    until = "once the limit is raised" if is_too_large else "after midnight UTC, or once the limit is raised"
    return Hold("daily_limit", f"It would pass the daily limit of {policy.money(limit)}. This goes on {until}.")


async def hold(conn: Connection, action: DictRow, why: Hold) -> None:
    if action["held_for"] != why.cause:
        await tickets.advance(conn, action["ticket_id"], Step(step="held", message=f"Waiting. {why.message}"))
        await conn.execute("UPDATE actions SET held_for = %s WHERE id = %s", (why.cause, action["id"]))
    if why.cause == "source_down":
        # Only asking again shows whether it is back, and each try is a load on the company's systems.
        await conn.execute(
            """UPDATE actions SET check_at = now() + least((now() - not_before) / 4, interval '5 minutes')
               WHERE id = %s""",
            (action["id"],),
        )


async def release_actions(conn: Connection) -> None:
    """Queue the held actions that may go on, oldest first. Each is checked again when its job runs."""
    halt = await halt_on(conn)
    held = await fetch_all(
        conn,
        """SELECT *, proposal_id::text IN (SELECT args ->> 'proposal_id' FROM procrastinate_jobs) AS has_job
           FROM actions WHERE state = 'approved' AND held_for NOT IN ('source_down', %s) ORDER BY position""",
        (halt.cause if halt else "",),
    )
    if not held:
        return
    causes = {} if halt else await _limits_in_the_way(conn, held)
    for action in held:
        # One that waited for another cause runs even so, to tell its ticket what it waits for now.
        if not action["has_job"] and causes.get(action["id"]) != action["held_for"]:
            await enqueue.conclusion(conn, action["ticket_id"], action["proposal_id"])


async def _limits_in_the_way(conn: Connection, actions: list[DictRow]) -> dict[UUID, str]:
    """The cause for each action that would be held if all were sent in this order."""
    policy, causes = (await in_force(conn)).policy, dict[UUID, str]()
    limit, moved = policy.approval.daily_limit, policy.worth(*await moved_today(conn))
    for action in actions:
        paying = policy.worth(*_pays_out(action))
        if await _without_a_rate(conn, action, policy):
            causes[action["id"]] = "no_rate"
        elif limit is not None and paying and moved + paying > limit:
            causes[action["id"]] = "daily_limit" if (moved + paying).is_finite() else "no_rate"
        else:
            moved += paying
    return causes


async def pause_run(conn: Connection, run_id: UUID) -> None:
    run = await fetch_one(conn, "SELECT ticket_id FROM runs WHERE id = %s", (run_id,))
    async with conn.transaction():
        await tickets.lock(conn, run["ticket_id"])
        if (await conn.execute("UPDATE runs SET paused = true WHERE id = %s AND NOT paused", (run_id,))).rowcount:
            await tickets.advance(conn, run["ticket_id"], Step(step="held", message=f"Waiting. {_TAMPERED}"))


async def release_runs(conn: Connection) -> None:
    if await is_tampered(conn):
        return
    async with conn.transaction():
        paused = await fetch_all(conn, "UPDATE runs SET paused = false WHERE paused RETURNING id, created_at")
        for run in sorted(paused, key=lambda run: run["created_at"]):
            await enqueue.investigation(conn, run["id"])
