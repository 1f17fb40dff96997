"""Erasing a customer, with the same code and the same database role as `countersign erase`."""

from contextlib import AbstractAsyncContextManager
from typing import Annotated

from fastapi import APIRouter, Query

from countersign.api.callers import Admin
from countersign.api.context import Backend, Services
from countersign.api.fields import Body, Short
from countersign.erasure import erasing, subjects
from countersign.errors import Conflict, SetupError
from countersign.postgres.migrate import as_owner
from countersign.postgres.pools import Connection
from countersign.views.erasure import ErasureView, erasure_view

router = APIRouter(tags=["Records"])


class Erasure(Body):
    customer_id: Short


def _as_owner(services: Backend) -> AbstractAsyncContextManager[Connection]:
    if services.owner_conninfo is None:
        raise Conflict("cannot_erase", "This process cannot act as the database's owner. Run `countersign erase`.")
    return as_owner(services.owner_conninfo)


@router.get("/erasure")
async def preview_erasure(wanted: Annotated[Erasure, Query()], _: Admin, services: Services) -> ErasureView:
    """What erasing them would remove. It changes nothing, and refuses where the erasure would."""
    async with _as_owner(services) as owner:
        return erasure_view(await erasing.preview(owner, await subjects.customer(owner, wanted.customer_id)))


@router.post("/erasure")
async def erase_customer(wanted: Erasure, caller: Admin, services: Services) -> ErasureView:
    """Remove their text and details for good. Ids, amounts and dates stay. Sending it again does no harm."""
    try:
        async with _as_owner(services) as owner:
            subject = await subjects.customer(owner, wanted.customer_id)
            return erasure_view(await erasing.erase(owner, subject, services.settings, caller))
    except SetupError as error:
        raise Conflict("cannot_erase", str(error)) from None
