"""One pass over a source: all of the company's database, and all of Stripe or what has changed there."""

import asyncio
import contextlib
import json
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime

from countersign.company.accounts import read_customers
from countersign.company.files.tables.cells import BadCell
from countersign.company.handbook import digest_of
from countersign.company.sources import following, writing
from countersign.company.sources.cells import parse_id_cell, parse_name_cell
from countersign.company.sources.snapshots import Reader, Snapshot
from countersign.company.sources.spool import Spool
from countersign.company.sources.systems import Rows, Systems, stripe_id_in
from countersign.domain.ledger import Customer
from countersign.integrations.source_rows import Row, SourceFailed
from countersign.postgres.pools import Connection, fetch_all, fetch_one

# A batch holds its customers' locks, and Postgres has room for only so many.
_BATCH_CUSTOMERS = 100
_BATCH_ROWS = 5_000
_NOT_KNOWN_GONE = """
    SELECT id FROM customers WHERE id > %s
    AND NOT EXISTS (SELECT FROM mirrored_customers WHERE customer_id = id AND gone) ORDER BY id LIMIT 1000
"""
_MIRRORED = """
    SELECT id, stripe_id, problem FROM customers JOIN mirrored_customers ON customer_id = id
    WHERE id = ANY(%s) AND NOT gone
"""
_TOTALS = """
    SELECT count(*) AS customers, count(problem) AS unreadable,
           min('Customer ' || customer_id || ': ' || problem) AS first_problem
    FROM mirrored_customers WHERE NOT gone
"""


@dataclass
class Outcome:
    customers: int = 0
    written: int = 0
    gone: int = 0
    unreadable: int = 0
    stripe_reads: int = 0
    first_problem: str | None = None
    left_out: set[str] = field(default_factory=set)

    @property
    def problem(self) -> str | None:
        if not self.unreadable:
            return None
        count = f"{self.unreadable:,} of {self.customers:,} customers"
        return f"{count} could not be read whole, so nothing is carried out for them. {self.first_problem}"


async def run_pass(conn: Connection, systems: Systems, *, everything: bool = True) -> Outcome:
    """Raises `SourceFailed`."""
    if not systems.uses_stripe:
        return await _copy(conn, systems)
    if not everything and (due := await following.what_is_due(conn, systems)):
        outcome = await _copy(conn, systems, due.customers) if systems.source.selects else Outcome()
        if not due.is_more_than_everything:
            for customer_id in sorted(due.customers):
                await _copy_one(conn, systems, customer_id, outcome)
            await following.record_followed(conn, due)
            return replace(outcome, **await fetch_one(conn, _TOTALS))
    began_at, cursor = await writing.clock(conn), await following.cursor_before_reading(systems)
    outcome = await _copy(conn, systems)
    await following.record_whole_read(conn, systems, began_at, outcome.stripe_reads, cursor)
    return outcome


async def _copy_one(conn: Connection, systems: Systems, customer_id: str, outcome: Outcome) -> None:
    began_at = await writing.clock(conn)
    rows, _ = await systems.read_one(customer_id, patiently=True)
    snapshot = await asyncio.to_thread(Reader(systems.source, systems.policy).snapshot, customer_id, rows)
    await writing.write_customers(conn, [snapshot], began_at, fresh=True)
    outcome.written += not snapshot.gone
    outcome.gone += snapshot.gone
    outcome.left_out |= snapshot.left_out


async def _copy(conn: Connection, systems: Systems, due: set[str] | None = None) -> Outcome:
    """Nothing is written until everything has been read.

    With `due`, Stripe's rows stay. Those customers are passed over, and new accounts join them.
    """
    began_at, outcome = await writing.clock(conn), Outcome()
    try:
        with contextlib.closing(Spool()) as spool:
            incidents = await systems.read_all(spool)
            has_accounts = systems.source.stripe.customers or next(spool.owners("customers"), None) is not None
            if due is None and systems.uses_stripe and has_accounts:
                outcome.stripe_reads = await systems.stripe.read_all(spool)
            elif systems.source.stripe.customers:
                await _spool_stored_accounts(conn, spool)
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
            for batch in _batches(spool, systems, outcome, with_stripe=due is None):
                kept_problems = {} if due is None else await _set_aside_the_due(conn, batch, due)
                await _write_changed(conn, systems, batch, kept_problems, began_at, outcome)
    except sqlite3.OperationalError as error:
        raise SourceFailed(f"Cannot keep a temporary file: {error}. Set TMPDIR to a folder with free space.") from None
    return outcome


async def _spool_stored_accounts(conn: Connection, spool: Spool) -> None:
    """Accounts that come from Stripe, as they were last read, for the database's tables to be joined to."""
    after = ""
    while ids := [row["id"] for row in await fetch_all(conn, _NOT_KNOWN_GONE, (after,))]:
        spool.add("customers", "id", map(_account_row, await read_customers(conn, ids)))
        after = ids[-1]


def _account_row(customer: Customer) -> Row:
    standing, monthly = customer.standing, customer.standing.monthly_amount
    return {
        **{column: getattr(customer, column) for column in ("id", "name", "email", "company")},
        "stripe_id": customer.id,
        "plan": standing.plan,
        "status": standing.status,
        "monthly_amount": monthly.decimal if monthly else None,
        "currency": monthly.currency if monthly else None,
    }


async def _set_aside_the_due(conn: Connection, batch: dict[str, Rows], due: set[str]) -> dict[str, str]:
    """Returns the problems of the rest that may lie in Stripe's rows, which only reading those again can clear."""
    mirrored = {row["id"]: row for row in await fetch_all(conn, _MIRRORED, (list(batch),))}
    problems = {}
    for customer_id, rows in list(batch.items()):
        stripe_id, stored = parse_name_cell(stripe_id_in(rows)), mirrored.get(customer_id)
        if customer_id in due or (stripe_id and (stored is None or stored["stripe_id"] != stripe_id)):
            due.add(customer_id)
            del batch[customer_id]
        elif stripe_id and stored and stored["problem"]:
            problems[customer_id] = stored["problem"]
    return problems


async def _mark_gone(conn: Connection, spool: Spool, began_at: datetime, outcome: Outcome) -> None:
    after = ""
    while ids := [row["id"] for row in await fetch_all(conn, _NOT_KNOWN_GONE, (after,))]:
        gone = [Snapshot(each, gone=True) for each in ids if not spool.has("customers", each)]
        for start in range(0, len(gone), _BATCH_CUSTOMERS):
            await writing.write_customers(conn, gone[start : start + _BATCH_CUSTOMERS], began_at, fresh=False)
        outcome.gone += len(gone)
        after = ids[-1]


def _batches(spool: Spool, systems: Systems, outcome: Outcome, *, with_stripe: bool) -> Iterator[dict[str, Rows]]:
    batch: dict[str, Rows] = {}
    size = 0
    for customer_id in spool.owners("customers"):
        try:
            batch[customer_id] = systems.spooled(spool, parse_id_cell(customer_id), with_stripe=with_stripe)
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
    conn: Connection,
    systems: Systems,
    batch: dict[str, Rows],
    kept_problems: dict[str, str],
    began_at: datetime,
    outcome: Outcome,
) -> None:
    outcome.customers += len(batch)
    changed = await asyncio.to_thread(_changed, systems, batch, await writing.stored_digests(conn, list(batch)))
    if not changed:
        return
    for each in changed:
        each.problem = each.problem or kept_problems.get(each.id)
    # A pass does not read all of Stripe's credits, and Stripe never removes one.
    keep_credits = systems.source.stripe.billing
    problems = await writing.write_customers(conn, changed, began_at, fresh=False, keep_credits=keep_credits)
    outcome.written += len(changed)
    outcome.unreadable += len(problems)
    outcome.left_out.update(*(each.left_out for each in changed))
    for customer_id, problem in problems.items():
        outcome.first_problem = outcome.first_problem or f"Customer {customer_id}: {problem}"


def _changed(systems: Systems, batch: dict[str, Rows], stored: dict[str, str | None]) -> list[Snapshot]:
    reader, mapping, changed = Reader(systems.source, systems.policy), systems.mapping_digest, []
    for customer_id, rows in batch.items():
        # Sorted, since a SELECT may return the same rows in another order.
        digest = digest_of([mapping, {table: sorted(map(json.dumps, found)) for table, found in rows.items()}])
        if stored.get(customer_id) != digest:
            changed.append(reader.snapshot(customer_id, rows))
            changed[-1].digest = digest
    return changed
