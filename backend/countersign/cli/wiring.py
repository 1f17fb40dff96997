"""Builds the running parts from the settings. Nothing else decides which pool or engine goes where."""

import contextlib
from collections.abc import AsyncIterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from countersign.agent.context import Investigator
from countersign.api.context import Backend
from countersign.company import handbook as handbooks
from countersign.company.folder import read_handbook_files
from countersign.company.handbook import Handbook
from countersign.company.load import load_company
from countersign.company.scoped_query import ScopedQueries
from countersign.desk import audit, sentinel, tickets
from countersign.engines.builtin.engine import BuiltinEngine
from countersign.engines.failover import Failover
from countersign.engines.interface import Engine
from countersign.integrations.embedder import Embedder
from countersign.jobs.workers import execute_worker, investigate_worker
from countersign.postgres.listener import open_listener
from countersign.postgres.migrate import migrated
from countersign.postgres.pools import open_pool
from countersign.postgres.roles import Logins, logins
from countersign.settings import Settings


@dataclass(frozen=True)
class Company:
    folder: Path
    handbook: Handbook

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls(folder, Handbook.of(read_handbook_files(folder)))


@dataclass(frozen=True)
class Engines:
    configured: Engine
    builtin: Engine
    embedder: Embedder

    @classmethod
    def load(cls, settings: Settings) -> Self:
        embedder = Embedder.load()
        builtin = BuiltinEngine.load(embedder)
        if not settings.model:
            return cls(builtin, builtin, embedder)
        # Slow to import, so only those who use it pay.
        from countersign.engines.llm.engine import configured_engines

        return cls(Failover([*configured_engines(settings), builtin]), builtin, embedder)


async def prepare(owner_conninfo: str, company: Company) -> Logins:
    """Migrate, and load the company if the database is empty. The owner's connection ends here."""
    async with migrated(owner_conninfo) as owner:
        await load_company(owner, company.folder, company.handbook.policy)
        if await handbooks.last_accepted(owner) is None:
            await sentinel.put_in_force(owner, company.handbook, audit.SYSTEM)
        return await logins(owner, owner_conninfo)


@contextlib.asynccontextmanager
async def open_investigator(roles: Logins, engines: Engines) -> AsyncIterator[Investigator]:
    async with open_pool(roles.investigator, size=10) as pool, open_pool(roles.query, size=4) as query:
        investigator = Investigator(
            pool, ScopedQueries(pool, query), engines.configured, engines.builtin, engines.embedder
        )
        async with pool.connection() as conn:
            await investigator.index_of((await handbooks.in_force(conn)).handbook)
        yield investigator


@contextlib.asynccontextmanager
async def run_workers(roles: Logins, engines: Engines) -> AsyncIterator[None]:
    async with (
        open_investigator(roles, engines) as investigator,
        open_pool(roles.executor, size=6) as executor,
        investigate_worker(investigator),
        execute_worker(executor),
    ):
        yield


@contextlib.asynccontextmanager
async def open_backend(roles: Logins, settings: Settings, owner_token: str | None) -> AsyncIterator[Backend]:
    async with open_pool(roles.api, size=10) as pool, open_listener(roles.api, tickets.CHANNEL) as listener:
        yield Backend(pool, listener, owner_token, str(settings.public_url or "") or None, settings.model)
