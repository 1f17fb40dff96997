"""Reads one column that has been added to a file whose rows are loaded already. No other cell is taken from it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from countersign.company.files.problems import Problems
from countersign.company.files.tables.cells import parse_email, parse_id, parse_only_for, quoted
from countersign.company.files.tables.customers import role_of
from countersign.company.files.tables.seen_ids import SeenIds, seen_ids
from countersign.company.files.tables.table import Row, Table
from countersign.postgres.pools import Connection, fetch_one

_STAGE = "CREATE TEMPORARY TABLE added (line bigint, id text, email text, value text)"
_STRAY_INVOICES = """
    SELECT a.line, a.value,
           CASE WHEN i.id IS NULL THEN 'is not among the invoices'
                WHEN i.customer_id <> b.customer_id THEN 'belongs to customer ' || i.customer_id
                ELSE 'is in ' || i.currency || ', and this row in ' || b.currency
           END AS mismatch
    FROM added a JOIN billing b USING (id) LEFT JOIN invoices i ON i.id = a.value
    WHERE (i.customer_id, i.currency) IS DISTINCT FROM (b.customer_id, b.currency)
    ORDER BY a.line
"""
_NOTE_LOADED = """
    UPDATE company SET loaded_columns = array_remove(ARRAY[
        (SELECT 'role' FROM contacts WHERE role <> 'billing' LIMIT 1),
        (SELECT 'invoice_id' FROM billing WHERE invoice_id IS NOT NULL LIMIT 1),
        (SELECT 'only_for' FROM incidents WHERE only_for IS NOT NULL LIMIT 1)
    ], NULL)
"""

_Cells = tuple[str | None, str | None, str | None]  # The row's id, a contact's address, and the column's value.


@dataclass(frozen=True)
class AddedColumn:
    table: str
    name: str
    read: Callable[[Row, SeenIds], _Cells]
    matches: str  # Which of the stored rows `t` a row `a` of the file stands for.
    strays: str | None = None  # Finds the values that do not fit their stored row.

    async def load(self, owner: Connection, table: Table, problems: Problems) -> bool:
        """False if the file does not have the column, or gives it no value yet."""
        if self.name not in table.places:
            return False
        table.problems = problems
        await owner.execute(_STAGE)
        count = 0
        with seen_ids() as register:
            async with owner.cursor() as cursor, cursor.copy("COPY added FROM STDIN") as copy:
                for cells in self._filled(table, register):
                    await copy.write_row(cells)
                    count += 1
        if count:
            await self._store(owner, table)
        await owner.execute("DROP TABLE added")
        return bool(count)

    def _filled(self, table: Table, register: SeenIds) -> Iterator[tuple[int, *_Cells]]:
        for row in table:
            if (cells := self.read(row, register))[-1]:
                yield row.line, *cells

    async def _store(self, owner: Connection, table: Table) -> None:
        await owner.execute("ANALYZE added")
        if self.strays:
            async with owner.cursor("strays") as cursor:
                async for row in await cursor.execute(self.strays):
                    cause = f"{quoted(row['value'])} {row['mismatch']}. Correct it, or clear the cell."
                    table.problems.add_at(table.name, row["line"], table.header.heading(self.name), cause)
        await owner.execute(f"UPDATE {self.table} t SET {self.name} = a.value FROM added a WHERE {self.matches}")
        await owner.execute("UPDATE company SET loaded_columns = loaded_columns || %s::text", (self.name,))
        unmatched = f"SELECT count(*) FROM added a WHERE NOT EXISTS (SELECT FROM {self.table} t WHERE {self.matches})"
        if count := (await fetch_one(owner, unmatched))["count"]:
            table.problems.note(f"{table.name}: rows that were not there at the first start are left out ({count:,}).")


def _role(row: Row, register: SeenIds) -> _Cells:
    customer_id, email = row.read("customer_id", parse_id), row.read("email", parse_email)
    role = role_of(row, register, customer_id, email)
    return customer_id, email, None if role == "billing" else role


def _by_id(column: str, parse: Callable[[str], str]) -> Callable[[Row, SeenIds], _Cells]:
    def read(row: Row, _: SeenIds) -> _Cells:
        value = row.optional(column, parse, None)
        return value and row.optional("id", parse_id, None), None, value

    return read


_COLUMNS = (
    AddedColumn("contacts", "role", _role, "(t.customer_id, lower(t.email)) = (a.id, lower(a.email))"),
    AddedColumn("billing", "invoice_id", _by_id("invoice_id", parse_id), "t.id = a.id", _STRAY_INVOICES),
    AddedColumn("incidents", "only_for", _by_id("only_for", parse_only_for), "t.id = a.id"),
)


async def unread(owner: Connection) -> list[AddedColumn]:
    loaded = (await fetch_one(owner, "SELECT loaded_columns FROM company"))["loaded_columns"]
    return [column for column in _COLUMNS if column.name not in loaded]


async def note_first_load(owner: Connection) -> None:
    await owner.execute(_NOTE_LOADED)
