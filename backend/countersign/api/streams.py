"""Server-sent events. A stream holds a database connection only while it reads."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Header, Query, Request
from sse_starlette import EventSourceResponse, ServerSentEvent

from countersign.api.callers import Anyone, Viewer, authenticate
from countersign.api.context import Backend, Services
from countersign.api.tickets import POLL_SECONDS, own_only
from countersign.domain.lifecycles import FINISHED
from countersign.errors import Refusal
from countersign.postgres.listener import EVERYTHING
from countersign.records.steps import read_story
from countersign.views.tickets import read_ticket

router = APIRouter(
    tags=["Streams"],
    default_response_class=EventSourceResponse,
    responses={200: {"content": {"text/event-stream": {"schema": {"type": "string"}}}}},
)

_BATCH_SECONDS = 0.25
_MAX_TICKET_IDS_PER_EVENT = 200
_MAX_EVENT_ID = 2**31 - 1


class _CallerCheck:
    """Checks the caller again from time to time, so that disabling a person or revoking a key ends their streams."""

    def __init__(self, request: Request, services: Backend) -> None:
        self._request, self._services, self._checked = request, services, time.monotonic()

    async def holds(self) -> bool:
        if time.monotonic() - self._checked >= 1:
            self._checked = time.monotonic()
            try:
                await authenticate(self._request, self._services)
            except Refusal:
                return False
        return True


@router.get("/tickets/{ticket_id}/events", status_code=200)
async def stream_ticket_events(
    ticket_id: UUID,
    request: Request,
    caller: Anyone,
    services: Services,
    last_event_id: Annotated[int | None, Header(ge=0, le=_MAX_EVENT_ID)] = None,
    after: Annotated[int, Query(ge=0, le=_MAX_EVENT_ID, description="For clients that cannot set headers.")] = 0,
) -> EventSourceResponse:
    """Every step, from the first or after `Last-Event-ID`. Stays open across the gate, and closes at the finish."""
    async with services.pool.connection() as conn:
        await read_ticket(conn, ticket_id, submitted_by=own_only(caller))
    shown = {"step", "at"} if caller.role == "intake" else None

    async def events(seen: int) -> AsyncIterator[ServerSentEvent]:
        entry = _CallerCheck(request, services)
        with services.listener.watch(str(ticket_id)) as watch:
            while await entry.holds():
                async with services.pool.connection() as conn:
                    story = await read_story(conn, ticket_id, after=seen)
                for seen, step in story.steps.items():
                    yield ServerSentEvent(step.model_dump_json(include=shown), id=str(seen))
                if story.status in FINISHED:
                    return
                await watch.changes(POLL_SECONDS)

    return EventSourceResponse(events(after if last_event_id is None else last_event_id))


@router.get("/changes", status_code=200)
async def stream_changes(request: Request, _: Viewer, services: Services) -> EventSourceResponse:
    """`{"tickets": [ids]}` whenever tickets change. `null` means any may have, and is always the first event."""

    async def events() -> AsyncIterator[ServerSentEvent]:
        entry, changed = _CallerCheck(request, services), {EVERYTHING}
        with services.listener.watch() as watch:
            while await entry.holds():
                if changed:
                    ids = None if EVERYTHING in changed or len(changed) > _MAX_TICKET_IDS_PER_EVENT else sorted(changed)
                    yield ServerSentEvent(json.dumps({"tickets": ids}))
                    await asyncio.sleep(_BATCH_SECONDS)
                changed = await watch.changes(POLL_SECONDS)

    return EventSourceResponse(events())
