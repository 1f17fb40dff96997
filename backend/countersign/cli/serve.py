"""`countersign serve`: the API, the console and the workers in one process."""

import asyncio
import json
import os
import signal
import socket
import tempfile
from pathlib import Path

import uvloop

from countersign.api.app import create_app
from countersign.api.context import Backend
from countersign.cli import live, wiring
from countersign.cli.http_server import HttpServer, bind, url_of
from countersign.desk import intake
from countersign.desk.access import people
from countersign.desk.access.tokens import new_token
from countersign.domain.authority import OWNER_ID
from countersign.domain.identity import Requester
from countersign.errors import SetupError
from countersign.postgres.pools import Connection
from countersign.resources import DEMO_COMPANY
from countersign.settings import Settings, load_settings


def run(host: str, port: int, folder: Path | None) -> None:
    settings = load_settings()
    with bind(host, port) as listening:
        company = wiring.Company.read(folder or DEMO_COMPANY)
        engines = wiring.Engines.load(settings)
        with live.database(settings, create=True) as owner:
            uvloop.run(_serve(settings, owner, company, engines, listening))


async def _serve(
    settings: Settings, owner: str, company: wiring.Company, engines: wiring.Engines, listening: socket.socket
) -> None:
    roles = await wiring.prepare(owner, company)
    token = new_token("cso_") if settings.owner_token else None
    _publish_token(live.home_of(settings), token)
    async with wiring.run_workers(roles, engines), wiring.open_backend(roles, settings, token) as backend:
        if company.folder == DEMO_COMPANY:
            async with backend.pool.connection() as conn, conn.transaction():
                await _fill_demo_queue(conn)
        server = HttpServer(create_app(backend))
        for stop in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(stop, server.handle_exit, stop, None)
        listening.listen(2048)
        print(await _welcome(backend, company, url_of(listening)), flush=True)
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


async def _welcome(backend: Backend, company: wiring.Company, url: str) -> str:
    url = (backend.public_url or url).rstrip("/")
    sign_in = f"{url}/sign-in"
    if backend.owner_token:
        async with backend.pool.connection() as conn:
            sign_in = people.link_url(url, await people.new_link(conn, OWNER_ID))
    engine = backend.model or "the built-in engine"
    return (
        f"\nCountersign is running for {company.handbook.policy.company}, on {engine}.\n\n"
        f"  Sign in:  {sign_in}\n"
        f"  API:      {url}/docs\n"
    )
