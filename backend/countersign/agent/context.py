"""What the nodes are given. It is not checkpointed, so every call passes it, resumes included."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Self, TypeVar

from countersign.agent.trace import Trace
from countersign.channels.helpdesk.protocol import Helpdesk
from countersign.company.docs.indexing import Indexes
from countersign.company.docs.retrieval import DocIndex
from countersign.company.handbook import Handbook
from countersign.company.lessons.nearness import Nearness
from countersign.company.scoped_query import ScopedQueries
from countersign.company.sources.refresher import Refresher
from countersign.domain.requests import Reading
from countersign.engines.interface import Answer, AttackDetector, Engine, LocalEngine
from countersign.execution.executors import Executors
from countersign.integrations.embedder import MAX_TOKENS, Embedder
from countersign.integrations.prompt_guard import PromptGuard
from countersign.postgres.pools import Pool
from countersign.threads import SHORT_TEXT, off_the_loop_if, one_at_a_time_if
from countersign.tickets.runs import Inbound

T = TypeVar("T")

# Fewer than the pool has connections, since each may hold one while it waits for their shared thread.
_LONG_TICKETS_AT_ONCE = 4


@dataclass(frozen=True)
class Investigator:
    """All that the steps before the gate can reach. None of it can approve or move money."""

    pool: Pool
    queries: ScopedQueries
    engine: Engine
    builtin: LocalEngine  # Reads the blocked tickets, which must reach no model.
    embedder: Embedder
    indexes: Indexes
    nearness: Nearness
    attack_detector: AttackDetector
    classifier: PromptGuard | None = None
    long_ticket_slots: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(_LONG_TICKETS_AT_ONCE))


@dataclass(frozen=True)
class Investigation:
    investigator: Investigator
    inbound: Inbound
    handbook: Handbook
    trace: Trace
    before_action: int | None = None  # A replay reads the ledger as it was before the action at this position.
    as_of: datetime | None = None  # A backtest sees nothing that is dated later.
    reading: asyncio.Task[Answer[Reading]] | None = None

    async def index(self) -> DocIndex:
        """The index of the docs. The handbook's rules are compiled by the time that it returns."""
        indexes = self.investigator.indexes
        return await (indexes.so_far if self.inbound.is_live else indexes.complete)(self.handbook)

    async def run_on_text(self, work: Callable[..., T], *arguments: object) -> T:
        """Do work that grows with the ticket's length, off the event loop if the ticket is long."""
        return await off_the_loop_if(len(self.inbound.text) > SHORT_TEXT, work, *arguments)

    @contextlib.asynccontextmanager
    async def queued_if_long(self) -> AsyncIterator[None]:
        """A long ticket waits for other long ones, and holds up no ordinary one."""
        is_long = self._is_long()
        async with self.investigator.long_ticket_slots if is_long else contextlib.nullcontext():
            with one_at_a_time_if(is_long):
                yield

    def _is_long(self) -> bool:
        talk = self.inbound.dialogue
        text = "\n".join((*talk.said, *(each.text for each in talk.claims))) if talk else self.inbound.text
        return len(text) > SHORT_TEXT or self.investigator.embedder.count_tokens(text) >= MAX_TOKENS

    @contextlib.asynccontextmanager
    async def with_triage_started(self) -> AsyncIterator[Self]:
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
    helpdesks: Sequence[Helpdesk] = ()
