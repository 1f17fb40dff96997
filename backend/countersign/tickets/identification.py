"""Staff settle who a ticket is about. Picking a customer proves nothing; vouching for the requester does."""

from dataclasses import replace
from uuid import UUID

from countersign.company.accounts import read_customer
from countersign.company.directory import contacts
from countersign.company.directory.roles import role_of
from countersign.domain.authority import Actor
from countersign.domain.identity import picked
from countersign.domain.lifecycles import FINISHED
from countersign.domain.policy import ContactRole
from countersign.errors import Conflict, NotFound
from countersign.oversight import audit
from countersign.postgres.pools import Connection, fetch_one
from countersign.records import proposals, tickets
from countersign.records.steps import by
from countersign.records.tickets import Changes, Ticket
from countersign.tickets import permissions, runs


async def pick_customer(conn: Connection, ticket_id: UUID, customer_id: str, actor: Actor) -> None:
    """The agent carries on with this customer, unless the ticket is with a person by now."""
    async with conn.transaction():
        ticket = await tickets.lock(conn, ticket_id)
        permissions.require("pick_customer", ticket, actor)
        customer = await read_customer(conn, customer_id)
        if customer.erased:
            raise Conflict("customer_erased", "That customer has been erased, so no ticket can be about them.")
        await proposals.move(conn, ticket.proposal_id, "replace")
        # Whoever vouched did so for another account.
        await conn.execute("UPDATE messages SET vouched_by = NULL WHERE ticket_id = %s", (ticket_id,))
        step = by(actor, "pick_customer", f"Picked customer {customer_id}.")
        now = (await fetch_one(conn, "SELECT now()"))["now"]
        role = await role_of(conn, customer, await _requester_email(conn, ticket))
        identity = replace(picked(customer_id, vouched=False), role=role)
        changes = Changes(picked_customer_id=customer_id, picked_at=now, identity=identity)
        if ticket.status in FINISHED:
            await tickets.note(conn, ticket_id, step, **changes)
        elif ticket.taken:
            await tickets.move(conn, ticket_id, "hand_over", step, **changes)
        else:
            await runs.start_afresh(conn, ticket, step, **changes)
        await audit.record(conn, actor.id, "identity.picked", ticket_id, customer_id=customer_id)


async def vouch(
    conn: Connection,
    ticket_id: UUID,
    customer_id: str,
    actor: Actor,
    *,
    save_as: str | None = None,
    role: ContactRole = "billing",
) -> None:
    """Vouch that the requester may write for this customer. With `save_as`, they become a contact in that role."""
    async with conn.transaction():
        ticket = await tickets.lock(conn, ticket_id)
        permissions.require("vouch", ticket, actor)
        if ticket.identity is None or ticket.customer_id != customer_id:
            raise Conflict("customer_changed", "The ticket is about another customer by now. Reload it.")
        identity = replace(ticket.identity, proof="verified", how=picked(customer_id, vouched=True).how)
        if save_as is not None:
            identity = replace(identity, role=await _save_contact(conn, ticket, customer_id, save_as, role))
        await conn.execute(
            "UPDATE messages SET vouched_by = %s WHERE ticket_id = %s AND kind = 'inbound'", (actor.id, ticket_id)
        )
        step = by(actor, "vouch", f"Vouched for the requester{' and saved them as a contact' if save_as else ''}.")
        await tickets.note(conn, ticket_id, step, identity=identity, picked_customer_id=customer_id)
        await audit.record(
            conn, actor.id, "identity.vouched", ticket_id, customer_id=customer_id, saved_as_contact=save_as is not None
        )


async def _requester_email(conn: Connection, ticket: Ticket) -> str | None:
    first = await fetch_one(
        conn,
        "SELECT requester_email FROM messages WHERE ticket_id = %s AND kind = 'inbound' ORDER BY id LIMIT 1",
        (ticket.id,),
    )
    email: str | None = first["requester_email"]
    return email


async def _save_contact(
    conn: Connection, ticket: Ticket, customer_id: str, name: str, role: ContactRole
) -> ContactRole | None:
    """Returns the role that they now have. An address that the account already lists keeps its own."""
    email = await _requester_email(conn, ticket)
    if not email:
        raise Conflict("no_requester", "The ticket came with no e-mail address, so there is no contact to save.")
    await contacts.add(conn, customer_id, name, email, role)
    return await role_of(conn, await read_customer(conn, customer_id), email)


async def remove_contact(conn: Connection, customer_id: str, email: str, actor: Actor) -> None:
    async with conn.transaction():
        if not await contacts.remove(conn, customer_id, email):
            raise NotFound("contact_not_found", "The account has no contact with that address.")
        await audit.record(conn, actor.id, "contact.removed", customer_id=customer_id)
