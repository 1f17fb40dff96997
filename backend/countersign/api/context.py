"""What the routes are given."""

from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request

from countersign.access.code_key import CodeKey
from countersign.access.rate_limits import RateLimits
from countersign.integrations.oidc import Provider
from countersign.postgres.listener import Listener
from countersign.postgres.pools import Connection, Pool
from countersign.settings import Settings


@dataclass(frozen=True)
class Backend:
    pool: Pool
    listener: Listener
    owner_token: str | None = field(repr=False)  # None when it is switched off.
    settings: Settings
    limits: RateLimits
    public_url: str | None = None
    model: str | None = None
    database_home: Path | None = None  # None unless the database is the private one.
    provider: Provider | None = None
    owner_conninfo: str | None = field(default=None, repr=False)  # Only for erasing, which the API's role cannot do.

    @property
    def code_key(self) -> CodeKey:
        return CodeKey(self.settings.code_key, self.database_home)


async def backend_of(request: Request) -> Backend:
    backend: Backend = request.app.state.backend
    return backend


Services = Annotated[Backend, Depends(backend_of)]


async def _connection(request: Request) -> AsyncIterator[Connection]:
    async with (await backend_of(request)).pool.connection() as conn:
        yield conn


# Declare it after the caller, so that a request never holds one connection while it waits for another.
Conn = Annotated[Connection, Depends(_connection, scope="function")]
