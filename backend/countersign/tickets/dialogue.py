"""What a run reads of a ticket that has more than one message.

What the customer wrote before the ticket was last finished has been dealt with. It still says who they are, but no
engine reads it, so that nothing is asked for twice.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from psycopg.rows import DictRow

from countersign.company.directory.lookup import IdentityClaim
from countersign.domain.actions import Action
from countersign.language.cleaning import own_words
from countersign.language.follow_ups import gist_of, without_opening_also
from countersign.postgres.pools import Connection, fetch_all
from countersign.records import proposals


@dataclass(frozen=True)
class Dialogue:
    said: tuple[str, ...]  # The messages that are still open, as they came.
    parts: tuple[str, ...]  # What they ask, for each that asks anything.
    claims: tuple[IdentityClaim, ...]  # Every message, as it bears on whose account is meant.
    names: frozenset[str]  # Words that were left out of `parts` because they look like names.
    gives_an_account: bool
    thanks: bool
    nudges: bool
    takes_back: bool
    reopened_at: datetime | None
    last_message_id: int

    @property
    def text(self) -> str:
        """What an engine reads. A signature or a quoted mail in one part must not hide the next."""
        if len(self.parts) > 1:
            return "\n\n".join(map(own_words, self.parts))
        return without_opening_also(self.parts[0]) if self.parts else self.said[-1]


def whole_text(message: DictRow) -> str:
    return "\n\n".join(filter(None, [message["subject"], message["body"]]))


def still_open(messages: Sequence[DictRow]) -> Sequence[DictRow]:
    return messages[max((place for place, each in enumerate(messages) if each["reopens"]), default=0) :]


def dialogue_of(messages: Sequence[DictRow]) -> Dialogue:
    """From two or more inbound messages, oldest first."""
    first, current = whole_text(messages[0]), still_open(messages)
    reopened = current[0]["reopens"]
    parts, gists, claims = [] if reopened else [first], [], [IdentityClaim(first)]
    was_asked = False
    for message in messages[1:]:
        was_asked = message["was_asked"] or (was_asked and not message["reopens"])
        is_open = message["id"] >= current[0]["id"]
        gist = gist_of(message["body"], was_asked=was_asked, was_finished=reopened and not parts)
        claims += [IdentityClaim(gist.asks, corrects=was_asked), IdentityClaim(gist.identifies, corrects=True)]
        if is_open:
            gists.append(gist)
            parts += filter(None, [gist.asks])
    return Dialogue(
        said=tuple(map(whole_text, current)),
        parts=tuple(parts),
        claims=tuple(each for each in claims if each.text),
        names=frozenset(name for gist in gists for name in gist.names),
        gives_an_account=any(gist.gives_an_account for gist in gists),
        thanks=any(gist.thanks for gist in gists),
        nudges=any(gist.nudges for gist in gists),
        takes_back=any(gist.takes_back for gist in gists),
        reopened_at=current[0]["created_at"] if reopened else None,
        last_message_id=messages[-1]["id"],
    )


@dataclass(frozen=True)
class Past:
    """What had come of the ticket by the time that it was reopened."""

    decided: tuple[Action, ...]  # The actions that a person approved or denied.
    replies: frozenset[str]
    answered_since: bool  # A reply went out after the last message came, so the two crossed.


async def past_of(conn: Connection, ticket_id: UUID, talk: Dialogue) -> Past:
    decided = await fetch_all(
        conn,
        """SELECT * FROM proposals WHERE ticket_id = %s AND state IN ('approved', 'denied') AND created_at < %s
           AND actions <> '[]'""",
        (ticket_id, talk.reopened_at),
    )
    sent = await fetch_all(conn, "SELECT id, body FROM messages WHERE ticket_id = %s AND kind = 'reply'", (ticket_id,))
    return Past(
        decided=tuple(action for row in decided for action in proposals.record_from(row).remedy.actions),
        replies=frozenset(row["body"] for row in sent if row["id"] < talk.last_message_id),
        answered_since=any(row["id"] > talk.last_message_id for row in sent),
    )
