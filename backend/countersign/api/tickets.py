"""Submitting, reading and listing tickets."""

import time
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Header, Query
from pydantic import BaseModel, Field, StrictBool

from countersign.access.rate_limits import is_resend
from countersign.api.callers import Anyone, Submitter, Viewer
from countersign.api.context import Conn, Services
from countersign.api.fields import OptionalShort, Storable
from countersign.domain.authority import Actor
from countersign.domain.identity import Requester
from countersign.domain.lifecycles import BUSY
from countersign.tickets import intake
from countersign.views.base import Page
from countersign.views.evidence import Evidence, read_evidence
from countersign.views.queue import Counts, QueueFilter, count_tickets, list_tickets
from countersign.views.tickets import IntakeView, TicketView, is_busy, read_ticket

router = APIRouter(tags=["Tickets"])

MAX_WAIT_SECONDS = 30
# Announcements can be lost, so readers also look this often.
POLL_SECONDS = 5


class NewRequester(BaseModel):
    email: OptionalShort = None
    customer_id: OptionalShort = None
    verified: StrictBool = Field(False, description="The caller vouches that this is who wrote the ticket.")


class NewExternal(BaseModel):
    id: Annotated[str, Field(min_length=1, max_length=200, coerce_numbers_to_str=True), Storable]
    url: Annotated[str, Field(max_length=2000, pattern=r"^https?://[^\s/]\S*$"), Storable] | None = None


class NewTicket(BaseModel):
    text: Annotated[str, Field(max_length=intake.MAX_TEXT), Storable]
    subject: Annotated[str, Field(max_length=1000), Storable] | None = None
    requester: NewRequester | None = None
    external: NewExternal | None = Field(
        None, description="The same ticket in your own system. The console links to it."
    )


def own_only(caller: Actor) -> str | None:
    """The submitter whose tickets are all that this caller may see. None if it may see every ticket."""
    return caller.id if caller.role == "intake" else None


def _as_seen_by(caller: Actor, ticket: TicketView) -> TicketView | IntakeView:
    return IntakeView.of(ticket) if caller.role == "intake" else ticket


@router.post("/tickets", status_code=202)
async def submit_ticket(
    body: NewTicket,
    caller: Submitter,
    services: Services,
    idempotency_key: Annotated[str | None, Header(max_length=255)] = None,
) -> TicketView | IntakeView:
    """Queue a ticket. The same `Idempotency-Key` from the same caller gives the same ticket."""
    requester = Requester(**body.requester.model_dump()) if body.requester else None
    key = idempotency_key or None
    async with services.pool.connection() as conn:
        if not await is_resend(conn, caller, key):
            await services.limits.admit(caller, requester)
        ticket_id = await intake.submit(
            conn,
            caller.id,
            body.text,
            subject=body.subject,
            requester=requester,
            idempotency_key=key,
            external_id=body.external.id if body.external else None,
            external_url=body.external.url if body.external else None,
        )
        return _as_seen_by(caller, await read_ticket(conn, ticket_id))


@router.get("/tickets")
async def get_tickets(wanted: Annotated[QueueFilter, Query()], _: Viewer, conn: Conn) -> Page[TicketView]:
    """Oldest first. In a list, `text` is cut to 500 characters."""
    return await list_tickets(conn, wanted)


@router.get("/ticket-counts")
async def get_ticket_counts(caller: Viewer, conn: Conn) -> Counts:
    return await count_tickets(conn, caller.id)


@router.get("/tickets/{ticket_id}")
async def get_ticket(
    ticket_id: UUID, caller: Anyone, services: Services, wait: Annotated[float, Query(ge=0, le=MAX_WAIT_SECONDS)] = 0
) -> TicketView | IntakeView:
    """With `wait`, answers once the ticket is no longer queued, working or executing, or when the time is up."""
    deadline = time.monotonic() + wait
    with services.listener.watch(str(ticket_id)) as watch:
        async with services.pool.connection() as conn:
            must_wait = wait > 0 and await is_busy(conn, ticket_id, submitted_by=own_only(caller))
        while True:
            if must_wait:
                await watch.changes(min(deadline - time.monotonic(), POLL_SECONDS))
            async with services.pool.connection() as conn:
                ticket = await read_ticket(conn, ticket_id, submitted_by=own_only(caller))
            must_wait = ticket.status in BUSY and time.monotonic() < deadline
            if not must_wait:
                return _as_seen_by(caller, ticket)


@router.get("/tickets/{ticket_id}/evidence")
async def get_evidence(ticket_id: UUID, caller: Viewer, conn: Conn) -> Evidence:
    """The ticket with its ledger, policy, steps and history, and what the caller may do with it."""
    return await read_evidence(conn, ticket_id, caller)
