"""The engine for one vendor's chat models."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from countersign.company.accounts import run_on_ledger
from countersign.company.lessons.stored import Lesson
from countersign.company.scoped_query import Attempt
from countersign.domain.invariants import Proposal
from countersign.domain.policy import Policy
from countersign.domain.requests import Reading, Request
from countersign.engines.calendar import today
from countersign.engines.failover import EngineDown
from countersign.engines.interface import Answer, Brief, EngineFailed, T
from countersign.engines.llm.chat import ChatModel
from countersign.engines.llm.faults import CallFailed
from countersign.engines.llm.prices import Prices
from countersign.engines.llm.proposal import proposal_question
from countersign.engines.llm.question import Question, strict_schema
from countersign.engines.llm.sql import sql_question
from countersign.engines.llm.triage import triage_question
from countersign.engines.llm.vendor import Vendor
from countersign.guard.sql import ExtraTable
from countersign.settings import PREFIX, Settings


class _Readiness(BaseModel):
    status: Literal["ready", "busy"]


# The prompt does not give the form away, so a server that ignores schemas fails here and not on a ticket.
_PROBE = Question(
    "probe", "Answer in JSON.", "Are you ready?", strict_schema(_Readiness), _Readiness.model_validate_json
)


@dataclass(frozen=True)
class LlmEngine:
    model: ChatModel
    sql_model: ChatModel
    setting: str  # The one that names `model`. Those for its server and key start the same way.

    @property
    def is_remote(self) -> bool:
        return True

    async def triage(self, ticket: str, policy: Policy, lessons: tuple[Lesson, ...] = ()) -> Answer[Reading]:
        return await _ask(self.model, triage_question(ticket, policy, today(), lessons))

    async def write_sql(
        self, ticket: str, request: Request | None, failed: tuple[Attempt, ...], tables: tuple[ExtraTable, ...] = ()
    ) -> Answer[str]:
        return await _ask(self.sql_model, sql_question(ticket, request, failed, tables))

    async def propose(self, brief: Brief) -> Answer[Proposal]:
        return await _ask(self.model, await run_on_ledger(brief.facts, proposal_question, brief, today()))

    async def probe(self) -> None:
        """Make one real structured call to each model. Raises `EngineFailed` with the cause and the fix."""
        for model, setting in self._models.items():
            try:
                await model.ask(_PROBE)
            except CallFailed as failure:
                fix = failure.fault.fix.format(model=setting, url=f"{self.setting}_URL", key=f"{self.setting}_KEY")
                raise EngineFailed(f"{model.name} {failure.fault.cause}. {fix}.", cost_usd=failure.cost_usd) from None

    async def aclose(self) -> None:
        for model in self._models:
            await model.aclose()

    @property
    def _models(self) -> Mapping[ChatModel, str]:
        """Each model once, with the setting that names it."""
        models = {self.model: self.setting}
        models.setdefault(self.sql_model, f"{PREFIX}SQL_MODEL")
        return models


async def _ask(model: ChatModel, question: Question[T]) -> Answer[T]:
    try:
        return await model.ask(question)
    except CallFailed as failure:
        failed = EngineDown if failure.fault.is_outage else EngineFailed
        raise failed(f"{model.name} {failure.fault.cause}.", cost_usd=failure.cost_usd) from None


def configured_engines(settings: Settings) -> list[LlmEngine]:
    """The primary vendor's engine, then the backup's."""
    prices, engines = Prices(settings.model_prices), []

    def chat(name: str, vendor: Vendor, reasoning_effort: str | None) -> ChatModel:
        return ChatModel(
            name,
            vendor,
            prices,
            timeout_seconds=settings.model_timeout,
            max_tokens=settings.model_max_tokens,
            reasoning_effort=reasoning_effort,
        )

    if settings.model:
        vendor = Vendor.at(settings.model_url, settings.model_key)
        model = sql_model = chat(settings.model, vendor, settings.model_reasoning_effort)
        if settings.sql_model or settings.sql_model_reasoning_effort:
            sql_model = chat(settings.sql_model or settings.model, vendor, settings.sql_model_reasoning_effort)
        engines.append(LlmEngine(model, sql_model, f"{PREFIX}MODEL"))
    if settings.backup_model:
        vendor = Vendor.at(settings.backup_model_url, settings.backup_model_key)
        backup = chat(settings.backup_model, vendor, settings.backup_model_reasoning_effort)
        engines.append(LlmEngine(backup, backup, f"{PREFIX}BACKUP_MODEL"))
    return engines
