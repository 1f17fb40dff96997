"""A ticket as staff see it, and as an intake key does."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Literal
from uuid import UUID

from psycopg.rows import DictRow
from pydantic import Field

from countersign.approvals import concerns
from countersign.domain.flags import Flag, LayerReport
from countersign.domain.handover import Handover
from countersign.domain.identity import IdentityResult, Proof, Recipient
from countersign.domain.lifecycles import BUSY, ProposalState, TicketStatus
from countersign.domain.policy import ContactRole, Voice
from countersign.domain.remedies import Remedy
from countersign.domain.requests import Intent, RequestKind
from countersign.language.catalogue import catalogue_for
from countersign.language.replies import outcome, paragraphs
from countersign.language.voice import in_voice
from countersign.postgres.pools import Connection, fetch_all, fetch_optional
from countersign.records import proposals
from countersign.records.proposals import ProposalRecord
from countersign.records.tickets import no_such_ticket
from countersign.tickets.replies import GREETED_NAME, WAITING_DRAFT, first_name, recipient
from countersign.views.base import View
from countersign.views.terms import ActionTerms, each_action, remedy_terms

CLAIMED = "The identity is only claimed: nothing proves that the account holder wrote this."

PREVIEW = "left(m.body, 500)"

# `{text}` is the first message, whole or as a `PREVIEW`.
SELECT_TICKETS = f"""
    SELECT t.*, coalesce(m.subject, (SELECT subject FROM letters WHERE message_id = m.id)) AS subject,
           {{text}} AS text, m.set_aside, m.requester_email, m.requester_customer_id, m.verified,
           c.name AS customer_name, assignee.name AS assignee_name,
           to_jsonb(p) AS proposal, to_jsonb(signed) AS signed,
           (SELECT void_reason FROM ({proposals.LAST_VOIDED}) AS voided) AS voided,
           (SELECT body FROM messages WHERE ticket_id = t.id AND kind = 'reply' AND acknowledges
            ORDER BY id DESC LIMIT 1) AS acknowledgement,
           CASE WHEN p.state = 'open' THEN signed.person END AS first_approver,
           CASE WHEN p.voice <> '{{{{}}}}' THEN ({GREETED_NAME}) END AS greeted_name,
           sent.body AS sent_text, sent.recipient AS sent_to,
           draft.body AS draft, draft.acknowledges AS draft_acknowledges,
           (SELECT CASE WHEN state = 'approved' AND held_for IS NOT NULL THEN 'held'
                        WHEN state = 'unknown' AND NOT with_a_person THEN 'unconfirmed'
                        WHEN pending THEN 'pending' END
            FROM actions WHERE proposal_id = p.id ORDER BY 1 LIMIT 1) AS delay
    FROM {{tickets}} t
    JOIN LATERAL (SELECT * FROM messages WHERE ticket_id = t.id AND kind = 'inbound' ORDER BY id LIMIT 1) m ON true
    LEFT JOIN LATERAL (
        SELECT body, recipient FROM messages WHERE ticket_id = t.id AND kind = 'reply'
          AND (recipient = 'requester' OR t.picked_at IS NULL OR created_at > t.picked_at)
        ORDER BY id DESC LIMIT 1
    ) sent ON true
    LEFT JOIN LATERAL ({WAITING_DRAFT}) draft ON true
    LEFT JOIN proposals p ON p.id = t.proposal_id
    LEFT JOIN LATERAL (
        SELECT actions, reply, jsonb_build_object('id', person_id, 'name', name) AS person
        FROM approvals a JOIN people ON people.id = a.person_id
        WHERE proposal_id = p.id AND decision = 'approve' AND (final OR disabled_at IS NULL) ORDER BY a.id DESC LIMIT 1
    ) signed ON true
    LEFT JOIN customers c ON c.id = t.customer_id
    LEFT JOIN people assignee ON assignee.id = t.assignee_id
"""
_ONE_TICKET = SELECT_TICKETS.format(text="m.body", tickets="tickets") + "WHERE t.id = %s"


class RequesterView(View):
    email: str | None
    customer_id: str | None
    verified: bool


class IdentityView(View):
    result: IdentityResult
    proof: Proof
    customer_id: str | None
    candidates: list[str]
    role: ContactRole | None = Field(None, description="Of the writer's address. Null if the account does not list it.")
    how: str = Field(description="How it was established, in words.")


class ProposalView(ActionTerms):
    id: UUID
    actions: list[ActionTerms] = Field(description="In order. The terms beside this list are the first one's.")
    state: ProposalState
    customer_id: str | None
    proposed_amount: str | None = Field(description="`amount` before an approver lowered it.")
    proposed_actions: list[ActionTerms] = Field(description="`actions` before an approver lowered an amount.")
    summary: str
    reasons: list[str] = Field(description="The arithmetic, then the warnings.")
    warnings: list[str]
    left_open: list[str] = Field(description="What was asked and is left for a person, with whom the ticket then ends.")
    handover: Handover | None = Field(
        description="Help for the person who gets the agent's escalation, or what is `left_open`. Only staff see it."
    )
    guard: list[LayerReport] = Field(description="Each of the five layers' reasons. Empty on what staff wrote.")
    by_staff: bool
    override_reason: str | None
    created_at: datetime
    expires_at: datetime


class ReplyView(View):
    text: str
    to: Recipient
    sent: bool = Field(description="False for a draft.")


class Named(View):
    id: str
    name: str


class External(View):
    id: str
    url: str | None


class TicketView(View):
    id: UUID
    number: int
    status: TicketStatus
    subject: str | None
    text: str
    language: str = Field(description="The customer's, as an ISO 639-1 code. It is `en` until the agent has read them.")
    requester: RequesterView | None
    external: External | None = Field(description="The same ticket in a helpdesk, or in the caller's system.")
    intent: Intent | None
    request: RequestKind | None
    identity: IdentityView | None
    customer: Named | None
    flags: list[Flag]
    proposal: ProposalView | None
    first_approver: Named | None = Field(description="Who has approved a proposal that waits for a second person.")
    delay: Literal["held", "unconfirmed", "pending"] | None = Field(
        description="The proposal's action is `held`, was sent and is `unconfirmed`, or is a `pending` refund."
    )
    voided: str | None = Field(description="Why the last proposal or approval is void, until something is decided.")
    reply: ReplyView | None
    acknowledgement: str | None = Field(
        description="What an unverified requester was sent. It is the same whether or not their account exists."
    )
    engine: str | None
    cost_usd: str
    assignee: Named | None
    taken: bool = Field(description="A person has it in hand.")
    new_message: bool = Field(description="The customer has written again, and nobody has dealt with that yet.")
    shadow: bool = Field(description="It came in shadow mode, so nothing on it is sent or carried out.")
    set_aside: str | None = Field(description="Why the agent does not work it, if it never did.")
    created_at: datetime
    updated_at: datetime


class IntakeView(View):
    """All that an intake key sees."""

    id: UUID
    status: TicketStatus
    reply: ReplyView | None

    @classmethod
    def of(cls, ticket: TicketView) -> "IntakeView":
        reply = ticket.reply
        if not (reply and reply.sent and reply.to == "requester"):
            reply = (
                ReplyView(text=ticket.acknowledgement, to="requester", sent=True) if ticket.acknowledgement else None
            )
        return cls(id=ticket.id, status=ticket.status, reply=reply)


def proposal_view(record: ProposalRecord, signed: Remedy, live_warnings: Sequence[str] = ()) -> ProposalView:
    proposal = record.proposal
    warnings = [*proposal.warnings, *live_warnings]
    return ProposalView.model_validate(
        {
            **remedy_terms(signed),
            "actions": each_action(signed),
            "id": record.id,
            "state": record.state,
            "customer_id": proposal.customer_id,
            "proposed_amount": remedy_terms(record.remedy)["amount"],
            "proposed_actions": each_action(record.remedy),
            "summary": proposal.summary,
            "reasons": [*proposal.reasons, *warnings],
            "warnings": warnings,
            "left_open": proposal.left_open,
            "handover": proposal.handover,
            "guard": proposal.guard,
            "by_staff": record.author_id is not None,
            "override_reason": record.override_reason,
            "created_at": record.created_at,
            "expires_at": record.expires_at,
        }
    )


def _as_a_letter(text: str, row: DictRow, to: Recipient, proof: Proof) -> str:
    voice = Voice.model_validate(row["proposal"]["voice"])
    return in_voice(text, voice, row["reply_language"], first_name(row["greeted_name"], to, proof))


def _ticket_view(row: DictRow, warnings: tuple[str, ...]) -> TicketView:
    record = proposals.record_from(row["proposal"]) if row["proposal"] else None
    proof: Proof = row["identity"]["proof"] if row["identity"] else "claimed"
    reply = ReplyView(text=row["sent_text"], to=row["sent_to"], sent=True) if row["sent_text"] else None
    if row["draft"]:
        uses_account = row["customer_id"] is not None and not row["draft_acknowledges"]
        reply = ReplyView(text=row["draft"], to=recipient(uses_account=uses_account, proof=proof), sent=False)
    signed = record.as_signed(row["signed"]) if record else None
    if record and signed and row["status"] in ("awaiting_approval", "executing", "awaiting_task"):
        text = paragraphs(signed.reply, outcome(signed.remedy, datetime.now(UTC), catalogue_for(row["reply_language"])))
        uses_account = record.proposal.uses_account or record.remedy.mutates
        to = recipient(uses_account=uses_account, proof=proof)
        reply = ReplyView(text=_as_a_letter(text, row, to, proof), to=to, sent=False)
    if record and (handover := record.proposal.handover):
        to = recipient(uses_account=row["customer_id"] is not None, proof=proof)
        handover = replace(handover, draft=_as_a_letter(handover.draft, row, to, proof))
        record = replace(record, proposal=replace(record.proposal, handover=handover))
    if record and record.remedy.mutates and proof == "claimed":
        warnings += (CLAIMED,)
    requester = {"email": row["requester_email"], "customer_id": row["requester_customer_id"]}
    return TicketView.model_validate(
        row
        | {
            "language": row["reply_language"],
            "requester": requester | {"verified": row["verified"]} if any(requester.values()) else None,
            "external": {"id": row["external_id"], "url": row["external_url"]} if row["external_id"] else None,
            "customer": {"id": row["customer_id"], "name": row["customer_name"]} if row["customer_id"] else None,
            "assignee": {"id": row["assignee_id"], "name": row["assignee_name"]} if row["assignee_id"] else None,
            "proposal": proposal_view(record, signed.remedy, warnings) if record and signed else None,
            "reply": reply,
            "cost_usd": f"{row['cost_usd'].normalize():f}",
        }
    )


async def ticket_views(conn: Connection, rows: Sequence[DictRow]) -> list[TicketView]:
    """From rows of `SELECT_TICKETS`."""
    warnings = await concerns.read_warnings(
        conn, [row["proposal_id"] for row in rows if row["proposal"] and row["proposal"]["actions"]]
    )
    return [_ticket_view(row, warnings.get(row["proposal_id"], ())) for row in rows]


async def read_previews(conn: Connection, ticket_ids: Sequence[UUID]) -> list[TicketView]:
    query = SELECT_TICKETS.format(text=PREVIEW, tickets="tickets") + "WHERE t.id = ANY(%s) ORDER BY t.number"
    return await ticket_views(conn, await fetch_all(conn, query, (list(ticket_ids),)))


async def is_busy(conn: Connection, ticket_id: UUID, *, submitted_by: str | None = None) -> bool:
    """Far cheaper than reading the ticket, for those who wait on it."""
    row = await fetch_optional(conn, "SELECT status, submitted_by FROM tickets WHERE id = %s", (ticket_id,))
    return row is not None and row["status"] in BUSY and submitted_by in (None, row["submitted_by"])


async def read_ticket(conn: Connection, ticket_id: UUID, *, submitted_by: str | None = None) -> TicketView:
    """With `submitted_by`, another caller's ticket looks just like one that does not exist."""
    row = await fetch_optional(conn, _ONE_TICKET, (ticket_id,))
    if row is None or submitted_by not in (None, row["submitted_by"]):
        raise no_such_ticket()
    (ticket,) = await ticket_views(conn, [row])
    return ticket
