"""The private note that tells their agents where our ticket stands."""

from collections.abc import Iterable
from dataclasses import dataclass
from uuid import UUID, uuid5

from countersign.domain.handover import Handover
from countersign.domain.handover.asked import IN_SHORT
from countersign.domain.lifecycles import WITH_THE_AGENT
from countersign.postgres.pools import Connection, fetch_one, fetch_optional
from countersign.records import actions, proposals
from countersign.records.proposals import ProposalRecord
from countersign.records.tickets import Ticket

# Zendesk cuts a comment at 64 KB, and the link comes last. Escaping can make a character six bytes.
_LONGEST_NOTE, _LONGEST_LINE = 10_000, 2000


@dataclass(frozen=True)
class Note:
    id: UUID  # The same for as long as it says the same about the same message.
    text: str
    for_people: bool
    handover: Handover | None = None


async def note_for(conn: Connection, ticket: Ticket) -> Note | None:
    """None if there is nothing to tell."""
    if ticket.status in WITH_THE_AGENT or ticket.status == "closed":
        return None
    said = await fetch_one(
        conn,
        """SELECT max(id) FILTER (WHERE kind = 'inbound') AS asked, bool_or(sent_elsewhere) AS colleague_answers,
                  (SELECT data ->> 'message' FROM events WHERE ticket_id = %(id)s AND data ->> 'step' <> 'draft'
                   ORDER BY id DESC LIMIT 1) AS last_step
           FROM messages WHERE ticket_id = %(id)s""",
        {"id": ticket.id},
    )
    record = await proposals.read(conn, ticket.proposal_id) if ticket.proposal_id else None
    handover, for_people = None, False
    # The customer has written since the proposal, and the agent did not take that up.
    is_outdated = record is None or (ticket.status == "escalated" and record.last_message_id != said["asked"])
    people_have_it = said["colleague_answers"] or ticket.taken or (record and record.proposal.handover)
    if ticket.status == "needs_attention":
        about, for_people = f"attention {ticket.proposal_id}", True
        lines = [*await _what_was_done(conn, ticket), f"It needs a person. {said['last_step']}"]
        ending = "See what is wrong:"
    elif record and not is_outdated and record.state in ("open", "answered", "approved", "denied"):
        about, handover = f"{record.last_message_id} {record.remedy}", record.proposal.handover
        lines, for_people = _proposed(record, ticket), handover is not None
        ending = "Approve or change it:" if record.state == "open" else "See what was decided:"
    elif ticket.status == "needs_identity":
        about, lines = f"{said['asked']} identity", ["It is not clear which account this is about."]
        ending = "Pick the customer:"
    elif ticket.status == "escalated" and is_outdated and not people_have_it:
        about, for_people = "people", True
        lines, ending = [f"It is left to a person. {said['last_step']}"], "Open it:"
    else:
        return None
    heading = ["Countersign", await _customer(conn, ticket), *_listed("Flags", (flag.message for flag in ticket.flags))]
    text = "\n".join(_cut(line, _LONGEST_LINE) for line in (*heading, *lines))
    return Note(uuid5(ticket.id, about), f"{_cut(text, _LONGEST_NOTE)}\n\n{ending}", for_people, handover)


async def _customer(conn: Connection, ticket: Ticket) -> str:
    row = await fetch_optional(conn, "SELECT * FROM customers WHERE id = %s", (ticket.customer_id,))
    if row is None or ticket.identity is None:
        return "Customer: not identified."
    who = ", ".join(filter(None, (row["name"], row["company"], row["id"], row["plan"], row["status"])))
    proof = "Verified" if ticket.proof == "verified" else "Not verified"
    return f"Customer: {who}. {proof}. {ticket.identity.how}"


async def _what_was_done(conn: Connection, ticket: Ticket) -> list[str]:
    approved = await actions.of_proposal(conn, ticket.proposal_id)
    return _listed("Actions", (f"{each.action}: {each.state}" for each in approved))


def _proposed(record: ProposalRecord, ticket: Ticket) -> list[str]:
    proposal, handover = record.proposal, record.proposal.handover
    asked = handover.request if handover and record.remedy.hands_over else IN_SHORT.get(ticket.request or "")
    lines = [
        f"Asked: {asked or proposal.summary}",
        *_listed("Facts", dict.fromkeys((*proposal.reasons, *(handover.facts if handover else ())))),
        *_listed("Warnings", proposal.warnings),
        *_listed("Left for a person", proposal.left_open),
        "",
        f"Proposal: {record.remedy}.",
    ]
    if handover is None:
        return lines if record.remedy.mutates else [*lines, record.reply]
    return [
        *lines,
        f"Team: {handover.team}. Priority: {handover.priority}.",
        f"Next step: {handover.next_step}",
        *_listed("Articles", (f"{each.title}: {each.url or each.source}" for each in handover.articles)),
        *(["", "Draft, not sent:", handover.draft] if handover.draft else []),
    ]


def _listed(heading: str, items: Iterable[str]) -> list[str]:
    # On one line each, so that a customer's words cannot pose as a line of ours.
    lines = [f"• {' '.join(item.split())}" for item in items]
    return ["", f"{heading}:", *lines] if lines else []


def _cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[:longest]}…"
