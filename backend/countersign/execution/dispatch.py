"""Carries out a proposal's actions in order, each exactly once. Any number of workers may call this, even at once."""

from collections.abc import Sequence
from uuid import UUID

from countersign.channels.helpdesk.protocol import Helpdesk
from countersign.channels.helpdesk.reading import why_not_caught_up
from countersign.company.accounts import read_standing
from countersign.company.handbook import in_force
from countersign.company.sources.refresher import Refresher, SourceDown
from countersign.company.trial import is_a_trial
from countersign.domain.actions import MoneyAction, public_terms, to_stored
from countersign.domain.execution import ExecutorName, Order, Outcome, executor_of
from countersign.execution import attempts, holds, local_ledger, rechecks, results, watching
from countersign.execution.executors import SETTING_OF, Executors
from countersign.oversight import audit
from countersign.oversight.halting import Hold, current_halt
from countersign.postgres.pools import Connection, Pool, fetch_one, fetch_optional
from countersign.records import actions
from countersign.records.actions import ActionRecord

_GAVE_UP = "It failed again and again. The log has the cause."


class NotDue(Exception):
    """The undo window is still open."""


async def carry_out(
    pool: Pool, source: Refresher, executors: Executors, proposal_id: UUID, desks: Sequence[Helpdesk]
) -> None:
    """Take each action as far as it can go now. One starts only once the one before it is done."""
    async with pool.connection() as conn:
        approved = await actions.of_proposal(conn, proposal_id)
    for record in approved:
        # Only the first is as it was read: while it ran, the later ones may have been stopped.
        async with pool.connection() as conn:
            if record.place and not await _has_its_turn(conn, record):
                continue
        await _advance(pool, source, executors, desks, record)


async def _has_its_turn(conn: Connection, record: ActionRecord) -> bool:
    """One that has been sent is followed to its end, even if an earlier refund has since been returned."""
    earlier = (await actions.of_proposal(conn, record.proposal_id))[: record.place]
    return record.state != "approved" or all(each.state == "done" for each in earlier)


async def _advance(
    pool: Pool, source: Refresher, executors: Executors, desks: Sequence[Helpdesk], record: ActionRecord
) -> None:
    """One step further, from wherever it stands. No connection is held during a call."""
    if record.state == "approved" and not record.is_due:
        raise NotDue
    stale = await _read_afresh(pool, source, desks, record) if _may_yet_be_done(record) else None
    if record.state == "approved":
        # `sent` is committed before the call, so that a crash cannot hide that it may have happened.
        async with pool.connection() as conn:
            async with conn.transaction():
                if approved := await actions.lock(conn, record, "approved"):
                    await _check_and_mark_sent(conn, approved, executors, stale)
            record = await actions.read(conn, record.id)
    if record.executor is None or not (record.is_out or record.state == "done"):
        return
    if record.executor == "ledger":
        async with pool.connection() as conn:
            await local_ledger.apply(conn, record)
    elif record.state == "done" or record.with_a_person:
        await watching.look_for(pool, executors.get(record.executor), record)
    else:
        await attempts.attempt(pool, executors.get(record.executor), record, is_fresh=stale is None)


async def give_up(conn: Connection, proposal_id: UUID) -> None:
    """After repeated errors of our own. An action has failed only if no other system can have been asked."""
    for each in await actions.of_proposal(conn, proposal_id):
        async with conn.transaction():
            record = await actions.lock(conn, each, "approved", "sent", "unknown", "done")
            if record and await _has_its_turn(conn, record):
                await _give_up_on(conn, record)


async def _give_up_on(conn: Connection, record: ActionRecord) -> None:
    if record.state == "approved":
        await actions.move(conn, record, "send")
        record = await actions.read(conn, record.id)
    if record.with_a_person or record.state == "done":
        # This job was all that remembered to look again, or to act on a person's word.
        if record.with_a_person or record.is_watched:
            check_at = results.next_look(record, is_paid=not (record.with_a_person or record.pending))
            await actions.update(conn, record, check_at=check_at)
    elif record.attempts:
        await attempts.hand_to_a_person(conn, record, _GAVE_UP)
    else:
        await results.finish(conn, record, Outcome("failed", problem=_GAVE_UP))


def _may_yet_be_done(record: ActionRecord) -> bool:
    """By a first call, another attempt, or a person with a task."""
    return record.state == "approved" or (record.is_out and record.executor != "ledger" and not record.look_only)


async def _read_afresh(pool: Pool, source: Refresher, desks: Sequence[Helpdesk], record: ActionRecord) -> Hold | None:
    """Why the customer, or their ticket in a helpdesk, was not read. Reading the ticket may void the action."""
    async with pool.connection() as conn:
        if halt := await current_halt(conn):
            return halt
    try:
        await source.refresh(record.customer_id)
    except SourceDown as cause:
        return Hold("source_down", f"{cause} This goes on once the customer can be read afresh.")
    if why := await why_not_caught_up(pool, desks, record.ticket_id):
        return Hold("source_down", f"{why} This goes on once the ticket can be read there.")
    return None


async def _check_and_mark_sent(
    conn: Connection, record: ActionRecord, executors: Executors, stale: Hold | None
) -> None:
    if hold := await holds.why_it_must_wait(conn, record) or stale:
        return await holds.hold(conn, record, hold)
    if await rechecks.void_if_outdated(conn, record):
        return

    executor = await _choose_executor(conn, record)
    if executor in SETTING_OF and executor not in executors:
        lacking = f"The execute workers lack {SETTING_OF[executor]}. This goes on once they have it."
        return await holds.hold(conn, record, Hold("no_executor", lacking))
    order = None if executor == "ledger" else await _order(conn, record)
    await actions.move(conn, record, "send", executor=executor, sent_order=order, with_a_person=executor == "manual")
    if order:
        await audit.record(conn, audit.SYSTEM, "action.sent", record.ticket_id, action_id=record.id, executor=executor)


async def _choose_executor(conn: Connection, record: ActionRecord) -> ExecutorName:
    gave = None
    if record.reverts_action_id and record.action.money:
        gave = (await actions.read(conn, record.reverts_action_id)).executor
    return executor_of(record.action, (await in_force(conn)).policy, trial=await is_a_trial(conn), gave_the_credit=gave)


async def _order(conn: Connection, record: ActionRecord) -> Order:
    action, terms = record.action, public_terms(record.action)
    entry_id = action.entry_id if isinstance(action, MoneyAction) else None
    policy = (await in_force(conn)).policy
    before = (await read_standing(conn, record.customer_id, policy)).as_of(record.read_at)
    customer = await fetch_one(conn, "SELECT stripe_id FROM customers WHERE id = %s", (record.customer_id,))
    entry = await fetch_optional(conn, "SELECT reference, invoice_id FROM billing WHERE id = %s", (entry_id,))
    return Order(
        id=str(record.id),
        ticket_id=str(record.ticket_id),
        kind=action.kind,
        customer_id=record.customer_id,
        description=action.description,
        before=before,
        after=action.applied_to(before, record.read_at),
        amount=action.money,
        charge_id=entry_id,
        incident_id=terms["incident_id"],
        customer_reference=customer["stripe_id"],
        charge_reference=entry["reference"] if entry else None,
        terms=terms,
        stored_action=to_stored(action),
        invoice_id=entry["invoice_id"] if entry else None,
        at=record.read_at,
        plan_names={} if action.money else policy.plan_names(),
    )
