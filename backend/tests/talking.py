"""A customer who writes again, on a service whose workers the test plays."""

from countersign.language.catalogue import catalogue_for
from tests.service import COMPLAINT, charged_twice

DECLINED, HANDED_OVER, NEUTRAL, WHICH_ACCOUNT = (
    catalogue_for().say(f"reply.{key}") for key in ("declined", "handed_over", "neutral", "which_account")
)


async def new_ticket(manual, text=COMPLAINT, *entries):
    customer = await manual.app.customer(*charged_twice(), *entries)
    return customer, await manual.ask(text, customer)


async def write(manual, ticket, text, customer=None):
    requester = {"requester": {"customer_id": customer, "verified": True}} if customer else {}
    response = await manual.app.owner.on(ticket, "messages", text=text, **requester)
    assert response.status_code == 202, response.text
    return response.json()


async def say(manual, ticket, text, customer=None):
    await write(manual, ticket, text, customer)
    return await manual.investigate(ticket)
