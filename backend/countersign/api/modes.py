"""Review mode and shadow mode, and what the deployment is connected to."""

from fastapi import APIRouter
from pydantic import StrictBool

from countersign.api.callers import Admin, Viewer
from countersign.api.context import Conn
from countersign.api.fields import Body
from countersign.oversight import modes
from countersign.views.modes import ModesView, read_modes

router = APIRouter(tags=["Oversight"])


class ModeChange(Body):
    review: StrictBool | None = None
    shadow: StrictBool | None = None


@router.get("/modes")
async def get_modes(_: Viewer, conn: Conn) -> ModesView:
    """The modes, and each connection with its health."""
    return await read_modes(conn)


@router.post("/modes")
async def change_modes(body: ModeChange, caller: Admin, conn: Conn) -> ModesView:
    """A mode that is left out stays as it is."""
    await modes.change(conn, caller, review=body.review, shadow=body.shadow)
    return await read_modes(conn)
