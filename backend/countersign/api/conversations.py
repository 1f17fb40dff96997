"""Following up on a ticket, and reading what has been said on it."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Header
from pydantic import BaseModel, Field

from countersign.api.callers import Anyone, Submitter
from countersign.api.context import Conn, Services
from countersign.api.fields import Storable
from countersign.api.tickets import NewRequester, own_only
from countersign.domain.identity import Requester
from countersign.records import messages
from countersign.tickets import conversations
from countersign.views.replies import SentReply, read_replies
from countersign.views.tickets import IntakeView, TicketView, read_ticket

router = APIRouter(prefix="/tickets/{ticket_id}", tags=["Conversations"])


class NewMessage(BaseModel):
    text: Annotated[str, Field(max_length=messages.MAX_TEXT), Storable]
    requester: NewRequester | None = Field(None, description="Without one, the identity is only claimed from now on.")


@router.post("/messages", status_code=202)
async def add_message(
    ticket_id: UUID,
    body: NewMessage,
    caller: Submitter,
    services: Services,
    conn: Conn,
    idempotency_key: Annotated[str | None, Header(max_length=255)] = None,
) -> TicketView | IntakeView:
    """The customer writes again. This voids a proposal or an action that is not yet sent, and reopens the ticket."""
    await read_ticket(conn, ticket_id, submitted_by=own_only(caller))
    requester, key = (
        Requester(**body.requester.model_dump()) if body.requester else Requester(),
        idempotency_key or None,
    )
    if not await conversations.find_resent(conn, ticket_id, caller.id, key):
        await services.limits.admit(caller, requester)
    await conversations.follow_up(conn, ticket_id, caller.id, body.text, requester=requester, idempotency_key=key)
    ticket = await read_ticket(conn, ticket_id)
    return IntakeView.of(ticket) if caller.role == "intake" else ticket


@router.get("/replies")
async def get_replies(ticket_id: UUID, caller: Anyone, conn: Conn) -> list[SentReply]:
    """Every reply that was sent to the requester, oldest first. The ticket's `reply` is only the last."""
    await read_ticket(conn, ticket_id, submitted_by=own_only(caller))
    return await read_replies(conn, ticket_id)
