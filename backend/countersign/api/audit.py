"""Checking and exporting the audit log, and receipts."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query
from fastapi.responses import StreamingResponse

from countersign.api.callers import Lead, Viewer
from countersign.api.context import Conn, Services
from countersign.oversight.audit_chain import HASH_PATTERN, Verification, verify
from countersign.views.audit import AuditScope
from countersign.views.audit_export import ExportFormat, export_audit
from countersign.views.receipts import Receipt, read_receipt

router = APIRouter(tags=["Audit"])

_MEDIA_TYPES = {"csv": "text/csv", "jsonl": "application/x-ndjson"}
_FILE = {"content": {media_type: {"schema": {"type": "string"}} for media_type in _MEDIA_TYPES.values()}}


class AuditExport(AuditScope):
    format: ExportFormat = "csv"


@router.get("/audit/verification")
async def verify_audit(
    _: Lead,
    conn: Conn,
    head: Annotated[str | None, Query(pattern=HASH_PATTERN, description="A head hash saved earlier.")] = None,
) -> Verification:
    """Recompute the whole chain. A broken one is still a 200: read `intact` and `fault`."""
    return await verify(conn, head)


@router.get("/audit/export", response_class=StreamingResponse, responses={200: _FILE})
async def download_audit(wanted: Annotated[AuditExport, Query()], _: Viewer, services: Services) -> StreamingResponse:
    """Every entry that fits the filters, oldest first."""
    return StreamingResponse(
        export_audit(services.pool.connection, wanted, wanted.format),
        media_type=_MEDIA_TYPES[wanted.format],
        headers={"Content-Disposition": f'attachment; filename="countersign-audit.{wanted.format}"'},
    )


@router.get("/actions/{action_id}/receipt")
async def get_receipt(action_id: UUID, _: Viewer, conn: Conn) -> Receipt:
    """What an executed action rested on, who signed it, and its entries in the audit log."""
    return await read_receipt(conn, action_id)
