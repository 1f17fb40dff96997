"""What the nodes are given. It is not checkpointed, so every call passes it, resumes included."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from dataclasses import dataclass, field, replace
from typing import Self

from countersign.agent.trace import Trace
from countersign.company.freshness import Refresher
from countersign.company.handbook import Handbook
from countersign.company.retrieval import DocIndex
from countersign.company.scoped_query import ScopedQueries
from countersign.desk.executors import Executors
from countersign.desk.runs import Inbound
from countersign.domain.requests import Request
from countersign.engines.interface import Answer, Engine
from countersign.integrations.embedder import Embedder
from countersign.integrations.prompt_guard import PromptGuard
from countersign.postgres.pools import Pool


@dataclass(frozen=True)
class Investigator:
    """All that the steps before the gate can reach. None of it can approve or move money."""

    pool: Pool
    queries: ScopedQueries
    engine: Engine
    builtin: Engine  # Reads the blocked tickets, which must reach no model.
    embedder: Embedder
    classifier: PromptGuard | None = None
    _indexes: dict[str, asyncio.Future[DocIndex]] = field(default_factory=dict)

    def prepare_for(self, handbook: Handbook) -> asyncio.Future[DocIndex]:
        """Compiles the handbook's rules and indexes its docs, once and in a thread. Await it for the index."""

        def prepare() -> DocIndex:
            handbook.screen.compile()
            return DocIndex(handbook.docs, self.embedder)

        known = self._indexes.get(handbook.digest)
        if known is None or (known.done() and (known.cancelled() or known.exception())):
            known = self._indexes[handbook.digest] = asyncio.get_running_loop().run_in_executor(None, prepare)
        return asyncio.shield(known)


@dataclass(frozen=True)
class Investigation:
    investigator: Investigator
    inbound: Inbound
    handbook: Handbook
    trace: Trace
    before_action: int | None = None  # A replay reads the ledger as it was before the action at this position.
    reading: asyncio.Task[Answer[Request]] | None = None

    @contextlib.asynccontextmanager
    async def with_a_head_start(self) -> AsyncIterator[Self]:
        """The built-in engine reads blocked tickets too, so its thread need not wait for the screen."""
        if self.investigator.engine is not self.investigator.builtin:
            yield self
            return
        reading = asyncio.create_task(self.investigator.builtin.triage(self.inbound.text, self.handbook.policy))
        try:
            await asyncio.sleep(0)
            yield replace(self, reading=reading)
        finally:
            reading.cancel()


@dataclass(frozen=True)
class Conclusion:
    """All that the steps after the gate can reach. There is no engine here."""

    executor: Pool
    source: Refresher
    executors: Executors
