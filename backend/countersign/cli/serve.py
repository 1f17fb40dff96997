"""`countersign serve`: the API, the console and the workers in one process."""

import asyncio
import contextlib
import json
import os
import signal
import socket
import tempfile
from dataclasses import replace
from pathlib import Path

import uvloop

from countersign.access import people, sign_in_rules
from countersign.access.tokens import new_token
from countersign.api.app import create_app
from countersign.api.context import Backend
from countersign.cli import garbage_collection, live, wiring
from countersign.cli.http_server import HttpServer, bind, url_of
from countersign.domain.authority import OWNER_ID
from countersign.domain.identity import Requester
from countersign.errors import SetupError
from countersign.postgres.pools import Connection
from countersign.resources import DEMO_COMPANY
from countersign.settings import Settings, load_settings
from countersign.tickets import intake
from countersign.views.company import read_status


def run(host: str, port: int, folder: Path | None, *, workers: bool) -> None:
    settings = load_settings()
    with bind(host, port) as listening:
        company = wiring.Company.read(folder or DEMO_COMPANY, strict=not live.exists(settings))
        engines = wiring.Engines.load(settings) if workers else None
        with live.database(settings, create=True) as owner:
            uvloop.run(_serve(settings, owner, company, engines, listening))


async def _serve(
    settings: Settings, owner: str, company: wiring.Company, engines: wiring.Engines | None, listening: socket.socket
) -> None:
    local_ledger = company.folder == DEMO_COMPANY if settings.local_ledger is None else settings.local_ledger
    roles = await wiring.prepare(owner, company, local_ledger=local_ledger)
    token = new_token("cso_") if settings.owner_token else None
    _publish_token(live.home_of(settings), token)
    async with (
        wiring.run_workers(roles, engines, settings) if engines else contextlib.nullcontext(),
        wiring.open_backend(roles, settings, token) as backend,
        wiring.watching(backend, company.folder),
    ):
        if company.folder == DEMO_COMPANY:
            async with backend.pool.connection() as conn, conn.transaction():
                await _fill_demo_queue(conn)
        database_home = None if settings.database_url else live.home_of(settings)
        app = create_app(replace(backend, database_home=database_home, owner_conninfo=owner))
        server = HttpServer(app, settings.proxy_networks)
        for stop in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(stop, server.handle_exit, stop, None)
        garbage_collection.freeze_loaded_objects()
        listening.listen(2048)
        print(await _welcome(backend, url_of(listening), workers=engines is not None), flush=True)
        await server.serve([listening])


def _publish_token(home: Path, token: str | None) -> None:
    try:
        home.mkdir(parents=True, exist_ok=True)
        (home / "token").unlink(missing_ok=True)
        if token:
            # Made with mode 0600 and then renamed, so that nobody reads it half written.
            descriptor, draft = tempfile.mkstemp(dir=home)
            with os.fdopen(descriptor, "w") as file:
                file.write(f"{token}\n")
            Path(draft).replace(home / "token")
    except OSError as error:
        raise SetupError(f"Cannot write the token in {home}: {error.strerror}. Set COUNTERSIGN_HOME.") from None


async def _fill_demo_queue(conn: Connection) -> None:
    if (await conn.execute("SELECT FROM tickets LIMIT 1")).rowcount:
        return
    for line in (DEMO_COMPANY / "inbox.jsonl").read_text(encoding="utf-8").splitlines():
        sample = json.loads(line)
        requester = Requester(**sample.get("requester", {}))
        await intake.submit(conn, OWNER_ID, sample["text"], subject=sample["subject"], requester=requester)


async def _welcome(backend: Backend, url: str, *, workers: bool) -> str:
    url = (backend.public_url or url).rstrip("/")
    sign_in = f"{url}/sign-in"
    async with backend.pool.connection() as conn:
        status = await read_status(conn, backend.model)
        if backend.owner_token and (await sign_in_rules.read(conn)).admit_the_owner:
            sign_in = people.link_url(url, await people.new_link(conn, OWNER_ID))
    engine = f"on {backend.model or 'the built-in engine'}" if workers else "with no workers"
    stopped = "\nExecution is stopped. `countersign execution start` starts it.\n" if status.stopped else ""
    return (
        f"\nCountersign is running for {status.company}, {engine}.\n\n"
        f"  Sign in:  {sign_in}\n"
        f"  API:      {url}/docs\n{stopped}"
    )
