"""Holds what a pass has read in a temporary file, so that memory stays flat and their database is soon let go."""

import json
import sqlite3
from collections.abc import Iterable, Iterator

from countersign.integrations.source_rows import Row

_SCHEMA = """
    PRAGMA journal_mode = OFF;
    PRAGMA cache_size = -32000;
    CREATE TABLE rows (name TEXT, owner TEXT, cells TEXT);
    CREATE INDEX rows_of_owner ON rows (name, owner);
    BEGIN;
"""


class Spool:
    def __init__(self) -> None:
        self._db = sqlite3.connect("", isolation_level=None)  # With no name, SQLite deletes the file on closing.
        self._db.executescript(_SCHEMA)

    def close(self) -> None:
        self._db.close()

    def add(self, table: str, key: str, rows: Iterable[Row]) -> None:
        self._db.executemany("INSERT INTO rows VALUES (?, ?, ?)", ((table, row[key], json.dumps(row)) for row in rows))

    def has(self, table: str, owner: str | None) -> bool:
        query = "SELECT 1 FROM rows WHERE name = ? AND owner IS ? LIMIT 1"
        return self._db.execute(query, (table, owner)).fetchone() is not None

    def rows(self, table: str, owner: str, limit: int) -> list[Row]:
        query = "SELECT cells FROM rows WHERE name = ? AND owner = ? ORDER BY rowid LIMIT ?"
        return [json.loads(cells) for (cells,) in self._db.execute(query, (table, owner, limit))]

    def owners(self, table: str) -> Iterator[str]:
        query = "SELECT DISTINCT owner FROM rows WHERE name = ? AND owner IS NOT NULL"
        return (owner for (owner,) in self._db.execute(query, (table,)))
