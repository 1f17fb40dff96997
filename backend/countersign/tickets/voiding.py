"""A proposal stands only while the facts that it rests on do, and while the customer has said nothing new."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Literal
from uuid import UUID

from countersign.company.accounts import read_facts
from countersign.company.handbook import in_force
from countersign.domain.actions import Option
from countersign.domain.facts import Facts
from countersign.domain.remedies import Remedy
from countersign.oversight import audit
from countersign.postgres.pools import Connection, fetch_all
from countersign.records import actions, proposals, tickets
from countersign.records.proposals import ProposalRecord
from countersign.records.steps import Step
from countersign.records.tickets import Ticket
from countersign.tickets import runs

Cause = Literal[
    "expired",
    "facts_changed",
    "customer_wrote",
    "colleague_answered",
    "colleague_closed",
    "requester_changed",
    "merged",
    "earlier_action",
    "restored",
    "erased",
]

EXPIRED = "Nobody decided it in time."


async def facts_for(conn: Connection, record: ProposalRecord, *, before_action: int | None = None) -> Facts | None:
    """The account as it is now, with time limits counted from the customer's request."""
    if record.customer_id is None:
        return None
    policy = (await in_force(conn)).policy
    return await read_facts(conn, record.customer_id, policy, before_action=before_action, asked_at=record.asked_at)


def why_no_longer_valid(record: ProposalRecord, facts: Facts | None) -> str | None:
    assessed = record.remedy.assess(facts, override=record.overridden) if facts else ()
    return why_changed(assessed, record.proposal.bases)


def why_changed(assessed: Iterable[Option], bases: Iterable[str]) -> str | None:
    for found, basis in zip(assessed, bases, strict=False):
        # One that only lacks a rate is kept. It can be neither approved nor sent until the rate is there.
        if found.obstacle not in (None, "no_rate"):
            return " ".join(found.reasons)
        if found.basis != basis:
            return " ".join(("The account has changed since it was proposed.", *found.reasons))
    return None


def has_expired(record: ProposalRecord) -> bool:
    return record.expires_at <= datetime.now(UTC)


async def void(conn: Connection, ticket: Ticket, cause: Cause, why: str) -> ProposalRecord | None:
    """Void a locked ticket's proposal if it is open, or approved with no effect yet. Returns it if so.

    The caller moves the ticket on.
    """
    approved = await actions.of_proposal(conn, ticket.proposal_id)
    if ticket.proposal_id is None or not all(each.has_had_no_effect for each in approved):
        return None
    record = await proposals.read(conn, ticket.proposal_id)
    remedy = Remedy.of(*(each.action for each in approved)) if approved else record.remedy
    reason = f"{'The approval' if approved else 'The proposal'} is void ({remedy}). {why}"
    if not await proposals.move(conn, record.id, "void_approval" if approved else "void", why=reason):
        return None
    for each in approved:
        await actions.move(conn, each, "void", problem=why)
    await tickets.note(conn, ticket.id, Step(step="void", message=reason))
    await audit.record(
        conn,
        audit.SYSTEM,
        "proposal.voided",
        ticket.id,
        proposal_id=record.id,
        action_id=approved[0].id if approved else None,
        cause=cause,
        was_approved=bool(approved),
        **({} if cause == "erased" else audit.terms(remedy, record.customer_id)),
    )
    for each in approved[1:]:
        await audit.record_action(conn, audit.SYSTEM, "action.voided", each, cause=cause, was_approved=True)
    return record


async def void_and_work_afresh(conn: Connection, ticket: Ticket, cause: Cause, why: str) -> None:
    """The agent works a locked ticket out again, unless a person had stepped in."""
    record = await void(conn, ticket, cause, why)
    if record is None:
        return
    if ticket.taken or record.author_id:
        await tickets.move(conn, ticket.id, "hand_over", Step(step="void", message="The ticket stays with people."))
    elif ticket.shadow and cause == "expired":
        # Nobody waits for a trial, so it is not proposed again and again.
        await tickets.move(conn, ticket.id, "close", Step(step="shadow", message="Shadow mode: the ticket is closed."))
    else:
        await runs.start_afresh(conn, ticket, Step(step="void", message="It is worked out afresh."))


async def void_and_ask_again(conn: Connection, ticket: Ticket, why: str) -> None:
    """The customer has written since the approval, so the same proposal waits for a person again."""
    if record := await void(conn, ticket, "customer_wrote", why):
        again = await proposals.reopen(conn, record, await in_force(conn), ticket.words)
        step = Step(step="gate", message="Waiting for a person to read that, and decide again.")
        await tickets.move(conn, ticket.id, "take_back_approval", step, proposal_id=again)


async def void_if_no_longer_valid(conn: Connection, proposal_id: UUID) -> None:
    """Check an open proposal against the account as it is now."""
    record = await proposals.read(conn, proposal_id)
    async with conn.transaction():
        await tickets.lock_customer(conn, record.customer_id)
        ticket = await tickets.lock(conn, record.ticket_id)
        if (ticket.status, ticket.proposal_id) != ("awaiting_approval", record.id):
            return
        if why := why_no_longer_valid(record, await facts_for(conn, record)):
            await void_and_work_afresh(conn, ticket, "facts_changed", why)


async def recheck_open_proposals(conn: Connection, customer_id: str | None) -> None:
    """An action has been carried out, so the customer's other proposals may no longer hold."""
    query = "SELECT id FROM proposals WHERE customer_id = %s AND state = 'open' AND actions <> '[]'"
    for row in await fetch_all(conn, query, (customer_id,)):
        await void_if_no_longer_valid(conn, row["id"])


async def void_expired(conn: Connection) -> None:
    due = await fetch_all(
        conn, "SELECT id, ticket_id FROM proposals WHERE state = 'open' AND expires_at <= now() LIMIT 100"
    )
    for row in due:
        async with conn.transaction():
            ticket = await tickets.lock(conn, row["ticket_id"])
            if (ticket.status, ticket.proposal_id) == ("awaiting_approval", row["id"]):
                await void_and_work_afresh(conn, ticket, "expired", EXPIRED)
