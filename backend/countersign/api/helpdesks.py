"""A helpdesk's webhook. It only has a ticket read sooner: nothing in its body is believed."""

from fastapi import APIRouter, Request

from countersign.api.context import Services
from countersign.channels.helpdesk import links
from countersign.channels.helpdesk.clients import all_helpdesks
from countersign.errors import Forbidden, NotFound

router = APIRouter(tags=["Tickets"])


@router.post("/helpdesks/{helpdesk}/webhook", status_code=204)
async def take_helpdesk_webhook(helpdesk: str, request: Request, services: Services) -> None:
    """For the helpdesk itself, which signs each call and needs no key."""
    desk = next((each for each in all_helpdesks(services.settings) if each.name == helpdesk), None)
    if desk is None:
        raise NotFound("helpdesk_not_found", "There is no helpdesk with that name.")
    ticket_id = desk.ticket_in_webhook(dict(request.headers), await request.body())
    if ticket_id is None:
        raise Forbidden("bad_signature", "The signature is wrong or too old, or no webhook secret is set.")
    if ticket_id:
        async with services.pool.connection() as conn:
            await links.ask_to_read(conn, helpdesk, ticket_id)
