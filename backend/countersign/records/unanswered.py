"""The questions that no article answered. `gaps/` groups them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal
from uuid import UUID

from countersign.domain.plain_data import from_plain
from countersign.language.catalogue import DEFAULT_LANGUAGE
from countersign.postgres.pools import Connection, fetch_all

LONGEST = 2000
# As many of a gap's newest questions are shown, and have an article tried on them.
SAMPLE = 20


@dataclass(frozen=True)
class Unanswered:
    kind: Literal["question", "fault"]
    language: str
    words: str
    in_english: str  # As a model put it. Empty from the built-in engine.

    @property
    def text(self) -> str:
        """What it is grouped and searched by."""
        return self.in_english or self.words

    @property
    def language_of_text(self) -> str:
        return DEFAULT_LANGUAGE if self.in_english else self.language


async def insert(conn: Connection, ticket_id: UUID, questions: Sequence[Unanswered], policy_version: int) -> None:
    for each in questions:
        await conn.execute(
            """INSERT INTO unanswered (ticket_id, kind, language, words, in_english, policy_version)
               VALUES (%s, %s, %s, %s, %s, %s)""",
            (ticket_id, each.kind, each.language, each.words[:LONGEST], each.in_english, policy_version),
        )


async def sample_of(
    conn: Connection, gap_id: int, *, before_version: int | None = None, or_answered_by: Collection[str] = ()
) -> dict[int, Unanswered]:
    """The newest that are open, by id."""
    rows = await fetch_all(
        conn,
        """SELECT * FROM unanswered
           WHERE gap_id = %s AND coalesce(policy_version < %s, true)
             AND (is_open OR answered_by = ANY(%s) AND NOT dismissed)
           ORDER BY id DESC LIMIT %s""",
        (gap_id, before_version, list(or_answered_by), SAMPLE),
    )
    return {row["id"]: from_plain(Unanswered, row) for row in rows}


async def dismiss(conn: Connection, gap_id: int) -> int:
    """Returns how many questions it took off the list."""
    return (
        await conn.execute("UPDATE unanswered SET dismissed = true WHERE gap_id = %s AND is_open", (gap_id,))
    ).rowcount
