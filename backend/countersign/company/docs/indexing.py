"""Keeps an index of the docs for each handbook in use. Their vectors are made once, and stored."""

import asyncio
import logging
import random
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import accumulate

from countersign.company.docs import embeddings
from countersign.company.docs.corpus import Corpus
from countersign.company.docs.retrieval import DocIndex, texts_to_embed
from countersign.company.handbook import Handbook
from countersign.integrations.embedder import Embedder, Vector
from countersign.postgres.pools import Pool

logger = logging.getLogger(__name__)

# The version in force, the one before it, and a change that is being replayed.
INDEXES_KEPT = 3
# This much takes about a second. It covers an edit or a small company, so it is done before the index is first used.
_MAX_TOKENS_BEFORE_FIRST_USE = 8000
_TEXTS_PER_BATCH = 32


@dataclass
class _Progress:
    corpus: Corpus
    texts: dict[bytes, str]
    index: DocIndex
    vectors: dict[bytes, Vector] = field(default_factory=dict)  # Only until the index has them all.
    missing: list[bytes] = field(default_factory=list)
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    is_swept: bool = False


class Indexes:
    def __init__(self, pool: Pool, embedder: Embedder) -> None:
        self._pool = pool
        self._embedder = embedder
        self._by_digest: dict[str, asyncio.Task[_Progress]] = {}  # The one that was used last is at the end.

    async def so_far(self, handbook: Handbook) -> DocIndex:
        """For a live ticket. While many vectors are missing, the index is not `is_complete`."""
        return (await self._progress(handbook)).index

    async def complete(self, handbook: Handbook) -> DocIndex:
        """For a run that must be repeatable. It waits for every vector."""
        progress = await self._progress(handbook)
        while not progress.index.is_complete:
            await self._embed_a_batch(progress)
        return progress.index

    async def advance(self, in_force: Handbook) -> bool:
        """One step of the background work. Returns whether there is more to do."""
        progress = await self._progress(in_force)
        if not progress.index.is_complete:
            await self._embed_a_batch(progress)
            return True
        if not progress.is_swept:
            async with self._pool.connection() as conn:
                await embeddings.delete_unused(conn, progress.texts)
            progress.is_swept = True
        return False

    async def _progress(self, handbook: Handbook) -> _Progress:
        task = self._by_digest.pop(handbook.digest, None)
        if task is None or (task.done() and (task.cancelled() or task.exception())):
            task = asyncio.create_task(self._begin(handbook))
        self._by_digest[handbook.digest] = task
        if len(self._by_digest) > INDEXES_KEPT:
            del self._by_digest[next(iter(self._by_digest))]
        return await asyncio.shield(task)

    async def _begin(self, handbook: Handbook) -> _Progress:
        progress = await asyncio.to_thread(self._without_vectors, handbook)
        async with self._pool.connection() as conn:
            progress.vectors = await embeddings.read(conn, progress.texts)
        missing = {digest: text for digest, text in progress.texts.items() if digest not in progress.vectors}
        if await asyncio.to_thread(self._are_few, missing):
            progress.vectors |= await self._make(missing, on_one_core=False)
            await self._finish(progress)
        else:
            # Each worker has an order of its own, so that they share the work.
            progress.missing = random.sample(list(missing), len(missing))
            logger.info("Indexing %d new parts of the docs. Until then, questions go to a person.", len(missing))
        return progress

    def _without_vectors(self, handbook: Handbook) -> _Progress:
        handbook.screen.compile()
        corpus = Corpus(handbook.docs)
        return _Progress(corpus, texts_to_embed(corpus), DocIndex(corpus, self._embedder, None))

    def _are_few(self, texts: Mapping[bytes, str]) -> bool:
        totals = accumulate(map(self._embedder.count_tokens, texts.values()))
        return all(total <= _MAX_TOKENS_BEFORE_FIRST_USE for total in totals)

    async def _embed_a_batch(self, progress: _Progress) -> None:
        async with progress.turn:
            if batch := progress.missing[-_TEXTS_PER_BATCH:]:
                async with self._pool.connection() as conn:
                    progress.vectors |= await embeddings.read(conn, batch)
                texts = {digest: progress.texts[digest] for digest in batch if digest not in progress.vectors}
                progress.vectors |= await self._make(texts, on_one_core=True)
                del progress.missing[-_TEXTS_PER_BATCH:]
            elif not progress.index.is_complete:
                await self._finish(progress)
                logger.info("The docs are indexed.")

    async def _make(self, texts: Mapping[bytes, str], *, on_one_core: bool) -> dict[bytes, Vector]:
        if not texts:
            return {}
        vectors = await asyncio.to_thread(self._embedder.embed, list(texts.values()), on_one_core=on_one_core)
        made = dict(zip(texts, vectors, strict=True))
        async with self._pool.connection() as conn:
            await embeddings.store(conn, made)
        return made

    async def _finish(self, progress: _Progress) -> None:
        progress.index = await asyncio.to_thread(DocIndex, progress.corpus, self._embedder, progress.vectors)
        progress.vectors = {}
