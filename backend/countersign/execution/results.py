"""Writes down what an action did: in its row, in the ledger or the account, in the ticket's story and in the audit."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from countersign.company.sources.own_entries import merge_mirrored_copies
from countersign.domain.execution import Outcome, pause_before_looking
from countersign.execution import accounts
from countersign.oversight import audit
from countersign.postgres.pools import Connection
from countersign.records import actions, tickets
from countersign.records.actions import ActionRecord
from countersign.records.steps import Step


async def finish(conn: Connection, record: ActionRecord, outcome: Outcome, *, on_a_persons_word: bool = False) -> None:
    """End a locked action that is `sent` or `unknown`, with an outcome that settles it."""
    has_failed, pending = outcome.result == "failed", outcome.result == "pending"
    # A person does a task when they get to it. Anything else takes effect as of its first call.
    at = (
        record.read_at
        if record.executor == "manual" or record.sent_order is None
        else record.order.at or record.read_at
    )
    await actions.move(
        conn,
        record,
        "fail" if has_failed else "finish",
        pending=pending,
        reference=outcome.reference,
        problem=outcome.problem,
        with_a_person=False,
        proration=None if has_failed else outcome.proration or record.action.proration(at),
        check_at=next_look(record, is_paid=not pending) if record.is_watched and not has_failed else None,
    )
    # What a person typed could be anything. It matches no mirrored row, and the audit log holds nobody's words.
    outcome = replace(outcome, reference=None) if on_a_persons_word else outcome
    if has_failed:
        await record_step_and_audit(conn, record, "action.failed", "Failed", outcome)
        return await stop_those_after(conn, record)
    if record.action.money:
        await write_entry(conn, record, outcome)
    else:
        await accounts.apply(conn, record.customer_id, record.action, at)
    word = "Pending" if pending else "Done"
    await record_step_and_audit(conn, record, "action.done", word, outcome, pending=pending or None)


async def stop_those_after(conn: Connection, record: ActionRecord) -> None:
    later = (await actions.of_proposal(conn, record.proposal_id))[record.place + 1 :]
    await stop(conn, later, "An earlier action of the proposal did not go through.")


async def stop(conn: Connection, records: Iterable[ActionRecord], why: str) -> None:
    """Void those of a locked customer's actions that have had no effect."""
    for record in records:
        if record.has_had_no_effect:
            await actions.move(conn, record, "void", problem=why)
            outcome = Outcome("failed", problem=why)
            await record_step_and_audit(conn, record, "action.voided", "Not done", outcome, was_approved=True)


def next_look(record: ActionRecord, *, is_paid: bool) -> datetime | None:
    pause = pause_before_looking(record.age, is_paid=is_paid)
    return record.read_at + pause if pause else None


async def record_step_and_audit(
    conn: Connection, record: ActionRecord, event: str, word: str, outcome: Outcome, **more: object
) -> None:
    message = " ".join(filter(None, [f"{word}: {record.action}.", outcome.problem]))
    await tickets.note(conn, record.ticket_id, Step(step="execute", message=message))
    await audit.record_action(
        conn, audit.SYSTEM, event, record, executor=record.executor, reference=outcome.reference, **more
    )


def entry_id_of(record: ActionRecord) -> str:
    return f"cs_{record.id.hex[:20]}"


async def write_entry(conn: Connection, record: ActionRecord, outcome: Outcome) -> None:
    await conn.execute(
        """INSERT INTO billing (
               id, status, reference,
               customer_id, kind, amount_minor, currency, description, occurred_at, refunds_id, action_id, part
           )
           SELECT %s, %s, %s, customer_id, kind, amount_minor, currency, description, now(), charge_id, id,
                  terms -> 'part'
           FROM actions WHERE id = %s ON CONFLICT (id) DO NOTHING""",
        (
            entry_id_of(record),
            "pending" if outcome.result == "pending" else "completed",
            None if record.executor == "ledger" else outcome.reference,
            record.id,
        ),
    )
    if record.executor != "ledger":
        await merge_mirrored_copies(conn, [record.customer_id])
