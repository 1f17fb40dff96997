"""A proposal stands only while the facts that it rests on do, and while the customer has said nothing new."""

from datetime import UTC, datetime
from typing import Literal
from uuid import UUID

from countersign.company.accounts import read_facts
from countersign.company.handbook import in_force
from countersign.desk import audit, proposals, runs, tickets
from countersign.desk.proposals import Stored
from countersign.desk.steps import Step
from countersign.desk.tickets import Ticket
from countersign.domain.actions import Action
from countersign.domain.owed import Facts, assess
from countersign.postgres.pools import Connection, fetch_all, fetch_optional

Cause = Literal["expired", "facts_changed", "customer_wrote", "colleague_answered", "earlier_action", "restored"]

EXPIRED = "Nobody decided it in time."


def why_unsupported(stored: Stored, action: Action, facts: Facts | None) -> str | None:
    if facts is None or not action.mutates:
        return None
    found = assess(action, facts, override=stored.overridden)
    # One that only lacks a rate is kept. It can be neither approved nor sent until the rate is there.
    if found.obstacle not in (None, "no_rate"):
        return " ".join(found.reasons)
    if found.basis != stored.proposal.basis:
        return " ".join(("The account has changed since it was proposed.", *found.reasons))
    return None


def has_expired(stored: Stored) -> bool:
    return stored.expires_at <= datetime.now(UTC)


async def void(conn: Connection, ticket: Ticket, cause: Cause, why: str) -> Stored | None:
    """Void a locked ticket's proposal if it is open, or approved with no effect yet. Returns it if so.

    The caller moves the ticket on.
    """
    if ticket.proposal_id is None:
        return None
    action = await fetch_optional(
        conn,
        """UPDATE actions SET state = 'void', problem = %s, finished_at = now()
           WHERE proposal_id = %s AND has_had_no_effect RETURNING id, amount_minor""",
        (why, ticket.proposal_id),
    )
    stored = await proposals.read(conn, ticket.proposal_id)
    signed = stored.action.for_amount(action["amount_minor"] if action else None)
    reason = f"{'The approval' if action else 'The proposal'} is void ({signed}). {why}"
    if not await proposals.move(conn, stored.id, to="void", only_from="approved" if action else "open", why=reason):
        return None
    await tickets.advance(conn, ticket.id, Step(step="void", message=reason))
    await audit.record(
        conn,
        audit.SYSTEM,
        "proposal.voided",
        ticket.id,
        proposal_id=stored.id,
        action_id=action and action["id"],
        cause=cause,
        was_approved=action is not None,
        **audit.terms(signed, stored.proposal.customer_id),
    )
    return stored


async def void_and_work_afresh(conn: Connection, ticket: Ticket, cause: Cause, why: str) -> None:
    """The agent works a locked ticket out again, unless a person had stepped in."""
    stored = await void(conn, ticket, cause, why)
    if stored is None:
        return
    if ticket.taken or stored.author_id:
        step = Step(step="void", message="The ticket stays with people.")
        await tickets.advance(conn, ticket.id, step, status="escalated", revision=ticket.revision + 1)
    elif ticket.shadow and cause == "expired":
        # Nobody waits for a trial, so it is not proposed again and again.
        step = Step(step="shadow", message="Shadow mode: the ticket is closed.")
        await tickets.advance(conn, ticket.id, step, status="closed", revision=ticket.revision + 1)
    else:
        await runs.start_afresh(conn, ticket, Step(step="void", message="It is worked out afresh."))


async def void_and_ask_again(conn: Connection, ticket: Ticket, why: str) -> None:
    """The customer has written since the approval, so the same proposal waits for a person again."""
    if stored := await void(conn, ticket, "customer_wrote", why):
        again = await proposals.reopen(conn, stored, await in_force(conn))
        step = Step(step="gate", message="Waiting for a person to read that, and decide again.")
        await tickets.advance(conn, ticket.id, step, status="awaiting_approval", proposal_id=again)


async def void_if_unsupported(conn: Connection, proposal_id: UUID) -> None:
    """Check an open proposal against the account as it is now."""
    stored = await proposals.read(conn, proposal_id)
    async with conn.transaction():
        await tickets.lock_customer(conn, stored.proposal.customer_id)
        ticket = await tickets.lock(conn, stored.ticket_id)
        if (ticket.status, ticket.proposal_id) != ("awaiting_approval", stored.id):
            return
        if why := why_unsupported(stored, stored.action, await facts_for(conn, stored)):
            await void_and_work_afresh(conn, ticket, "facts_changed", why)


async def void_overtaken_by(conn: Connection, done: Stored) -> None:
    """An action has been carried out, so the customer's other proposals may no longer hold."""
    query = "SELECT id FROM proposals WHERE customer_id = %s AND state = 'open' AND kind NOT IN ('escalate', 'resolve')"
    for row in await fetch_all(conn, query, (done.proposal.customer_id,)):
        await void_if_unsupported(conn, row["id"])


async def facts_for(conn: Connection, stored: Stored, *, before_action: int | None = None) -> Facts | None:
    """The account as it is now, with time limits counted from the customer's request."""
    if stored.proposal.customer_id is None:
        return None
    policy = (await in_force(conn)).policy
    return await read_facts(
        conn, stored.proposal.customer_id, policy, before_action=before_action, asked_at=stored.asked_at
    )


async def void_expired(conn: Connection) -> None:
    due = await fetch_all(
        conn, "SELECT id, ticket_id FROM proposals WHERE state = 'open' AND expires_at <= now() LIMIT 100"
    )
    for row in due:
        async with conn.transaction():
            ticket = await tickets.lock(conn, row["ticket_id"])
            if (ticket.status, ticket.proposal_id) == ("awaiting_approval", row["id"]):
                await void_and_work_afresh(conn, ticket, "expired", EXPIRED)
