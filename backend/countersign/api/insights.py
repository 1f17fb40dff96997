"""Insights, and finance's export of the money on it."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import StreamingResponse

from countersign.api.callers import Viewer
from countersign.api.context import Conn, Services
from countersign.views.insights import Insights, read_insights, start_of_period
from countersign.views.payments_export import export_payments

router = APIRouter(tags=["Records"])

Days = Annotated[int, Query(ge=1, le=366, description="Whole days in UTC, of which today is the last.")]
_FILE = {"content": {"text/csv": {"schema": {"type": "string"}}}}


@router.get("/insights")
async def get_insights(_: Viewer, conn: Conn, days: Days = 30) -> Insights:
    return await read_insights(conn, days)


@router.get("/insights/export", response_class=StreamingResponse, responses={200: _FILE})
async def download_payments(_: Viewer, services: Services, days: Days = 30) -> StreamingResponse:
    """A row for each payment or reversal, oldest first. In each currency, `amount` adds up to the insights' `net`."""
    since = start_of_period(days)
    return StreamingResponse(
        export_payments(services.pool.connection, since),
        media_type="text/csv",
        headers={"Content-Disposition": f'attachment; filename="countersign-payments-since-{since:%Y-%m-%d}.csv"'},
    )
