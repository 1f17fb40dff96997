"""Mail: posting a message, a ticket's mail and its files, and what needs a person."""

import re
from datetime import UTC, datetime
from typing import Annotated, Any
from urllib.parse import quote
from uuid import UUID

from fastapi import APIRouter, Header, Query, Request, Response

from countersign.api.callers import Agent, Submitter, Viewer
from countersign.api.context import Conn, Services
from countersign.api.tickets import own_only
from countersign.desk import tickets
from countersign.desk.channels import deliveries
from countersign.desk.mail import letters, receiving, set_aside
from countersign.desk.views import mail
from countersign.desk.views.base import Page
from countersign.desk.views.mail import DeliveryView, File, MailCounts, Paging, SetAsideView, TicketMail
from countersign.desk.views.tickets import IntakeView, TicketView, read_ticket
from countersign.errors import Invalid
from countersign.integrations.mail.account import trust_of
from countersign.integrations.mail.letter import Unreadable

router = APIRouter(tags=["Mail"])

_BYTES = {"schema": {"type": "string", "format": "binary"}}
_MESSAGE_BODY = {"requestBody": {"required": True, "content": {"message/rfc822": _BYTES}}}
_DOWNLOAD: dict[int | str, dict[str, Any]] = {200: {"content": {"application/octet-stream": _BYTES}}}
_WRAPPED = ("application/json", "multipart/form-data")


class MailIntakeView(IntakeView):
    """All that an intake key sees of a message that it posted."""

    subject: str | None


@router.post("/tickets/email", status_code=202, openapi_extra=_MESSAGE_BODY)
async def submit_mail(
    request: Request,
    caller: Submitter,
    services: Services,
    idempotency_key: Annotated[str | None, Header(max_length=255)] = None,
) -> TicketView | MailIntakeView:
    """Take in one e-mail of up to 25 MB. Answers with the ticket that it opened or joined, also the second time."""
    if (
        request.headers.get("content-type", "").lower().startswith(_WRAPPED)
        or not (raw := await request.body()).strip()
    ):
        raise Invalid("bad_body", "The body must be the e-mail itself, headers and all, sent as message/rfc822.")
    try:
        arrival = await letters.read(raw, trust_of(services.settings))
    except Unreadable as error:
        await services.limits.admit(caller, None)
        async with services.pool.connection() as conn:
            await set_aside.keep(conn, raw, str(error), came_by="api", at=datetime.now(UTC))
        raise Invalid("unreadable_message", f"{error} It is set aside for staff.") from None

    async with services.pool.connection() as conn:
        if not await letters.ticket_of(conn, arrival.letter):
            await services.limits.admit(caller, arrival.requester)
        ticket_id = await receiving.receive(conn, caller.id, arrival, idempotency_key=idempotency_key)
        ticket, submitted_by = await read_ticket(conn, ticket_id), (await tickets.read(conn, ticket_id)).submitted_by
    subject = arrival.letter.subject or None
    if own_only(caller) is None:
        return ticket.model_copy(update={"subject": ticket.subject or subject})
    seen = IntakeView.of(ticket)
    # The message can join a ticket that came another way, and that one's reply is not this key's to read.
    return MailIntakeView(**dict(seen) | {"reply": seen.reply if submitted_by == caller.id else None}, subject=subject)


@router.get("/tickets/{ticket_id}/mail")
async def get_ticket_mail(ticket_id: UUID, _: Viewer, conn: Conn) -> TicketMail:
    """What each e-mail on the ticket holds besides its text, and how far each reply has got."""
    return await mail.read_mail(conn, ticket_id)


@router.get("/mail/attachments/{attachment_id}", response_class=Response, responses=_DOWNLOAD)
async def download_attachment(attachment_id: UUID, _: Agent, conn: Conn) -> Response:
    """The file as it came, with any secrets in it."""
    return _download(await mail.read_attachment(conn, attachment_id))


@router.get("/mail/counts")
async def get_mail_counts(_: Viewer, conn: Conn) -> MailCounts:
    return await mail.count_mail(conn)


@router.get("/mail/set-aside")
async def get_set_aside(paging: Annotated[Paging, Query()], _: Viewer, conn: Conn) -> Page[SetAsideView]:
    """The messages that could not be read, oldest first."""
    return await mail.list_set_aside(conn, paging)


@router.get("/mail/set-aside/{mail_id}", response_class=Response, responses=_DOWNLOAD)
async def download_set_aside(mail_id: UUID, _: Agent, conn: Conn) -> Response:
    """The message as it came, with any secrets in it."""
    return _download(await mail.read_set_aside(conn, mail_id))


@router.delete("/mail/set-aside/{mail_id}", status_code=204)
async def dismiss_set_aside(mail_id: UUID, caller: Agent, conn: Conn) -> None:
    """Delete our copy. The mailbox keeps its own."""
    await set_aside.dismiss(conn, mail_id, caller)


@router.get("/mail/deliveries")
async def get_undelivered(paging: Annotated[Paging, Query()], _: Viewer, conn: Conn) -> Page[DeliveryView]:
    """The replies that are queued, held, failed or bounced, oldest first."""
    return await mail.list_undelivered(conn, paging)


@router.post("/mail/deliveries/{delivery_id}/retry")
async def retry_delivery(delivery_id: UUID, caller: Agent, conn: Conn) -> DeliveryView:
    """Send it now, also past the cap. A holder's address is read again first. The id may be a copy's."""
    await deliveries.retry(conn, delivery_id, caller)
    return await mail.read_delivery(conn, delivery_id)


@router.post("/mail/deliveries/{delivery_id}/dismiss")
async def dismiss_delivery(delivery_id: UUID, caller: Agent, conn: Conn) -> DeliveryView:
    """Give up on sending it. The reply stays on its ticket."""
    await deliveries.dismiss(conn, delivery_id, caller)
    return await mail.read_delivery(conn, delivery_id)


def _download(file: File) -> Response:
    """Never the type that the sender named: a browser must save it, and not show or run it."""
    plain = re.sub(r"[^A-Za-z0-9._-]", "_", file.name)
    headers = {
        "Content-Disposition": f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(file.name, safe='')}",
        "Content-Security-Policy": "default-src 'none'; sandbox",
    }
    return Response(file.content, media_type="application/octet-stream", headers=headers)
