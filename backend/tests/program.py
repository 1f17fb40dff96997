"""The installed program, as a process of its own."""

import asyncio
import contextlib
import os
import sys
from pathlib import Path

import httpx

from tests.service import PASSWORD, Client

PROGRAM = Path(sys.executable).with_name("countersign")


@contextlib.asynccontextmanager
async def serving(folder, settings, colleague="sam@lumen.example"):
    """Yields the process, and a client for a newly invited member of staff with the agent's role."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("COUNTERSIGN_")}
    process = await asyncio.create_subprocess_exec(
        PROGRAM, "serve", "--port", "0", "--company", folder, env=inherited | settings, stdout=asyncio.subprocess.PIPE
    )
    try:
        url = await anext(line.split()[-1].decode()[:-5] async for line in process.stdout if b"API:" in line)
        async with httpx.AsyncClient(base_url=url, timeout=40, trust_env=False) as http:
            token = (Path(settings["COUNTERSIGN_HOME"]) / "token").read_text().strip()
            person = {"name": "Sam", "email": colleague, "role": "agent"}
            invited = await http.post("/api/v1/people", json=person, headers={"Authorization": f"Bearer {token}"})
            await http.post(
                "/auth/link", json={"token": invited.json()["link"].partition("#")[2], "password": PASSWORD}
            )
            http.headers["X-CSRF-Token"] = (await http.get("/api/v1/session")).json()["csrf_token"]
            yield process, Client(http)
    finally:
        with contextlib.suppress(ProcessLookupError):
            process.terminate()
        await process.wait()


async def until(read):
    async with asyncio.timeout(60):
        while not (found := await read()):  # noqa: ASYNC110
            await asyncio.sleep(0.1)
    return found


async def until_connected(staff):
    """To its source and its mailbox."""

    async def connected():
        connections = (await staff.read("modes"))["connections"]
        return {each["name"] for each in connections if each["worked_at"]} >= {"source", "imap"}

    await until(connected)


async def first_ticket(staff, status):
    async def found():
        return (await staff.read("tickets", status=status))["items"]

    (ticket,) = await until(found)
    return ticket
