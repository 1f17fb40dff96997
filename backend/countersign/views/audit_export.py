"""The audit log as a file, oldest first: CSV for a spreadsheet, JSON Lines for checking the chain elsewhere."""

import json
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager
from decimal import Decimal
from typing import Literal

from psycopg.rows import DictRow

from countersign.postgres.pools import Connection
from countersign.views.audit import AuditScope, read_entries
from countersign.views.spreadsheet import csv_line

ExportFormat = Literal["csv", "jsonl"]

_NAMED = ("position", "at", "event", "actor_id", "actor", "ticket_id", "ticket_number", "about", "note")
_JOINED = ("reason", "withdrawn", "shadow", "net_approved", "files")
_JSON_FIELDS = (*_NAMED, "override_reason", "terms", *_JOINED, "data", "data_text", "previous_hash", "hash")
_TERMS = ("action", "customer_id", "amount", "currency", "reference")
_CSV_COLUMNS = (*_NAMED, "override_reason", *_TERMS, "data", "hash", *_JOINED)


async def export_audit(
    connection: Callable[[], AbstractAsyncContextManager[Connection]],
    scope: AuditScope,
    file_format: ExportFormat,
    *,
    batch_rows: int = 1_000,
) -> AsyncIterator[str]:
    """Takes a connection for each batch, so that a slow download holds none."""
    if file_format == "csv":
        yield csv_line(_CSV_COLUMNS)
    write = _as_csv if file_format == "csv" else _as_json
    past = None
    while True:
        async with connection() as conn:
            rows = await read_entries(conn, scope, newest_first=False, past=past, limit=batch_rows)
        yield "".join(write(row | {"at": row["at_text"]}) for row in rows)
        if len(rows) < batch_rows:
            return
        past = rows[-1]["position"]


def _as_json(row: DictRow) -> str:
    return json.dumps({field: row[field] for field in _JSON_FIELDS}, default=str) + "\n"


def _as_csv(row: DictRow) -> str:
    terms = row["data"] | row["terms"]
    cells = row | {term: terms.get(term) for term in _TERMS}
    cells |= {
        "data": row["data_text"],
        "shadow": "yes" if row["shadow"] else None,
        "net_approved": row["net_approved"] and Decimal(row["net_approved"]),
        "files": ", ".join(row["files"] or ()),
    }
    return csv_line(cells[column] for column in _CSV_COLUMNS)
