"""Trying the agent on past tickets."""

import asyncio
import re
import tempfile
from datetime import date
from pathlib import Path
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query, Request
from pydantic import Field

from countersign.api.callers import Lead
from countersign.api.context import Conn, Services
from countersign.api.fields import Body, Short, Storable
from countersign.backtests import stored, views
from countersign.backtests.results import Result
from countersign.backtests.views import Backtest, BacktestSummary
from countersign.channels.helpdesk.clients import all_helpdesks
from countersign.channels.helpdesk.protocol import Helpdesk
from countersign.domain.requests import EngineName
from countersign.errors import Conflict, Invalid
from countersign.postgres.pools import Connection, fetch_all
from countersign.settings import Settings
from countersign.views.base import Page, View

router = APIRouter(prefix="/backtests", tags=["Backtests"])

_BYTES = {"schema": {"type": "string", "format": "binary"}}
_FILE_BODY = {"requestBody": {"required": True, "content": {"application/octet-stream": _BYTES}}}
_NOT_IN_A_NAME = re.compile(r"[^\w .()+,-]|^\.")
_LONGEST_NAME = 60  # In characters, of which a file's name may have 255 bytes.
Day = Annotated[date, Field(ge=date(2000, 1, 1), le=date(2200, 1, 1))]


class HelpdeskName(View):
    name: str
    title: str


class BacktestList(View):
    items: list[BacktestSummary] = Field(description="The newest 100.")
    helpdesks: list[HelpdeskName] = Field(description="Those that are connected.")


class HelpdeskDays(Body):
    helpdesk: Short
    first_day: Day
    last_day: Day


class BacktestRun(Body):
    engine: EngineName | None = Field(None, description="For one that is `estimated`. `llm` accepts the cost.")


async def _connected(conn: Connection, settings: Settings) -> list[Helpdesk]:
    """Only the execute workers need have a helpdesk's settings, so this goes by what they have recorded."""
    names = {row["name"] for row in await fetch_all(conn, "SELECT name FROM connections")}
    return [desk for desk in all_helpdesks(settings) if desk.name in names]


@router.get("")
async def list_backtests(_: Lead, services: Services, conn: Conn) -> BacktestList:
    desks = map(HelpdeskName.model_validate, await _connected(conn, services.settings))
    return BacktestList(items=await views.list_backtests(conn), helpdesks=list(desks))


@router.post("", status_code=201, openapi_extra=_FILE_BODY)
async def upload_backtest(
    request: Request, caller: Lead, services: Services, name: Annotated[str, Storable] = "tickets.csv"
) -> Backtest:
    """The body is a CSV export or an mbox, of up to 200 MB. With no model configured, it starts at once."""
    if request.headers.get("content-type", "").lower().startswith("multipart/"):
        raise Invalid("bad_body", "The body must be the file itself, and not a form.")
    with tempfile.TemporaryDirectory(prefix="countersign-backtest-") as folder:
        path = Path(folder) / (_NOT_IN_A_NAME.sub("_", name.strip()[-_LONGEST_NAME:]) or "tickets.csv")
        with await asyncio.to_thread(path.open, "wb") as file:
            async for chunk in request.stream():
                await asyncio.to_thread(file.write, chunk)
        async with services.pool.connection() as conn:
            return await views.read_backtest(conn, await stored.from_file(conn, caller, path, services.settings))


@router.post("/from-helpdesk", status_code=201)
async def backtest_helpdesk(body: HelpdeskDays, caller: Lead, services: Services, conn: Conn) -> Backtest:
    """The tickets that were opened on these days, in UTC."""
    desk = next((each for each in await _connected(conn, services.settings) if each.name == body.helpdesk), None)
    if desk is None:
        raise Conflict("helpdesk_not_connected", "That helpdesk is not connected.")
    return await views.read_backtest(
        conn, await stored.from_helpdesk(conn, caller, desk, body.first_day, body.last_day)
    )


@router.get("/{backtest_id}")
async def get_backtest(backtest_id: UUID, _: Lead, conn: Conn) -> Backtest:
    return await views.read_backtest(conn, backtest_id)


@router.get("/{backtest_id}/tickets")
async def list_backtest_tickets(
    backtest_id: UUID,
    _: Lead,
    conn: Conn,
    figure: Annotated[Short | None, Query(description="The `key` of one of the report's figures.")] = None,
    cursor: Annotated[str, Query(pattern="^[0-9]{0,9}$")] = "",
) -> Page[Result]:
    """Those judged so far, in the export's order."""
    return await views.read_results(conn, backtest_id, figure, int(cursor or 0))


@router.post("/{backtest_id}/run")
async def run_backtest(backtest_id: UUID, body: BacktestRun, caller: Lead, conn: Conn) -> Backtest:
    """Starts one that is `estimated`, or resumes one that is `paused`."""
    await stored.run(conn, backtest_id, body.engine, caller)
    return await views.read_backtest(conn, backtest_id)


@router.post("/{backtest_id}/pause")
async def pause_backtest(backtest_id: UUID, _: Lead, conn: Conn) -> Backtest:
    await stored.pause(conn, backtest_id)
    return await views.read_backtest(conn, backtest_id)


@router.delete("/{backtest_id}", status_code=204)
async def delete_backtest(backtest_id: UUID, caller: Lead, conn: Conn) -> None:
    await stored.delete(conn, backtest_id, caller)
