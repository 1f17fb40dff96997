"""Holds an approved action back while execution is halted or a limit is in the way.

A held action has no job. A mark on its row says that it waits, and a worker's chore queues it again when it may go on.
"""

from datetime import timedelta
from uuid import UUID

from countersign.company.handbook import in_force
from countersign.domain.actions import PAYOUT_KINDS, Refund, payout_of
from countersign.domain.money import Money
from countersign.domain.policy import Policy, lacks_rate
from countersign.oversight.halting import Hold, current_halt
from countersign.postgres.advisory import Lock, take_lock
from countersign.postgres.pools import Connection, fetch_all
from countersign.records import actions, jobs, proposals, tickets
from countersign.records.actions import ActionRecord, HoldCause
from countersign.records.steps import Step

_LONGEST_WAIT_FOR_THE_SOURCE = timedelta(minutes=5)


async def moved_today(conn: Connection) -> list[Money]:
    """Refunds and credits sent since midnight UTC, as one sum for each currency."""
    rows = await fetch_all(
        conn,
        """SELECT currency, sum(amount_minor)::bigint AS minor FROM actions
           WHERE sent_at >= date_trunc('day', statement_timestamp(), 'UTC') AND is_live AND kind = ANY(%s)
           GROUP BY currency""",
        (list(PAYOUT_KINDS),),
    )
    return [Money(row["minor"], row["currency"]) for row in rows]


async def why_it_must_wait(conn: Connection, record: ActionRecord) -> Hold | None:
    """The answer stays true until the caller's transaction ends."""
    await take_lock(conn, Lock.STOP_SWITCH, shared=True)
    if halt := await current_halt(conn):
        return halt
    policy = (await in_force(conn)).policy
    return await _without_a_rate(conn, record, policy) or await _over_the_limit(conn, payout_of(record.action), policy)


async def _without_a_rate(conn: Connection, record: ActionRecord, policy: Policy) -> Hold | None:
    """With no rate a refund is above the maximum, so it waits for one unless a lead overrode that."""
    amount = record.action.money
    if not isinstance(record.action, Refund) or amount is None or policy.has_rate(amount.currency):
        return None
    return None if (await proposals.read(conn, record.proposal_id)).overridden else _for_a_rate(amount.currency)


def _for_a_rate(currency: str) -> Hold:
    return Hold("no_rate", f"{lacks_rate(currency)} This goes on once that is accepted.")


async def _over_the_limit(conn: Connection, paying: Money | None, policy: Policy) -> Hold | None:
    limit = policy.approval.daily_limit
    if limit is None or paying is None:
        return None
    # One at a time, or two workers would each find room for the same money.
    await take_lock(conn, Lock.DAILY_LIMIT)
    sums = [paying, *await moved_today(conn)]
    if policy.worth(*sums) <= limit:
        return None
    if unrated := [each.currency for each in sums if not policy.has_rate(each.currency)]:
        return _for_a_rate(unrated[0])
    is_too_large = policy.worth(paying) > limit
    until = "once the limit is raised" if is_too_large else "after midnight UTC, or once the limit is raised"
    return Hold("daily_limit", f"It would pass the daily limit of {policy.money(limit)}. This goes on {until}.")


async def hold(conn: Connection, record: ActionRecord, why: Hold) -> None:
    if record.held_for != why.cause:
        await tickets.note(conn, record.ticket_id, Step(step="held", message=f"Waiting. {why.message}"))
        await actions.update(conn, record, held_for=why.cause)
    if why.cause == "source_down":
        # Only asking again shows whether it is back, and each try is a load on the company's systems.
        pause = min((record.read_at - record.not_before) / 4, _LONGEST_WAIT_FOR_THE_SOURCE)
        await actions.update(conn, record, check_at=record.read_at + pause)


async def release(conn: Connection) -> None:
    """Queue the held actions that may go on, oldest first. Each is checked again when its job runs."""
    halt = await current_halt(conn)
    held = await actions.select(
        conn,
        "state = 'approved' AND held_for NOT IN ('source_down', %s) ORDER BY position",
        (halt.cause if halt else "",),
    )
    if not held:
        return
    queued = await fetch_all(
        conn, "SELECT args ->> 'proposal_id' AS id FROM procrastinate_jobs WHERE queue_name = 'execute'"
    )
    has_a_job = {row["id"] for row in queued}
    causes = {} if halt else await _limits_in_the_way(conn, held)
    for record in held:
        # One that waited for another cause runs even so, to tell its ticket what it waits for now.
        if str(record.proposal_id) not in has_a_job and causes.get(record.id) != record.held_for:
            await jobs.conclude(conn, record.ticket_id, record.proposal_id)


async def _limits_in_the_way(conn: Connection, held: list[ActionRecord]) -> dict[UUID, HoldCause]:
    """The cause for each action that would be held if all were sent in this order."""
    policy, causes = (await in_force(conn)).policy, dict[UUID, HoldCause]()
    limit, moved = policy.approval.daily_limit, policy.worth(*await moved_today(conn))
    for record in held:
        paying = policy.worth(*filter(None, [payout_of(record.action)]))
        if await _without_a_rate(conn, record, policy):
            causes[record.id] = "no_rate"
        elif limit is not None and paying and moved + paying > limit:
            causes[record.id] = "daily_limit" if (moved + paying).is_finite() else "no_rate"
        else:
            moved += paying
    return causes
