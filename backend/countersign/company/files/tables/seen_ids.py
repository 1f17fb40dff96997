"""Remembers the ids that have been read, in a temporary file, so that memory does not grow with the company."""

import sqlite3
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from countersign.company.files.tables.cells import parse_id, quoted
from countersign.company.files.tables.table import Row

_SCHEMA = """
    PRAGMA journal_mode = OFF;
    PRAGMA cache_size = -32000;
    CREATE TABLE ids (noun, id, line, kind, customer_id, currency, PRIMARY KEY (noun, id)) WITHOUT ROWID;
    CREATE TABLE refunds (line, charge_id, customer_id, currency);
    BEGIN;
"""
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


class EntryFacts(NamedTuple):
    """What a refund must have in common with its charge. None stands for a cell that could not be read."""

    kind: str | None = None
    customer_id: str | None = None
    currency: str | None = None


_NO_FACTS = EntryFacts()


class SeenIds:
    def __init__(self) -> None:
        self._db = sqlite3.connect("", isolation_level=None)  # With no name, SQLite deletes the file on closing.
        self._db.executescript(_SCHEMA)
        self._line_of_customer = lru_cache(maxsize=4096)(partial(self._line_of, "customer"))
        self.has_every_customer = False

    def close(self) -> None:
        self._db.close()

    def is_new(self, noun: str, row_id: str, line: int, facts: EntryFacts = _NO_FACTS) -> bool:
        values = (noun, row_id, line, *facts)
        return self._db.execute("INSERT OR IGNORE INTO ids VALUES (?, ?, ?, ?, ?, ?)", values).rowcount == 1

    def claim(self, noun: str, row_id: str | None, row: Row, facts: EntryFacts = _NO_FACTS) -> None:
        """Reports an id that an earlier row has."""
        if row_id and not self.is_new(noun, row_id, row.line, facts):
            earlier = self._line_of(noun, row_id)
            row.report("id", f"{quoted(row_id)} is also the id on line {earlier}. Remove one row, or change its id.")

    def lacks_customer(self, customer_id: str) -> bool:
        """False while part of customers.csv is unread, since that would be reported again for each of its rows."""
        return self.has_every_customer and self._line_of_customer(customer_id) is None

    def customer_of(self, row: Row) -> str | None:
        customer_id = row.read("customer_id", parse_id)
        if customer_id and self.lacks_customer(customer_id):
            row.report("customer_id", f"{quoted(customer_id)} is not in customers.csv. Correct it, or add it there.")
            return None
        return customer_id

    def expect_charge(self, charge_id: str, line: int, refund: EntryFacts) -> None:
        """A refund may stand above its charge, so it is checked once the whole ledger has been read."""
        values = (line, charge_id, refund.customer_id, refund.currency)
        self._db.execute("INSERT INTO refunds VALUES (?, ?, ?, ?)", values)

    def stray_refunds(self) -> Iterator[tuple[int, str, str]]:
        """The line of each refund whose charge does not match it, that charge's id, and how it differs."""
        return self._db.execute(_STRAY_REFUNDS)

    def _line_of(self, noun: str, row_id: str) -> int | None:
        found = self._db.execute("SELECT line FROM ids WHERE noun = ? AND id = ?", (noun, row_id)).fetchone()
        return found[0] if found else None
