"""Closes the gaps that newly accepted articles answer, and opens again those whose article has gone or changed."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass

import numpy as np

from countersign.agent.context import Investigator
from countersign.company.docs import embeddings
from countersign.company.docs.articles import Doc
from countersign.company.docs.corpus import Corpus
from countersign.company.docs.retrieval import DocIndex
from countersign.company.handbook import in_force, stored_files
from countersign.gaps.answering import try_articles
from countersign.gaps.grouping import vector_from
from countersign.postgres.pools import Connection, fetch_all, fetch_one
from countersign.records import unanswered

# A gap that is less like every part of an article than this is not worth trying it on.
_LEAST_LIKENESS = 0.3
_GAPS_PER_READ = 500


@dataclass(frozen=True)
class _Change:
    version: int
    index: DocIndex
    new: set[str]  # Public articles that were added or changed.
    outdated: set[str]  # Those that had answered a question, and have changed or gone.


async def try_new_articles(conn: Connection, investigator: Investigator) -> None:
    checked = (await fetch_one(conn, "SELECT version FROM gaps_checked"))["version"]
    current = await in_force(conn)
    if checked is None or checked >= current.version:
        return
    handbook, earlier = current.handbook, await stored_files(conn, checked)
    public = [doc for doc in handbook.docs if doc.public]
    new = [doc for doc in public if earlier.get(doc.source) != handbook.files[doc.source]]
    sources = {doc.source for doc in new}
    outdated = await fetch_all(
        conn,
        "SELECT DISTINCT gap_id, answered_by FROM unanswered WHERE answered_by IS NOT NULL AND answered_by <> ALL(%s)",
        ([doc.source for doc in public if doc.source not in sources],),
    )
    if new or outdated:
        index = await investigator.indexes.complete(handbook)
        gap_ids = {row["gap_id"] for row in outdated} | {gap_id async for gap_id in _gaps_near(conn, new)}
        change = _Change(current.version, index, sources, {row["answered_by"] for row in outdated})
        for gap_id in gap_ids:
            await _try_on(conn, gap_id, change, investigator)
    await conn.execute("UPDATE gaps_checked SET version = %s", (current.version,))


async def _gaps_near(conn: Connection, docs: Sequence[Doc]) -> AsyncIterator[int]:
    """The index has stored the vectors of these docs."""
    corpus = await asyncio.to_thread(Corpus, docs)
    parts = np.array([*(await embeddings.read(conn, {digest for texts in corpus.texts for digest in texts})).values()])
    query = "SELECT id, vector FROM gaps WHERE id > %s AND vector IS NOT NULL ORDER BY id LIMIT %s"
    after = 0
    while len(parts) and (rows := await fetch_all(conn, query, (after, _GAPS_PER_READ))):
        gaps = np.array([vector_from(row["vector"]) for row in rows])
        likeness = (await asyncio.to_thread(np.einsum, "ik,jk->ij", gaps, parts)).max(axis=1)
        for at in np.flatnonzero(likeness >= _LEAST_LIKENESS):
            yield rows[at]["id"]
        after = rows[-1]["id"]


async def _try_on(conn: Connection, gap_id: int, change: _Change, investigator: Investigator) -> None:
    """A question that was asked under this very version has had its chance with these articles."""
    questions = await unanswered.sample_of(conn, gap_id, before_version=change.version, or_answered_by=change.outdated)
    tried = await try_articles(change.new, questions, change.index, investigator.builtin)
    async with conn.transaction():
        reopen = "UPDATE unanswered SET answered_by = NULL WHERE gap_id = %s AND answered_by = ANY(%s)"
        await conn.execute(reopen, (gap_id, list(change.outdated)))
        for question_id, passage in tried.answers.items():
            await conn.execute("UPDATE unanswered SET answered_by = %s WHERE id = %s", (passage.source, question_id))
        if tried.answers_the_gap:
            used = [passage.source for passage in tried.answers.values()]
            await conn.execute(
                """UPDATE unanswered SET answered_by = %s
                   WHERE gap_id = %s AND is_open AND policy_version < %s AND id <> ALL(%s)""",
                (max(used, key=used.count), gap_id, change.version, tried.left_open),
            )
