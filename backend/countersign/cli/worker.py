"""`countersign worker`, and `countersign roles`, which prints the credentials that confine one."""

import asyncio
import contextlib
import shlex
import signal
import socket
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from typing import Annotated, Literal

import psycopg
import typer
import uvloop

from countersign.cli import garbage_collection, live
from countersign.errors import SetupError
from countersign.postgres.pools import connect
from countersign.postgres.roles import role_name, signed_in_role
from countersign.settings import PREFIX, Settings, load_settings

_ROLES_OF = {"investigate": ("investigator", "query"), "execute": ("executor",)}

OneQueue = Annotated[Literal["investigate", "execute"] | None, typer.Option(help="By default, both.")]


def worker(queue: OneQueue = None) -> None:
    """Work tickets, with no API. It needs no company folder, and never changes the schema."""
    settings, queues = load_settings(), _queues(queue)
    with _port(settings) as listening, _conninfos(settings, queues) as conninfos:
        uvloop.run(_work(settings, queues, conninfos, listening))


def roles(queue: OneQueue = None) -> None:
    """Print the settings with which a worker has only the database roles of its queue. They hold passwords."""
    with live.database(load_settings()) as owner:
        logins = asyncio.run(live.current_logins(owner))
    for role in _roles(_queues(queue)):
        typer.echo(f"{_setting(role)}={shlex.quote(getattr(logins, role))}")


def _queues(queue: str | None) -> list[str]:
    return [queue] if queue else list(_ROLES_OF)


def _roles(queues: Sequence[str]) -> list[str]:
    return [role for queue in queues for role in _ROLES_OF[queue]]


def _setting(role: str) -> str:
    return f"{PREFIX}{role.upper()}_DATABASE_URL"


@contextlib.contextmanager
def _conninfos(settings: Settings, queues: Sequence[str]) -> Iterator[dict[str, str]]:
    """Once any role is given, the owner's credentials are never used, not even for a role that is missing."""
    given = settings.role_conninfos
    if not given:
        with live.database(settings) as owner:
            logins = asyncio.run(live.current_logins(owner))
            yield {role: getattr(logins, role) for role in _roles(queues)}
        return
    if missing := [_setting(role) for role in _roles(queues) if role not in given]:
        raise SetupError(
            f"Set {' and '.join(missing)} as `countersign roles` prints, or choose another queue with --queue."
        )
    for role in _roles(queues):
        asyncio.run(_check_login(role, given[role]))
    yield given


async def _check_login(role: str, conninfo: str) -> None:
    advice = f"Set {_setting(role)} as `countersign roles` prints."
    try:
        conn = await connect(conninfo)
    except psycopg.Error as error:
        # A string that cannot be parsed is quoted in the error, password and all.
        cause = " ".join(str(error).split()) if isinstance(error, psycopg.OperationalError) else "not a valid address"
        raise SetupError(f"Cannot connect to Postgres: {cause}. {advice}") from None
    async with conn:
        # A stronger role in the query role's place would run a model's SQL on every customer's rows.
        if await signed_in_role(conn) != role_name(conn.info.dbname, role):
            raise SetupError(f"{conn.info.user} is not the {role} role. {advice}")
        if role != "query":
            await live.require_this_release(conn)


def _port(settings: Settings) -> contextlib.AbstractContextManager[socket.socket | None]:
    if settings.worker_port is None:
        return contextlib.nullcontext()
    from countersign.cli.http_server import bind

    try:
        return bind(settings.worker_host, settings.worker_port)
    except SetupError as error:
        advice = str(error).replace("--host", f"{PREFIX}WORKER_HOST").replace("--port", f"{PREFIX}WORKER_PORT")
        raise SetupError(advice) from None


@contextlib.asynccontextmanager
async def _answering(listening: socket.socket) -> AsyncIterator[str]:
    from countersign.cli.http_server import HttpServer, url_of
    from countersign.telemetry import worker_port

    server = HttpServer(worker_port.app)
    listening.listen()
    serving = asyncio.create_task(server.serve([listening]))
    try:
        yield url_of(listening)
    finally:
        server.should_exit = True
        await serving


async def _work(
    settings: Settings, queues: Sequence[str], conninfos: Mapping[str, str], listening: socket.socket | None
) -> None:
    from countersign.cli import wiring

    async with contextlib.AsyncExitStack() as stack:
        if "investigate" in queues:
            engines = wiring.Engines.load(settings)
            await stack.enter_async_context(
                wiring.investigating(conninfos["investigator"], conninfos["query"], engines, settings)
            )
        if "execute" in queues:
            await stack.enter_async_context(wiring.executing(conninfos["executor"], settings))
        stopping = asyncio.Event()
        for stop in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(stop, stopping.set)
        if listening:
            url = await stack.enter_async_context(_answering(listening))
            print(f"Health and metrics: {url}/healthz and /metrics", flush=True)
        garbage_collection.freeze_loaded_objects()
        print(f"Working on: {', '.join(queues)}.", flush=True)
        await stopping.wait()
