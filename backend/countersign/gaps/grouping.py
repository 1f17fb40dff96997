"""Puts each unanswered question in the gap that is nearest in meaning, or in a new one."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from psycopg.rows import DictRow

from countersign.domain.plain_data import from_plain
from countersign.integrations.embedder import DIMENSIONS, Embedder, Vector
from countersign.language.catalogue import DEFAULT_LANGUAGE
from countersign.language.cleaning import own_words, sentences
from countersign.language.quoting import asking_words
from countersign.postgres.pools import Connection, fetch_all, fetch_one
from countersign.records.unanswered import Unanswered

_FLOATS = "<f2"
_LEAST_LIKENESS = 0.47
# The embedder knows only English. To it, any two texts in another language are somewhat alike.
_LEAST_LIKENESS_IN_OTHER_LANGUAGES = 0.62
# After this many questions a gap's meaning is fixed, so that it cannot drift to a neighbouring subject.
_MOST_SUMMED = 8
# A question is compared with this many gaps, those that were joined last. That bounds time and memory.
MOST_COMPARED = 10_000
_BATCH = 50


def vector_from(stored: bytes) -> Vector:
    return _unit(np.frombuffer(stored, _FLOATS).astype(np.float32))


async def group_new_questions(conn: Connection, embedder: Embedder, *, most_compared: int = MOST_COMPARED) -> None:
    await _make_missing_vectors(conn, embedder)
    recent = None
    while True:
        # The rows stay locked until their vectors are stored, so that an erasure finds both.
        async with conn.transaction():
            query = "SELECT * FROM unanswered WHERE gap_id IS NULL ORDER BY id LIMIT %s FOR NO KEY UPDATE"
            rows = await fetch_all(conn, query, (_BATCH,))
            if not rows:
                return
            recent = recent or await _RecentGaps.read(conn, most_compared)
            for row, question in zip(rows, await asyncio.to_thread(_read, rows, embedder), strict=True):
                gap_id = await recent.place(conn, question)
                update = "UPDATE unanswered SET gap_id = %s, quote = %s WHERE id = %s"
                await conn.execute(update, (gap_id, question.quote, row["id"]))
            oldest = min(row["policy_version"] for row in rows)
            await conn.execute("UPDATE gaps_checked SET version = least(version, %s)", (oldest,))


async def _make_missing_vectors(conn: Connection, embedder: Embedder) -> None:
    for gap in await fetch_all(conn, "SELECT id FROM gaps WHERE vector IS NULL"):
        async with conn.transaction():
            query = "SELECT * FROM unanswered WHERE gap_id = %s ORDER BY id LIMIT %s FOR NO KEY UPDATE"
            if rows := await fetch_all(conn, query, (gap["id"], _MOST_SUMMED)):
                total = np.sum([each.vector for each in await asyncio.to_thread(_read, rows, embedder)], axis=0)
                update = "UPDATE gaps SET vector = %b, summed = %s WHERE id = %s"
                await conn.execute(update, (_stored(total), len(rows), gap["id"]))
            else:
                await conn.execute("DELETE FROM gaps WHERE id = %s", (gap["id"],))


@dataclass(frozen=True)
class _Question:
    language: str
    vector: Vector
    quote: str


def _read(rows: Sequence[DictRow], embedder: Embedder) -> list[_Question]:
    questions = (from_plain(Unanswered, row) for row in rows)
    return [_Question(q.language_of_text, _meaning_of(q.text, embedder), asking_words(q.words)) for q in questions]


def _meaning_of(message: str, embedder: Embedder) -> Vector:
    """Small talk blurs the whole message, and its questions alone may lack their subject, so both count."""
    said = sentences(own_words(message))
    asking = " ".join(sentence for sentence in said if sentence.endswith("?"))
    texts = dict.fromkeys((" ".join(said), asking or " ".join(said)))
    return _unit(embedder.embed(list(texts), on_one_core=True).sum(axis=0))


class _RecentGaps:
    """A table with a fixed number of places. A new gap takes the place of the one that was joined longest ago."""

    def __init__(self, size: int) -> None:
        self._ids = np.zeros(size, dtype=np.int64)
        self._languages = np.zeros(size, dtype="U8")
        self._vectors = np.zeros((size, DIMENSIONS), dtype=np.float32)
        self._turns = np.zeros(size, dtype=np.int64)  # When each was last joined. Zero is a free place.

    @classmethod
    async def read(cls, conn: Connection, size: int) -> Self:
        recent = cls(size)
        query = "SELECT * FROM gaps WHERE vector IS NOT NULL ORDER BY joined_at DESC LIMIT %s"
        rows = await (await conn.execute(query, (size,), binary=True)).fetchall()
        await asyncio.to_thread(recent._fill, rows[::-1])
        return recent

    def _fill(self, rows: Sequence[DictRow]) -> None:
        for at, row in enumerate(rows):
            self._ids[at], self._languages[at], self._turns[at] = row["id"], row["language"], at + 1
            self._vectors[at] = vector_from(row["vector"])

    async def place(self, conn: Connection, question: _Question) -> int:
        """Returns the id of the gap that it joined or began."""
        at = self._nearest(question)
        if at is None:
            at = int(self._turns.argmin())
            insert = "INSERT INTO gaps (language, vector, summed) VALUES (%s, %b, 1) RETURNING id"
            self._ids[at] = (await fetch_one(conn, insert, (question.language, _stored(question.vector))))["id"]
            self._languages[at], self._vectors[at] = question.language, question.vector
        else:
            await self._join(conn, at, question)
        self._turns[at] = self._turns.max() + 1
        return int(self._ids[at])

    def _nearest(self, question: _Question) -> int | None:
        # Free places are at the end. Not `@`, which would start a thread on every core.
        used = np.count_nonzero(self._turns)
        likeness = np.einsum("ij,j->i", self._vectors[:used], question.vector)
        likeness *= self._languages[:used] == question.language
        least = _LEAST_LIKENESS if question.language == DEFAULT_LANGUAGE else _LEAST_LIKENESS_IN_OTHER_LANGUAGES
        return int(likeness.argmax()) if likeness.max(initial=0) >= least else None

    async def _join(self, conn: Connection, at: int, question: _Question) -> None:
        gap_id = int(self._ids[at])
        gap = await fetch_one(conn, "UPDATE gaps SET joined_at = now() WHERE id = %s RETURNING *", (gap_id,))
        if gap["vector"] and gap["summed"] < _MOST_SUMMED:
            total = np.frombuffer(gap["vector"], _FLOATS) + question.vector
            self._vectors[at] = _unit(total)
            update = "UPDATE gaps SET vector = %b, summed = summed + 1 WHERE id = %s"
            await conn.execute(update, (_stored(total), gap_id))


def _unit(vector: Vector) -> Vector:
    return vector / np.linalg.norm(vector)


def _stored(vector: Vector) -> bytes:
    return vector.astype(_FLOATS).tobytes()
