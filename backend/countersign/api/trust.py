"""Trust, and the batches that it allows."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter
from pydantic import BaseModel, Field

from countersign.api.bulk import try_each
from countersign.api.callers import Agent, Viewer
from countersign.api.context import Conn
from countersign.api.fields import Body
from countersign.approvals import batches
from countersign.oversight import trust
from countersign.views.tickets import TicketView, read_previews

router = APIRouter(tags=["Trust"])


class Batch(Body):
    proposal_ids: Annotated[list[UUID], Field(min_length=1, max_length=batches.MAX_BATCH)]


class BatchResult(BaseModel):
    approved: list[UUID]
    refused: dict[UUID, str] = Field(description="Why each of the others was not approved.")


@router.get("/trust")
async def get_trust(_: Viewer, conn: Conn) -> list[trust.Trust]:
    """Each engine's score for each action, with what last moved it."""
    return await trust.standings(conn)


@router.get("/batch")
async def get_batch(caller: Agent, conn: Conn) -> list[TicketView]:
    """The tickets whose proposals the caller may approve together, oldest first."""
    return await read_previews(conn, [each.ticket_id for each in await batches.eligible(conn, caller)])


@router.post("/batch")
async def approve_batch(body: Batch, caller: Agent, conn: Conn) -> BatchResult:
    """Each proposal is decided by itself, so one that is refused does not hold up the rest."""
    approved, refused = await try_each(body.proposal_ids, lambda each: batches.approve(conn, each, caller))
    return BatchResult(approved=approved, refused=refused)
