"""Working a ticket by hand."""

import json
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from countersign.api.bulk import try_each
from countersign.api.callers import Agent, Viewer
from countersign.api.context import Conn
from countersign.api.fields import Body, Note, Prose, Short
from countersign.api.idempotency import Write
from countersign.approvals import taking_over
from countersign.domain.identity import Recipient
from countersign.domain.policy import ContactRole
from countersign.domain.remedies import RemedyKind
from countersign.tickets import casework, eval_cases, identification
from countersign.tickets.permissions import Seen
from countersign.views.tickets import TicketView, read_ticket

router = APIRouter(tags=["Casework"])


class Assignment(Body):
    person_id: Short | None


class NewNote(Body):
    text: Note


class NewReply(Body):
    text: Prose
    to: Recipient | None = Field(None, description="By default the account holder, if the identity is only claimed.")


class Pick(Body):
    customer_id: Short


class Vouch(Pick):
    save_as_contact: Short | None = Field(
        None, description="Their name, to let them write for the account from now on."
    )
    role: ContactRole = Field("billing", description="What the saved contact may ask for.")


class Taking(Body):
    proposal_id: UUID | None = Field(
        None, description="The proposal that you saw waiting, or null for none. If it is given and differs: 409."
    )


class Closing(Body):
    ticket_ids: Annotated[list[UUID], Field(min_length=1, max_length=200)]
    proposal_ids: dict[UUID, UUID | None] = Field(
        {},
        max_length=200,
        description="By ticket, the proposal that you saw waiting, or null for none. One that differs is refused.",
    )


class Closed(BaseModel):
    closed: list[UUID]
    refused: dict[UUID, str] = Field(description="Why each of the others stays as it is.")


class NewEvalCase(Body):
    action: RemedyKind | None = Field(None, description="The right action. By default, the one that was approved.")


@router.post("/tickets/{ticket_id}/take")
async def take_ticket(
    ticket_id: UUID, caller: Agent, conn: Conn, write: Write, body: Taking | None = None
) -> TicketView:
    """Take the ticket in hand. This approves a waiting escalation, and sets any other proposal aside."""
    seen = Seen(body.proposal_id) if body and "proposal_id" in body.model_fields_set else None
    await write.once(lambda: taking_over.take(conn, ticket_id, caller, seen))
    return await read_ticket(conn, ticket_id)


@router.post("/tickets/{ticket_id}/assignee")
async def assign_ticket(ticket_id: UUID, body: Assignment, caller: Agent, conn: Conn, write: Write) -> TicketView:
    await write.once(lambda: casework.assign(conn, ticket_id, body.person_id, caller))
    return await read_ticket(conn, ticket_id)


@router.post("/tickets/{ticket_id}/notes")
async def add_note(ticket_id: UUID, body: NewNote, caller: Agent, conn: Conn, write: Write) -> TicketView:
    """Only staff see notes. No model does."""
    await write.once(lambda: casework.add_note(conn, ticket_id, body.text, caller))
    return await read_ticket(conn, ticket_id)


@router.post("/tickets/{ticket_id}/replies")
async def send_reply(ticket_id: UUID, body: NewReply, caller: Agent, conn: Conn, write: Write) -> TicketView:
    await write.once(lambda: casework.reply(conn, ticket_id, body.text, body.to, caller))
    return await read_ticket(conn, ticket_id)


@router.post("/tickets/{ticket_id}/send-draft")
async def send_draft(ticket_id: UUID, caller: Agent, conn: Conn, write: Write) -> TicketView:
    """Send what review mode held back on a ticket with no proposal, such as the question which account is meant."""
    await write.once(lambda: casework.send_draft(conn, ticket_id, caller))
    return await read_ticket(conn, ticket_id)


@router.post("/tickets/{ticket_id}/customer")
async def pick_customer(ticket_id: UUID, body: Pick, caller: Agent, conn: Conn, write: Write) -> TicketView:
    """Say whose account the ticket is about. The identity stays `claimed`."""
    await write.once(lambda: identification.pick_customer(conn, ticket_id, body.customer_id, caller))
    return await read_ticket(conn, ticket_id)


@router.post("/tickets/{ticket_id}/vouch")
async def vouch_for_requester(ticket_id: UUID, body: Vouch, caller: Agent, conn: Conn, write: Write) -> TicketView:
    """Vouch that the requester may write for the ticket's customer, which makes the identity `verified`."""
    await write.once(
        lambda: identification.vouch(
            conn, ticket_id, body.customer_id, caller, save_as=body.save_as_contact, role=body.role
        )
    )
    return await read_ticket(conn, ticket_id)


@router.post("/closures")
async def close_tickets(body: Closing, caller: Agent, conn: Conn) -> Closed:
    """Close tickets without a reply. Each stands alone: one that cannot be closed does not hold up the rest."""
    seen = {ticket_id: Seen(proposal_id) for ticket_id, proposal_id in body.proposal_ids.items()}
    closed, refused = await try_each(body.ticket_ids, lambda each: casework.close(conn, each, caller, seen.get(each)))
    return Closed(closed=closed, refused=refused)


@router.post("/tickets/{ticket_id}/eval-case")
async def save_eval_case(ticket_id: UUID, body: NewEvalCase, _: Agent, conn: Conn) -> eval_cases.EvalCase:
    return await eval_cases.save(conn, ticket_id, body.action)


@router.get("/eval-cases", response_class=Response, responses={200: {"content": {"application/jsonl": {}}}})
async def download_eval_cases(_: Viewer, conn: Conn) -> Response:
    """The saved cases as JSON Lines, for `countersign evals --cases`."""
    lines = "".join(f"{json.dumps(case)}\n" for case in await eval_cases.every_case(conn))
    headers = {"Content-Disposition": 'attachment; filename="cases.jsonl"'}
    return Response(lines, headers=headers, media_type="application/jsonl")
