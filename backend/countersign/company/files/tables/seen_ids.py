"""Remembers the ids that have been read, in a temporary file, so that memory does not grow with the company."""

import contextlib
import sqlite3
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from countersign.company.files.tables.cells import parse_id, quoted
from countersign.company.files.tables.table import Row
from countersign.errors import SetupError

LEFT_OUT = "left out"  # The kind of a row that is in its file, and is not loaded.

_SCHEMA = """
    PRAGMA journal_mode = OFF;
    PRAGMA cache_size = -32000;
    CREATE TABLE ids (noun, id, line, kind, customer_id, currency, minor, PRIMARY KEY (noun, id)) WITHOUT ROWID;
    CREATE TABLE lines (invoice_id, id, line, minor, PRIMARY KEY (invoice_id, id)) WITHOUT ROWID;
    CREATE TABLE refunds (line, charge_id, customer_id, currency);
    CREATE TABLE addons (line, plan_id, status, customer_id, currency);
    BEGIN;
"""
_ADD = "INSERT OR IGNORE INTO ids VALUES (?, ?, ?, ?, ?, ?, ?)"
# A comparison with NULL is never true, so a cell that was reported already is not reported again here.
_STRAY_REFUNDS = """
    SELECT r.line, r.charge_id,
           CASE WHEN c.id IS NULL THEN 'is not in this file'
                WHEN c.kind <> 'charge' THEN 'is a ' || c.kind
                WHEN c.customer_id <> r.customer_id THEN 'is a charge of customer ' || c.customer_id
                WHEN c.currency <> r.currency THEN 'is a charge in ' || c.currency
           END AS mismatch
    FROM refunds r LEFT JOIN ids c ON c.noun = 'entry' AND c.id = r.charge_id
    WHERE mismatch IS NOT NULL
    ORDER BY r.line
"""
_STRAY_ADDONS = """
    SELECT a.line, a.plan_id,
           CASE WHEN p.id IS NULL THEN 'is not in this file'
                WHEN p.kind = 'addon' THEN 'is an add-on itself'
                WHEN p.customer_id <> a.customer_id THEN 'is a subscription of customer ' || p.customer_id
                WHEN p.currency <> a.currency THEN 'is a subscription in ' || p.currency
                WHEN p.kind = 'ended' AND a.status <> 'cancelled' THEN 'is cancelled, and this add-on is not'
           END AS mismatch
    FROM addons a LEFT JOIN ids p ON p.noun = 'subscription' AND p.id = a.plan_id
    WHERE mismatch IS NOT NULL
    ORDER BY a.line
"""
# In two halves, since SQLite's sum fails beyond 64 bits.
_WRONG_SUMS = """
    SELECT l.line, i.id, i.line, i.currency, i.minor, l.minor
    FROM (
        SELECT invoice_id, min(line) AS line, sum(minor / 1000000000) * 1000000000 + sum(minor % 1000000000) AS minor
        FROM lines GROUP BY invoice_id HAVING count(minor) = count(*)
    ) AS l CROSS JOIN ids i ON i.noun = 'invoice' AND i.id = l.invoice_id
    WHERE l.minor <> i.minor
    ORDER BY l.line
"""


class Seen(NamedTuple):
    """What a row must have in common with those that name it. None stands for a cell that could not be read."""

    kind: str | None = None
    customer_id: str | None = None
    currency: str | None = None
    minor: int | None = None


_NOTHING_MORE = Seen()


@contextlib.contextmanager
def seen_ids() -> Iterator["SeenIds"]:
    try:
        # With no name, SQLite deletes the file on closing.
        with contextlib.closing(sqlite3.connect("", isolation_level=None)) as db:
            yield SeenIds(db)
    except sqlite3.OperationalError as error:
        raise SetupError(f"Cannot keep a temporary file: {error}. Set TMPDIR to a folder with free space.") from None


class SeenIds:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._db.executescript(_SCHEMA)
        # Only rows of an earlier file are looked up, so an answer never changes.
        self.known = lru_cache(maxsize=4096)(self._known)
        # Where all the rows of each noun came from. While some are unread, no row is blamed for naming one.
        self.has_all: dict[str, str] = {}

    def is_new(self, noun: str, row_id: str, line: int, seen: Seen = _NOTHING_MORE) -> bool:
        return self._db.execute(_ADD, (noun, row_id, line, *seen)).rowcount == 1

    def add_stored(self, noun: str, rows: Iterable[tuple[str, Seen]]) -> None:
        self._db.executemany(_ADD, ((noun, row_id, None, *seen) for row_id, seen in rows))

    def claim(self, noun: str, row_id: str | None, row: Row, seen: Seen = _NOTHING_MORE) -> None:
        """Reports an id that an earlier row has."""
        if row_id and not self.is_new(noun, row_id, row.line, seen):
            earlier = self._db.execute("SELECT line FROM ids WHERE noun = ? AND id = ?", (noun, row_id))
            _report_repeated(row, row_id, *earlier.fetchone())

    def claim_line(self, invoice_id: str, line_id: str | None, row: Row, minor: int | None) -> None:
        """Each invoice may number its own lines. One with a line that cannot be counted is not added up."""
        add, key = "INSERT OR IGNORE INTO lines VALUES (?, ?, ?, ?)", (invoice_id, line_id or f"\n{row.line}")
        if not self._db.execute(add, (*key, row.line, minor)).rowcount:
            earlier = self._db.execute("SELECT line FROM lines WHERE invoice_id = ? AND id = ?", key)
            _report_repeated(row, key[1], *earlier.fetchone())
            self._db.execute(add, (invoice_id, "", row.line, None))

    def lacks_customer(self, customer_id: str) -> bool:
        return "customer" in self.has_all and self.known("customer", customer_id) is None

    def customer_of(self, row: Row) -> str | None:
        customer_id = row.read("customer_id", parse_id)
        if (self.known("customer", customer_id) or _NOTHING_MORE).kind == LEFT_OUT:
            row.note("a row of a customer who was not there at the first start is left out.")
            return None
        return customer_id if customer_id and self.check_link(row, "customer", customer_id) else None

    def check_link(self, row: Row, noun: str, named_id: str, own: Seen = _NOTHING_MORE) -> bool:
        """Reports a row whose `<noun>_id` names what is not there, or is not of its customer and currency."""
        if cause := self._fault_in_link(noun, named_id, own):
            row.report(f"{noun}_id", cause)
        return cause is None

    def _fault_in_link(self, noun: str, named_id: str, own: Seen) -> str | None:
        named = self.known(noun, named_id)
        if named is None:
            where = self.has_all.get(noun)
            fix = "Correct it, or add it there." if where == f"{noun}s.csv" else "Correct it, or remove the row."
            return where and f"{quoted(named_id)} is not in {where}. {fix}"
        if named.kind == LEFT_OUT:
            return f"{quoted(named_id)} is a draft, or has no customer. Correct its row, or clear this cell."
        if own.customer_id and named.customer_id and own.customer_id != named.customer_id:
            return f"{quoted(named_id)} belongs to customer {named.customer_id}. Correct one of the two rows."
        if own.currency and named.currency and own.currency != named.currency:
            return f"{quoted(named_id)} is in {named.currency}, and this row in {own.currency}. Correct one of the two."
        return None

    def expect_charge(self, charge_id: str, line: int, refund: Seen) -> None:
        """A refund may stand above its charge, so it is checked once the whole ledger has been read."""
        values = (line, charge_id, refund.customer_id, refund.currency)
        self._db.execute("INSERT INTO refunds VALUES (?, ?, ?, ?)", values)

    def stray_refunds(self) -> Iterator[tuple[int, str, str]]:
        """The line of each refund whose charge does not match it, that charge's id, and how it differs."""
        return self._db.execute(_STRAY_REFUNDS)

    def expect_plan(self, plan_id: str, line: int, addon: Seen) -> None:
        """The add-on's `kind` is its status."""
        values = (line, plan_id, addon.kind, addon.customer_id, addon.currency)
        self._db.execute("INSERT INTO addons VALUES (?, ?, ?, ?, ?)", values)

    def stray_addons(self) -> Iterator[tuple[int, str, str]]:
        return self._db.execute(_STRAY_ADDONS)

    def wrong_sums(self) -> Iterator[tuple[int, str, int | None, str, int, float]]:
        """Of each such invoice: where its lines start, its id, its own line, its currency, its total and their sum."""
        return self._db.execute(_WRONG_SUMS)

    def _known(self, noun: str, row_id: str | None) -> Seen | None:
        query = "SELECT kind, customer_id, currency, minor FROM ids WHERE noun = ? AND id = ?"
        found = self._db.execute(query, (noun, row_id)).fetchone()
        return Seen(*found) if found else None


def _report_repeated(row: Row, row_id: str, earlier: int) -> None:
    row.report("id", f"{quoted(row_id)} is also the id on line {earlier}. Remove one row, or change its id.")
