"""The hand-over for an escalation that a person proposes. No engine runs, so it rests on what the last run found."""

from dataclasses import replace

from countersign.company.accounts import run_on_ledger
from countersign.company.docs.passages import Passage, articles_among
from countersign.domain.handover import Handover
from countersign.domain.handover.preparing import handover_for
from countersign.domain.handover.situation import Ask, Situation
from countersign.domain.invariants import Case, Proposal
from countersign.domain.plain_data import from_plain
from countersign.domain.policy import Policy
from countersign.domain.requests import NotUnderstood, Request, RequestKind
from countersign.language.quoting import asking_words
from countersign.postgres.pools import Connection, fetch_all, fetch_optional
from countersign.records import proposals
from countersign.records.tickets import Ticket
from countersign.threads import off_the_loop
from countersign.tickets.dialogue import still_open, whole_text

_MESSAGES = "SELECT id, subject, body, reopens FROM messages WHERE ticket_id = %s AND kind = 'inbound' ORDER BY id"
_AGENTS_LAST = """
    SELECT p.*, r.topic, r.passages FROM proposals p JOIN runs r ON r.id = p.run_id
    WHERE p.ticket_id = %s AND p.customer_id = %s AND p.last_message_id = %s ORDER BY p.created_at DESC LIMIT 1
"""


async def handover_by_staff(
    conn: Connection, ticket: Ticket, escalation: Proposal, case: Case, policy: Policy
) -> Handover | None:
    said = still_open(await fetch_all(conn, _MESSAGES, (ticket.id,)))
    if not said or ticket.identity is None:
        return None
    # Only what the agent made of this very conversation and customer still holds.
    row = await fetch_optional(conn, _AGENTS_LAST, (ticket.id, ticket.customer_id, said[-1]["id"]))
    earlier = proposals.record_from(row).proposal if row else None
    if earlier and earlier.remedy.hands_over and earlier.handover:
        return earlier.handover

    kind: RequestKind = row["topic"] if row and row["topic"] else "unclear"
    quote = await off_the_loop(asking_words, whole_text(said[0]))
    # A run keeps no terms, and the draft must not ask for one that the customer has given.
    request = Request(kind, "general", quote, not_understood=(NotUnderstood("other"),))
    situation = Situation(
        escalation,
        case,
        policy,
        ticket.identity,
        (Ask(request, quote, is_sure=True),),
        found=articles_among(from_plain(Passage, each) for each in (row["passages"] if row else ())),
        latest=await off_the_loop(asking_words, whole_text(said[-1])) if len(said) > 1 else None,
    )
    words = ticket.words
    handover = await run_on_ledger(case.facts, handover_for, situation, lambda each: words.say(each.key, **each.values))
    return replace(handover, cause="unrecorded")
