"""Builds the parts of a statement that name columns, so that each role's grants can be checked column by column."""

from collections.abc import Iterable


def assignments(names: Iterable[str]) -> list[str]:
    """The names come from our own code, never from a request."""
    return [f"{name} = %({name})s" for name in names]


def insertion(table: str, names: Iterable[str], **expressions: str) -> str:
    values = {name: f"%({name})s" for name in names} | expressions
    return f"INSERT INTO {table} ({', '.join(values)}) VALUES ({', '.join(values.values())}) RETURNING id"
