"""Builds the running parts from the settings. Nothing else decides which pool or engine goes where."""

import contextlib
import functools
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Self

from countersign.access.rate_limits import RateLimits
from countersign.agent.context import Conclusion, Investigator
from countersign.api.context import Backend
from countersign.backtests.estimates import Pricing
from countersign.backtests.working import Backtester
from countersign.channels.help_centres import configured_help_centres
from countersign.company import handbook as handbooks
from countersign.company.docs.indexing import Indexes
from countersign.company.files.additions import load_additions
from countersign.company.files.candidate import Candidate
from countersign.company.files.load import holds_company, load_company
from countersign.company.handbook import Handbook
from countersign.company.lessons.nearness import Nearness
from countersign.company.scoped_query import ScopedQueries
from countersign.company.trial import allow_local_ledger
from countersign.engines.budget import Budgeted
from countersign.engines.builtin.attacks import BuiltinAttackDetector
from countersign.engines.builtin.engine import BuiltinEngine
from countersign.engines.cache import Cached, last_erasure
from countersign.engines.failover import Failover
from countersign.engines.interface import Engine, LocalEngine
from countersign.errors import SetupError
from countersign.execution.executors.registry import open_executors
from countersign.integrations.answer_store import ProcessStore, RedisStore
from countersign.integrations.embedder import Embedder
from countersign.integrations.oidc import Provider
from countersign.integrations.prompt_guard import PromptGuard
from countersign.integrations.shared_redis import SharedRedis, open_redis
from countersign.jobs.channels import running_channels
from countersign.jobs.chores import repeating
from countersign.jobs.folder_watch import FolderWatch
from countersign.jobs.help_centres import ArticleWatch, listing_help_centres
from countersign.jobs.mirroring import mirroring
from countersign.jobs.notifying import notifying
from countersign.jobs.upkeep import upkeep
from countersign.jobs.workers import execute_worker, investigate_worker
from countersign.oversight import audit, policy_versions
from countersign.postgres.listener import open_listener
from countersign.postgres.migrate import migrated
from countersign.postgres.pools import Pool, open_pool
from countersign.postgres.roles import Logins, logins
from countersign.records import tickets
from countersign.settings import Settings


@dataclass(frozen=True)
class Company:
    folder: Path
    found: Candidate

    @classmethod
    def read(cls, folder: Path, *, strict: bool = True) -> Self:
        """Unless `strict`, a mistake in the files is raised only if they turn out to be needed."""
        company = cls(folder, Candidate.read(folder))
        try:
            handbooks.cache.remember(company.handbook)
        except SetupError:
            if strict or not folder.is_dir():
                raise
        return company

    @functools.cached_property
    def handbook(self) -> Handbook:
        return self.found.parse()


@dataclass(frozen=True)
class Engines:
    configured: Engine
    builtin: LocalEngine
    embedder: Embedder
    classifier: PromptGuard | None = None
    closers: tuple[Callable[[], Awaitable[None]], ...] = ()

    @classmethod
    def load(cls, settings: Settings) -> Self:
        embedder = Embedder.load()
        builtin = BuiltinEngine.load(embedder)
        key = settings.guard_model_key.get_secret_value() if settings.guard_model_key else None
        classifier = (
            PromptGuard(settings.guard_model, str(settings.guard_model_url), key) if settings.guard_model else None
        )
        closers = (classifier.aclose,) if classifier else ()
        if not settings.model:
            return cls(builtin, builtin, embedder, classifier, closers)
        # Slow to import, so only those who use it pay.
        from countersign.engines.llm.engine import configured_engines
        from countersign.engines.llm.required_prices import with_every_model_priced

        models = configured_engines(
            settings if settings.daily_budget_usd is None else with_every_model_priced(settings)
        )
        failover = Failover([*models, builtin])
        return cls(failover, builtin, embedder, classifier, (*closers, *(model.aclose for model in models)))

    async def aclose(self) -> None:
        """Close the models' HTTP clients. An investigator does this as it ends, so each needs its own `load`."""
        for close in self.closers:
            await close()


def pricing(settings: Settings) -> Pricing | None:
    """None with the built-in engine, which is free."""
    if not settings.model:
        return None
    from countersign.engines.llm.estimates import cost_of

    return Pricing(settings.model, functools.partial(cost_of, settings))


async def prepare(owner_conninfo: str, company: Company, *, local_ledger: bool = True) -> Logins:
    """Migrate. A first start loads and accepts the company; a later one loads additions, and notices edits.

    `local_ledger` is on unless told otherwise, for the throwaway databases of evals and dry runs.
    """
    async with migrated(owner_conninfo) as owner:
        if await handbooks.last_accepted(owner) is None:
            await load_company(owner, company.folder, company.handbook.policy)
            await policy_versions.put_in_force(owner, company.handbook, audit.SYSTEM)
        else:
            if policy := company.found.policy:
                await holds_company(owner, policy)
                await load_additions(owner, company.folder, policy)
            await policy_versions.record_files_at_start(owner, company.found)
        await allow_local_ledger(owner, allowed=local_ledger)
        return await logins(owner, owner_conninfo)


def open_investigator(roles: Logins, engines: Engines) -> contextlib.AbstractAsyncContextManager[Investigator]:
    """For evals and dry runs, which must hear the model itself: there is no cache here, and no budget."""
    return _investigator(roles.investigator, roles.query, engines)


@contextlib.asynccontextmanager
async def _investigator(conninfo: str, query_conninfo: str, engines: Engines) -> AsyncIterator[Investigator]:
    async with (
        contextlib.aclosing(engines),
        open_pool(conninfo, size=10) as pool,
        open_pool(query_conninfo, size=4) as query,
    ):
        queries, indexes = ScopedQueries(pool, query), Indexes(pool, engines.embedder)
        detector = BuiltinAttackDetector.load(engines.embedder)
        yield Investigator(
            pool,
            queries,
            engines.configured,
            engines.builtin,
            engines.embedder,
            indexes,
            Nearness(engines.embedder),
            detector,
            engines.classifier,
        )


@contextlib.asynccontextmanager
async def investigating(
    conninfo: str, query_conninfo: str, engines: Engines, settings: Settings
) -> AsyncIterator[None]:
    async with open_redis(settings.redis_url) as redis, _investigator(conninfo, query_conninfo, engines) as plain:
        budgeted = _with_budget(engines, plain.pool, settings)
        engine = _with_cache(budgeted, plain.pool, redis, settings)
        backtester = Backtester(replace(plain, engine=budgeted), pricing(settings))
        chores = [engine.drop_erased_from_memory] if isinstance(engine, Cached) else []
        async with investigate_worker(replace(plain, engine=engine), backtester), repeating(*chores):
            yield


def _with_budget(engines: Engines, pool: Pool, settings: Settings) -> Engine:
    if settings.model and settings.daily_budget_usd is not None:
        return Budgeted(engines.configured, engines.builtin, pool, settings.daily_budget_usd)
    return engines.configured


def _with_cache(engine: Engine, pool: Pool, redis: SharedRedis | None, settings: Settings) -> Engine:
    """It is outside the budget, so that it still answers once that is spent. The built-in engine needs neither."""
    if settings.model and (seconds := settings.answer_cache_seconds):
        # The release is in the id, since a new one may have new prompts.
        engine_id = f"{version('countersign-agent')} {settings.model} {settings.model_url}"
        store = RedisStore(redis, seconds) if redis else ProcessStore(seconds)
        engine = Cached(engine, store, engine_id=engine_id, last_erasure=functools.partial(last_erasure, pool))
    return engine


@contextlib.asynccontextmanager
async def executing(conninfo: str, settings: Settings) -> AsyncIterator[None]:
    """The connections come first, so that no action goes to the local ledger because it was a moment early."""
    async with (
        open_pool(conninfo, size=10) as pool,
        mirroring(pool, settings) as mirror,
        running_channels(pool, settings) as helpdesks,
        listing_help_centres(pool, configured_help_centres(settings), settings.help_centre_interval),
        notifying(pool, settings),
        upkeep(pool),
        open_executors(settings) as executors,
        execute_worker(Conclusion(pool, mirror, executors, helpdesks)),
    ):
        yield


@contextlib.asynccontextmanager
async def run_workers(roles: Logins, engines: Engines, settings: Settings) -> AsyncIterator[None]:
    async with investigating(roles.investigator, roles.query, engines, settings), executing(roles.executor, settings):
        yield


def watching(backend: Backend, folder: Path) -> contextlib.AbstractAsyncContextManager[None]:
    return repeating(ArticleWatch(backend.pool).look, FolderWatch(backend.pool, folder).look)


@contextlib.asynccontextmanager
async def open_backend(roles: Logins, settings: Settings, owner_token: str | None) -> AsyncIterator[Backend]:
    async with (
        open_pool(roles.api, size=10) as pool,
        open_listener(roles.api, tickets.CHANNEL) as listener,
        open_redis(settings.redis_url) as redis,
    ):
        public_url = str(settings.public_url or "") or None
        limits, provider = RateLimits(settings, redis), Provider.configured(settings)
        yield Backend(pool, listener, owner_token, settings, limits, public_url, settings.model, provider=provider)
