"""Remembers a model's `resolve` answers. It wraps the engine, so a hit meets the invariants and the guard as well."""

import dataclasses
import json
from collections.abc import Awaitable, Callable, Set

from pydantic import BaseModel, ValidationError

from countersign.company.accounts import run_on_ledger
from countersign.company.lessons.stored import Lesson
from countersign.company.scoped_query import Attempt
from countersign.domain.facts import Facts
from countersign.domain.invariants import Proposal
from countersign.domain.policy import Policy
from countersign.domain.remedies import RESOLVE
from countersign.domain.requests import Reading, Request
from countersign.engines.interface import Answer, Brief, Engine
from countersign.guard.secrets import redact
from countersign.guard.sql import ExtraTable
from countersign.integrations.answer_store import AnswerStore, ProcessStore, key_of
from countersign.integrations.shared_redis import digest
from countersign.postgres.pools import Pool, fetch_one


class _CachedAnswer(BaseModel):
    key: str  # So that a value that is found under another key is not used.
    model: str
    proposal: Proposal


async def last_erasure(pool: Pool) -> int:
    """A number that grows with each erasure."""
    async with pool.connection() as conn:
        return int((await fetch_one(conn, "SELECT position FROM last_erasure"))["position"])


class Cached:
    """Any answer could speak of someone who is erased later, so each is good only until the next erasure."""

    def __init__(
        self, engine: Engine, store: AnswerStore, *, engine_id: str, last_erasure: Callable[[], Awaitable[int]]
    ) -> None:
        """`engine_id` changes whenever the engine might answer otherwise."""
        self._engine = engine
        self._store = store
        self._engine_id = engine_id
        self._last_erasure = last_erasure

    @property
    def is_remote(self) -> bool:
        return self._engine.is_remote

    async def triage(self, ticket: str, policy: Policy, lessons: tuple[Lesson, ...] = ()) -> Answer[Reading]:
        return await self._engine.triage(ticket, policy, lessons)

    async def write_sql(
        self, ticket: str, request: Request | None, failed: tuple[Attempt, ...], tables: tuple[ExtraTable, ...] = ()
    ) -> Answer[str]:
        return await self._engine.write_sql(ticket, request, failed, tables)

    async def propose(self, brief: Brief) -> Answer[Proposal]:
        customer_id = brief.identity.customer_id
        erasure = await self._last_erasure()
        key = key_of(customer_id, f"{await run_on_ledger(brief.facts, self._digest_of, brief)}:{erasure}")
        if kept := await self._recall(key):
            uses_account = kept.proposal.uses_account or brief.facts is not None
            proposal = dataclasses.replace(kept.proposal, customer_id=customer_id, uses_account=uses_account)
            return Answer(proposal, "llm", f"{kept.model} (cached)")
        answer = await self._engine.propose(brief)
        if answer.model and _may_be_cached(answer) and await self._last_erasure() == erasure:
            nameless = dataclasses.replace(answer.value, customer_id=None)
            await self._store.put(key, _CachedAnswer(key=key, model=answer.model, proposal=nameless).model_dump_json())
        return answer

    async def drop_erased_from_memory(self) -> None:
        """Erasure runs in another process, which can reach Redis but not this one's memory."""
        if isinstance(self._store, ProcessStore):
            erasure = await self._last_erasure()
            self._store.keep_only(lambda key: key.endswith(f":{erasure}"))

    def _digest_of(self, brief: Brief) -> str:
        return digest(self._engine_id, json.dumps(brief, default=_plain))

    async def _recall(self, key: str) -> _CachedAnswer | None:
        if (stored := await self._store.get(key)) is None:
            return None
        try:
            kept = _CachedAnswer.model_validate_json(stored)
        except ValidationError:
            return None
        return kept if kept.key == key and kept.proposal.remedy == RESOLVE else None


def _may_be_cached(answer: Answer[Proposal]) -> bool:
    proposal = answer.value
    is_the_models_own = answer.engine == "llm" and not answer.failovers
    return (
        is_the_models_own and proposal.remedy == RESOLVE and not redact(f"{proposal.summary}\n{proposal.reply}").kinds
    )


def _plain(value: object) -> object:
    """The same in every process. It goes by the fields, so whatever is added to a brief becomes part of the key."""
    if dataclasses.is_dataclass(value):
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        # Whatever turns on the hour, such as a refund window, shows in the options.
        return fields | {"now": value.now.date(), "asked_at": None} if isinstance(value, Facts) else fields
    if isinstance(value, BaseModel):
        return dict(value)
    if isinstance(value, Set):
        return sorted(json.dumps(member, default=_plain) for member in value)
    return str(value)
