"""A company's further tables. Their rows share one view, so a query reaches each through a CTE that code writes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from psycopg import sql

ColumnType = Literal["text", "integer", "numeric", "boolean", "date", "timestamptz"]

SHARED_VIEW = "source_rows"


@dataclass(frozen=True)
class ExtraTable:
    name: str
    description: str
    columns: Mapping[str, ColumnType]


def with_tables(checked: str, tables: Sequence[ExtraTable]) -> str:
    """The query is nested, so that its own CTEs hide these as they would hide a view."""
    if not tables:
        return checked
    return f"WITH {', '.join(_definition(table).as_string() for table in tables)} SELECT * FROM ({checked}) AS result"


def _definition(table: ExtraTable) -> sql.Composed:
    columns = sql.SQL(", ").join(
        sql.SQL("(cells ->> {})::{} AS {}").format(
            name, sql.SQL("bigint" if kind == "integer" else kind), sql.Identifier(name)
        )
        for name, kind in table.columns.items()
    )
    # Materialized, or a cast could be tried on another table's row before that row is left out.
    return sql.SQL("{} AS MATERIALIZED (SELECT {} FROM {} WHERE table_name = {})").format(
        sql.Identifier(table.name), columns, sql.Identifier(SHARED_VIEW), table.name
    )
