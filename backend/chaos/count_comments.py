"""Compares each conversation in the helpdesk with its ticket."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from countersign.postgres.pools import Connection, fetch_all
from standins.chatwoot import Chatwoot
from standins.chatwoot.store import INCOMING, Conversation

_RECORDS = """
    SELECT external_id, cardinality(notes_posted) AS notes,
           ARRAY(SELECT body FROM messages WHERE ticket_id = l.ticket_id AND kind = 'inbound' ORDER BY id) AS taken_in,
           ARRAY(SELECT body FROM messages WHERE ticket_id = l.ticket_id AND kind = 'reply' ORDER BY id) AS replies
    FROM helpdesk_tickets l
"""


@dataclass(frozen=True)
class Records:
    """What Countersign holds about one conversation."""

    notes: int = 0
    taken_in: Sequence[str] = ()
    replies: Sequence[str] = ()


async def read_records(conn: Connection) -> dict[int, Records]:
    return {int(row.pop("external_id")): Records(**row) for row in await fetch_all(conn, _RECORDS)}


def breaches(helpdesk: Chatwoot, records: Mapping[int, Records]) -> dict[str, list[str]]:
    checks = {
        "Every customer's comment in the helpdesk was taken in once, and no other comment was.": _taken_in,
        "Every conversation there has its note, and none twice.": _notes,
        "Every reply there was posted once, and its conversation was then resolved.": _replies,
    }
    return {
        promise: [
            f"Conversation {id}: {breach}"
            for id, conversation in helpdesk.conversations.items()
            if (breach := check(helpdesk, conversation, records.get(id, Records())))
        ]
        for promise, check in checks.items()
    }


def summary(helpdesk: Chatwoot) -> str:
    every = helpdesk.conversations.values()
    notes, replies = (sum(len(helpdesk.written_by_us(each, public=how)) for each in every) for how in (False, True))
    return f"{len(every)} conversations in the helpdesk got {notes} notes and {replies} replies."


def _taken_in(helpdesk: Chatwoot, conversation: Conversation, records: Records) -> str | None:
    written = [each["content"] for each in conversation.messages if each["message_type"] == INCOMING]
    return None if written == list(records.taken_in) else f"{written} was written, and {records.taken_in} taken in"


def _notes(helpdesk: Chatwoot, conversation: Conversation, records: Records) -> str | None:
    notes = helpdesk.written_by_us(conversation, public=False)
    is_right = 0 < records.notes == len(notes) == len(set(notes))
    return None if is_right else f"{records.notes} were recorded, and {notes} arrived"


def _replies(helpdesk: Chatwoot, conversation: Conversation, records: Records) -> str | None:
    arrived = helpdesk.written_by_us(conversation, public=True)
    if not arrived or [text.split() for text in arrived] != [text.split() for text in records.replies]:
        return f"{records.replies} was written, and {arrived} arrived"
    return None if conversation.status == "resolved" else f"it is {conversation.status}"
