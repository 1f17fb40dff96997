"""Everything that an approver needs on one screen, with what this person may do."""

from datetime import UTC, datetime
from typing import Literal, get_args
from uuid import UUID

from pydantic import ConfigDict, Field

from countersign.approvals.signatures import signature_for
from countersign.channels.helpdesk.links import helpdesk_of
from countersign.channels.routes import copies_for
from countersign.company.accounts import read_customers
from countersign.company.docs.passages import Passage
from countersign.company.handbook import in_force
from countersign.domain.authority import Actor
from countersign.domain.identity import Recipient
from countersign.postgres.pools import Connection, fetch_all, fetch_optional
from countersign.records import proposals, tickets
from countersign.records.steps import Step, read_story
from countersign.tickets import permissions, voiding
from countersign.views.base import Permission, View
from countersign.views.customers import ROWS_OF_A_TICKET, CustomerSummary, CustomerView, customer_view
from countersign.views.history import HistoryItem, read_history
from countersign.views.other_tickets import LaterMessageView, OtherTicket, read_other_tickets, read_written_since
from countersign.views.preview import Preview, facts_of, preview_of
from countersign.views.tickets import TicketView, read_ticket


class MessageView(View):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str
    kind: Literal["inbound", "reply", "note", "attached", "draft"] = Field(
        description="`attached` came in and was only noted. `draft` is a reply that was not sent."
    )
    body: str
    author: str | None
    recipient: Recipient | None
    address: str | None = Field(description="The address that a reply was for, when it was written.")
    requester_email: str | None
    verified: bool
    sent_elsewhere: bool = Field(description="A colleague sent it from their own mail program.")
    set_aside: str | None = Field(description="Why the agent does not read it.")
    redacted: list[str] = Field(description="The kinds of secret that were removed from it.")
    created_at: datetime


class Evidence(View):
    ticket: TicketView
    messages: list[MessageView]
    written_since: list[LaterMessageView] = Field(
        description="What the customer's people have written since the request, while its action is not yet done."
    )
    other_tickets: list[OtherTicket] = Field(description="The customer's newest other tickets, and linked ones.")
    copies: list[str] = Field(description="Who would be in copy of a reply to the requester.")
    helpdesk: str | None = Field(description="The one that the ticket lives in, such as `zendesk`.")
    customer: CustomerView | None
    candidates: list[CustomerSummary]
    passages: list[Passage]
    steps: list[Step]
    history: list[HistoryItem] = Field(description="Every proposal, oldest first.")
    preview: Preview | None = Field(description="Set while a proposal waits.")
    permissions: dict[permissions.Verb, Permission]
    now: datetime = Field(description="The server's clock, for countdowns.")


async def read_evidence(conn: Connection, ticket_id: UUID, actor: Actor) -> Evidence:
    """A waiting proposal that the account no longer supports is voided first, so that nobody is shown it."""
    evidence, outdated = await _read(conn, ticket_id, actor)
    if outdated:
        await voiding.void_if_no_longer_valid(conn, outdated)
        evidence, _ = await _read(conn, ticket_id, actor)
    return evidence


async def _read(conn: Connection, ticket_id: UUID, actor: Actor) -> tuple[Evidence, UUID | None]:
    async with conn.transaction():
        # One snapshot, so that the parts of the screen agree with each other.
        await conn.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        ticket, handbook = await tickets.read(conn, ticket_id), (await in_force(conn)).handbook
        facts = await facts_of(conn, ticket, handbook)
        messages = await fetch_all(
            conn,
            """SELECT m.*, a.name AS author, nullif(d.address, '') AS address FROM messages m
               LEFT JOIN deliveries d ON d.message_id = m.id AND NOT d.is_copy
               LEFT JOIN actors a ON a.id = m.author_id AND m.kind <> 'inbound'
               WHERE m.ticket_id = %s ORDER BY m.id""",
            (ticket_id,),
        )
        run = await fetch_optional(
            conn,
            """SELECT passages FROM runs WHERE ticket_id = %s AND published_at IS NOT NULL
               ORDER BY revision DESC LIMIT 1""",
            (ticket_id,),
        )
        preview = outdated = None
        if ticket.status == "awaiting_approval" and ticket.proposal_id:
            record = await proposals.read(conn, ticket.proposal_id)
            outdated = record.id if voiding.why_no_longer_valid(record, facts) else None
            preview = await preview_of(
                conn, ticket, record, await signature_for(conn, ticket, record, actor, handbook, facts), facts
            )
        candidates = await read_customers(conn, ticket.identity.candidates[:20] if ticket.identity else ())
        history = await read_history(conn, ticket, actor, facts)
        about = [action.charge_id for item in history for action in item.proposal.actions]
        evidence = Evidence(
            ticket=await read_ticket(conn, ticket_id),
            messages=[MessageView(**row) for row in messages],
            written_since=await read_written_since(conn, ticket),
            other_tickets=await read_other_tickets(conn, ticket),
            copies=await copies_for(conn, ticket_id),
            helpdesk=await helpdesk_of(conn, ticket_id),
            customer=await customer_view(conn, facts, ROWS_OF_A_TICKET, about=about) if facts else None,
            candidates=[CustomerSummary.of(customer) for customer in candidates],
            passages=run["passages"] if run else [],
            steps=list((await read_story(conn, ticket_id)).steps.values()),
            history=history,
            preview=preview,
            permissions={
                verb: Permission.unless(permissions.refusal_of(verb, ticket, actor))
                for verb in get_args(permissions.Verb)
            },
            now=datetime.now(UTC),
        )
        return evidence, outdated
