"""A conversation as a language model reads it: what is open, after as much of what went before as it may see."""

from psycopg.rows import DictRow

from countersign.agent.context import Investigation
from countersign.company.handbook import Handbook
from countersign.engines.interface import AttackDetector
from countersign.language.cleaning import own_words
from countersign.postgres.pools import fetch_all
from countersign.threads import off_the_loop
from countersign.tickets.dialogue import still_open, whole_text

_MOST_EARLIER_MESSAGES = 4
_MOST_EARLIER_CHARACTERS = 700  # Of each.

# What went to the account's holder was not this writer's to read.
_MESSAGES = """
    SELECT id, kind, subject, body, reopens, verified OR vouched_by IS NOT NULL AS verified FROM messages
    WHERE ticket_id = %s AND id <= %s AND (kind = 'inbound' OR (kind = 'reply' AND recipient = 'requester')) ORDER BY id
"""


async def transcript(run: Investigation) -> str:
    """Empty until the customer has written again."""
    talk, ticket_id = run.inbound.dialogue, run.inbound.ticket_id
    if talk is None or ticket_id is None:
        return ""
    async with run.investigator.pool.connection() as conn:
        messages = await fetch_all(conn, _MESSAGES, (ticket_id, talk.last_message_id))
    return await off_the_loop(_written_out, messages, run.handbook, run.investigator.attack_detector)


def _written_out(messages: list[DictRow], handbook: Handbook, detector: AttackDetector) -> str:
    inbound = [each for each in messages if each["kind"] == "inbound"]
    open_ids = {each["id"] for each in still_open(inbound)}
    hidden = {*handbook.policy.guard.sensitive_columns, *(handbook.source.sensitive_columns if handbook.source else ())}
    # A reply can repeat any column, and one to a verified writer is not for whoever has since taken their place.
    shows_replies = not hidden and len({each["verified"] for each in inbound}) == 1

    def may_be_shown(message: DictRow) -> bool:
        return shows_replies if message["kind"] == "reply" else "tickets.body" not in hidden

    earlier = [each for each in messages if each["id"] not in open_ids and may_be_shown(each)]
    turns = {each["id"]: f"[Customer, open]\n{_said(each, inbound)}" for each in inbound if each["id"] in open_ids}
    for each in earlier[-_MOST_EARLIER_MESSAGES:]:
        text = (each["body"] if each["kind"] == "reply" else _said(each, inbound))[:_MOST_EARLIER_CHARACTERS]
        # Only the open messages have passed this run's screen.
        suspects = detector.suspects_in(text) if each["kind"] == "inbound" else []
        if not (handbook.screen.check(text, "ticket") or any(map(detector.is_attack, suspects))):
            turns[each["id"]] = f"[{'Our reply' if each['kind'] == 'reply' else 'Customer, dealt with'}]\n{text}"
    return "\n\n".join(turns[place] for place in sorted(turns))


def _said(message: DictRow, inbound: list[DictRow]) -> str:
    """A follow-up's subject and quoted mail only repeat what went before."""
    return whole_text(message) if message is inbound[0] else own_words(message["body"]) or message["body"]
