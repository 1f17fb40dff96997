"""Actions that are not over, and a person's word on one."""

from uuid import UUID

from fastapi import APIRouter
from pydantic import Field, StrictBool

from countersign.api.callers import Agent, Viewer
from countersign.api.context import Conn
from countersign.api.fields import Body, OptionalNote, OptionalShort
from countersign.api.idempotency import Write
from countersign.execution import settlement
from countersign.records import actions
from countersign.views.open_actions import OpenAction, list_open_actions
from countersign.views.terms import KindView, read_kinds
from countersign.views.tickets import TicketView, read_ticket

router = APIRouter(tags=["Actions"])


class Settlement(Body):
    done: StrictBool
    reference: OptionalShort = Field(None, description="What the other system calls it, for the receipt.")
    reason: OptionalNote = Field(None, description="Why it could not be done. It is kept as a note on the ticket.")


@router.get("/action-kinds")
async def get_action_kinds(_: Viewer, conn: Conn) -> list[KindView]:
    """Every value that a proposal's `action` can have, with its name and its executor."""
    return await read_kinds(conn)


@router.get("/open-actions")
async def get_open_actions(caller: Viewer, conn: Conn) -> list[OpenAction]:
    """Tasks, unknown outcomes and pending refunds. Those that need a person come first, up to 500 in all."""
    return await list_open_actions(conn, caller)


@router.post("/actions/{action_id}/settlement")
async def settle_action(action_id: UUID, body: Settlement, caller: Agent, conn: Conn, write: Write) -> TicketView:
    """Mark a task done or not done. A lead can also settle an unknown outcome, unless the provider shows otherwise."""
    await write.once(lambda: settlement.settle(conn, action_id, caller, **body.model_dump()))
    return await read_ticket(conn, (await actions.read(conn, action_id)).ticket_id)
