"""One pass over all that a source holds."""

import asyncio
import contextlib
import json
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from countersign.company.files.tables.cells import BadCell
from countersign.company.handbook import digest_of
from countersign.company.sources import writing
from countersign.company.sources.cells import parse_id_cell
from countersign.company.sources.snapshots import Reader, Snapshot
from countersign.company.sources.spool import Spool
from countersign.company.sources.systems import Rows, Systems
from countersign.integrations.source_rows import SourceFailed
from countersign.postgres.pools import Connection, fetch_all

# A batch holds its customers' locks, and Postgres has room for only so many.
_BATCH_CUSTOMERS = 100
_BATCH_ROWS = 5_000
_NOT_KNOWN_GONE = """
    SELECT id FROM customers WHERE id > %s
    AND NOT EXISTS (SELECT FROM mirrored_customers WHERE customer_id = id AND gone) ORDER BY id LIMIT 1000
"""


@dataclass
class Outcome:
    customers: int = 0
    written: int = 0
    gone: int = 0
    unreadable: int = 0
    first_problem: str | None = None
    left_out: set[str] = field(default_factory=set)

    @property
    def problem(self) -> str | None:
        if not self.unreadable:
            return None
        count = f"{self.unreadable:,} of {self.customers:,} customers"
        return f"{count} could not be read whole, so nothing is carried out for them. {self.first_problem}"


def mapping_digest(systems: Systems) -> str:
    """A digest of everything but their rows that decides what the mirror holds."""
    policy = systems.policy.model_dump(mode="json", include={"currency", "plans", "csv"})
    return digest_of([systems.source.model_dump(mode="json"), policy])


async def run_pass(conn: Connection, systems: Systems) -> Outcome:
    """Raises `SourceFailed`. Nothing is written until everything has been read."""
    began_at, outcome = await writing.clock(conn), Outcome()
    try:
        with contextlib.closing(Spool()) as spool:
            incidents = await systems.read_all(spool)
            # More likely the wrong database or a missing grant than a company that has lost everybody.
            if next(spool.owners("customers"), None) is None:
                raise SourceFailed("The source returned no customer at all, so nothing was changed.")
            outcome.left_out |= {
                f"rows of {name} with no {'invoice' if name == 'invoice_lines' else 'customer'}"
                for name in systems.source.selects
                if spool.has(name, None)
            }
            if incidents is not None:
                listed, left_out = Reader(systems.source, systems.policy).incidents(incidents)
                await writing.write_incidents(conn, listed, began_at)
                outcome.left_out |= left_out
            await writing.write_whether_it_lists_subscriptions(conn, systems.source)
            # First, so that their billing rows are free to move to whoever has them now.
            await _mark_gone(conn, spool, began_at, outcome)
            for batch in _batches(spool, systems, outcome):
                await _write_changed(conn, systems, batch, began_at, outcome)
    except sqlite3.OperationalError as error:
        raise SourceFailed(f"Cannot keep a temporary file: {error}. Set TMPDIR to a folder with free space.") from None
    return outcome


async def _mark_gone(conn: Connection, spool: Spool, began_at: datetime, outcome: Outcome) -> None:
    after = ""
    while ids := [row["id"] for row in await fetch_all(conn, _NOT_KNOWN_GONE, (after,))]:
        gone = [Snapshot(each, gone=True) for each in ids if not spool.has("customers", each)]
        for start in range(0, len(gone), _BATCH_CUSTOMERS):
            await writing.write_customers(conn, gone[start : start + _BATCH_CUSTOMERS], began_at, fresh=False)
        outcome.gone += len(gone)
        after = ids[-1]


def _batches(spool: Spool, systems: Systems, outcome: Outcome) -> Iterator[dict[str, Rows]]:
    batch: dict[str, Rows] = {}
    size = 0
    for customer_id in spool.owners("customers"):
        try:
            batch[customer_id] = systems.spooled(spool, parse_id_cell(customer_id))
        except BadCell:
            outcome.left_out.add("a customer whose id is blank, too long or not one line")
            continue
        size += sum(map(len, batch[customer_id].values()))
        if len(batch) == _BATCH_CUSTOMERS or size >= _BATCH_ROWS:
            yield batch
            batch, size = {}, 0
    if batch:
        yield batch


async def _write_changed(
    conn: Connection, systems: Systems, batch: dict[str, Rows], began_at: datetime, outcome: Outcome
) -> None:
    outcome.customers += len(batch)
    changed = await asyncio.to_thread(_changed, systems, batch, await writing.stored_digests(conn, list(batch)))
    if not changed:
        return
    # A pass does not read all of Stripe's credits, and Stripe never removes one.
    keep_credits = systems.source.stripe.billing
    problems = await writing.write_customers(conn, changed, began_at, fresh=False, keep_credits=keep_credits)
    outcome.written += len(changed)
    outcome.unreadable += len(problems)
    outcome.left_out.update(*(each.left_out for each in changed))
    for customer_id, problem in problems.items():
        outcome.first_problem = outcome.first_problem or f"Customer {customer_id}: {problem}"


def _changed(systems: Systems, batch: dict[str, Rows], stored: dict[str, str | None]) -> list[Snapshot]:
    reader, mapping, changed = Reader(systems.source, systems.policy), mapping_digest(systems), []
    for customer_id, rows in batch.items():
        # Sorted, since a SELECT may return the same rows in another order.
        digest = digest_of([mapping, {table: sorted(map(json.dumps, found)) for table, found in rows.items()}])
        if stored.get(customer_id) != digest:
            changed.append(reader.snapshot(customer_id, rows))
            changed[-1].digest = digest
    return changed
