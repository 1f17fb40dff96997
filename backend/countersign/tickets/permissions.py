"""What a person may do to a ticket as it stands. The routes enforce this, and the console is told the same."""

from dataclasses import dataclass
from typing import Literal
from uuid import UUID

from countersign.domain.authority import Actor
from countersign.domain.lifecycles import BUSY, FINISHED
from countersign.errors import Conflict, Forbidden, Refusal
from countersign.records.tickets import Ticket, is_erased

Verb = Literal["deny", "propose", "override", "take", "assign", "note", "reply", "close", "pick_customer", "vouch"]


def refusal_of(verb: Verb, ticket: Ticket, actor: Actor) -> Refusal | None:
    if not actor.is_at_least("agent"):
        return Forbidden("role_too_low", f"The {actor.role} role can only read.")
    if verb == "override" and not actor.is_at_least("lead"):
        return Forbidden("role_too_low", "Only a lead can override the policy.")
    if ticket.erased_at and verb not in ("assign", "take", "close"):
        return is_erased()
    if verb in ("assign", "note"):
        return None
    if ticket.status == "executing":
        return Conflict("ticket_busy", "An approved action is being carried out. Wait for it to finish.")
    if ticket.status == "awaiting_task":
        return (
            None if verb == "reply" else Conflict("ticket_busy", "An approved action waits as a task. Settle it first.")
        )
    if ticket.status in BUSY and verb not in ("take", "close"):
        return Conflict("ticket_busy", "The agent is working on this ticket. Wait for it, or take the ticket.")
    if verb == "deny" and ticket.status != "awaiting_approval":
        return Conflict("proposal_closed", "No proposal is waiting.")
    if verb == "reply" and ticket.shadow:
        return Conflict("shadow_ticket", "This ticket came in shadow mode, so nothing is sent on it.")
    if verb == "reply" and ticket.status not in FINISHED | {"needs_identity"}:
        return Conflict("proposal_open", "A proposal is waiting. Decide it, or take the ticket.")
    if verb == "close" and ticket.status == "closed":
        return Conflict("already_closed", "The ticket is closed already.")
    if verb == "take" and ticket.taken and ticket.assignee_id == actor.id:
        return Conflict("already_taken", "You have this ticket already.")
    if verb in ("propose", "override", "vouch") and ticket.customer_id is None:
        return Conflict("no_customer", "Pick the customer first.")
    if verb == "vouch" and ticket.proof == "verified":
        return Conflict("already_verified", "The requester is verified already.")
    return None


def require(verb: Verb, ticket: Ticket, actor: Actor) -> None:
    if refusal := refusal_of(verb, ticket, actor):
        raise refusal


@dataclass(frozen=True)
class Seen:
    """The proposal that waited when a person looked at the ticket, or None if none did."""

    proposal_id: UUID | None


def require_as_seen(ticket: Ticket, seen: Seen | None) -> None:
    waiting = ticket.proposal_id if ticket.status == "awaiting_approval" else None
    if seen and seen.proposal_id != waiting:
        raise Conflict("proposal_changed", "What waits for approval has changed. Read the ticket again.")
