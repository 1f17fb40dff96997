"""Writes a table whose rows each belong to a customer, under ids that are unique among all customers."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from psycopg import sql

from countersign.company.sources.bulk import as_records
from countersign.postgres.pools import Connection, fetch_all


class Owned(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def customer_id(self) -> str: ...
    def _asdict(self) -> dict[str, Any]: ...


R = TypeVar("R", bound=Owned)

# The rows of a customer who is gone, unreadable or only from a CSV file give way to those of one who is whole.
_YIELDING = """
    SELECT DISTINCT t.customer_id FROM {table} t LEFT JOIN mirrored_customers m USING (customer_id)
    WHERE t.id = ANY(%s) AND (m.customer_id IS NULL OR m.gone OR m.problem IS NOT NULL)
"""
_STORED = "SELECT {columns} FROM {table} t WHERE customer_id = ANY(%s) AND {theirs}"
_REMOVE = "DELETE FROM {table} t WHERE id = ANY(%s) AND customer_id = ANY(%s) AND {theirs}"
_UPSERT = """
    INSERT INTO {table} AS t ({columns})
    SELECT {columns} FROM jsonb_populate_recordset(NULL::{table}, %s) WITH ORDINALITY ORDER BY ordinality
    ON CONFLICT (id) DO UPDATE SET {updates} WHERE t.customer_id = excluded.customer_id AND {theirs}
"""
_HOLDERS = "SELECT id, customer_id FROM {table} WHERE id = ANY(%s)"


@dataclass(frozen=True)
class OwnedRows(Generic[R]):
    """The caller holds the customers' locks."""

    table: str
    noun: str
    record: Callable[..., R]
    columns: tuple[str, ...]
    theirs: str = "true"  # Which rows of `t` are the source's to change.

    async def yielding_holders(self, conn: Connection, rows: Sequence[R]) -> set[str]:
        if not rows:
            return set()
        found = await fetch_all(conn, self._statement(_YIELDING), ([row.id for row in rows],))
        return {row["customer_id"] for row in found}

    async def stored(self, conn: Connection, customer_ids: Collection[str]) -> dict[str, R]:
        if not customer_ids:
            return {}
        rows = await fetch_all(conn, self._statement(_STORED), (list(customer_ids),))
        return {row["id"]: self.record(**row) for row in rows}

    async def replace(
        self, conn: Connection, stored: Mapping[str, R], rows: Sequence[R], yielding: Collection[str]
    ) -> dict[str, str]:
        """Returns why, for each customer who lacks a row because another customer's has its id."""
        # Compared here: Postgres cannot tell how many rows a parameter holds, and would pair each with each.
        wanted = {(row.id, row.customer_id) for row in rows}
        if vanished := [row for row in stored.values() if (row.id, row.customer_id) not in wanted]:
            await self._remove(conn, vanished, {row.customer_id for row in vanished})
        changed = [row for row in rows if stored.get(row.id) != row]
        if not changed:
            return {}
        if yielding:
            await self._remove(conn, changed, yielding)
        # One statement may not touch a row twice. Of two claims to an id, that of its holder stands.
        claims: dict[str, R] = {}
        for row in changed:
            if row.id not in claims or (row.id in stored and stored[row.id].customer_id == row.customer_id):
                claims[row.id] = row
        await conn.execute(self._statement(_UPSERT), (as_records(row._asdict() for row in claims.values()),))

        found = await fetch_all(conn, self._statement(_HOLDERS), (list(claims),))
        holders = {row["id"]: row["customer_id"] for row in found}
        return {
            row.customer_id: f"{self.noun} {row.id!r} is also on another customer. An id must be unique."
            for row in changed
            if holders.get(row.id) != row.customer_id
        }

    async def _remove(self, conn: Connection, rows: Sequence[R], holders: Collection[str]) -> None:
        await conn.execute(self._statement(_REMOVE), ([row.id for row in rows], list(holders)))

    def _statement(self, template: str) -> str:
        changing = (sql.Identifier(name) for name in self.columns if name not in ("id", "customer_id"))
        composed = sql.SQL(template).format(
            table=sql.Identifier(self.table),
            columns=sql.SQL(", ").join(map(sql.Identifier, self.columns)),
            updates=sql.SQL(", ").join(sql.SQL("{0} = excluded.{0}").format(name) for name in changing),
            theirs=sql.SQL(self.theirs),
        )
        return composed.as_string()
