"""Reads a comment: who wrote it, what it says, and how far its sender can be trusted."""

from collections.abc import Collection, Mapping
from datetime import datetime

from countersign.channels.helpdesk import own_words
from countersign.channels.helpdesk.protocol import Comment
from countersign.channels.zendesk.api import Object

_AUTOMATIC_MAIL = 4  # A flag.


def is_worth_reading(found: Object) -> bool:
    """Zendesk's own author is -1, and a trigger writes by the channel `rule`."""
    is_a_persons = found["author_id"] > 0 and found["via"]["channel"] != "rule"
    return (found["public"] is True and is_a_persons) or _marks_a_merge(found)


def _marks_a_merge(found: Object) -> bool:
    return (found["via"].get("source") or {}).get("rel") == "merge"


def comment_of(
    found: Object, requester_id: int, users: Mapping[int, Object], vouched_for: Collection[str], ours: Mapping[int, str]
) -> Comment:
    id, written_at, author = found["id"], datetime.fromisoformat(found["created_at"]), users.get(found["author_id"], {})
    is_the_requester = found["author_id"] == requester_id
    text, history = own_words.of_html(found.get("html_body") or "")
    if id in ours:
        return Comment(id, "us", text, written_at, our_id=ours[id])
    if _marks_a_merge(found):
        return Comment(id, "merge", "", written_at)
    if author.get("role", "end-user" if is_the_requester else "agent") != "end-user":
        return Comment(id, "agent", text, written_at)
    return Comment(
        id,
        "customer",
        text,
        written_at,
        address=author.get("email"),
        verified=is_the_requester and _is_proven(found, author, vouched_for),
        automatic=_AUTOMATIC_MAIL in _flags(found),
        has_files=bool(found.get("attachments")),
        has_history=bool(history),
    )


def _flags(found: Object) -> list[int]:
    return (found.get("metadata") or {}).get("flags") or []


def _is_proven(found: Object, author: Object, vouched_for: Collection[str]) -> bool:
    """A user's own `verified` says nothing of one message. Any flag is a doubt, also one that is not documented."""
    address, via = (author.get("email") or "").lower(), found["via"]
    # A user can have several addresses, and an agent can add one.
    sent_from = ((via.get("source") or {}).get("from") or {}).get("address") or address
    is_doubted = _flags(found) or (found.get("metadata") or {}).get("trusted") is False or author.get("suspended")
    return bool(address) and via["channel"] in vouched_for and sent_from.lower() == address and not is_doubted
