"""Edits to the company's files that a person rejected. They stay on disk, so later changes hold them again."""

import asyncio
import difflib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from psycopg.rows import DictRow

from countersign.postgres.pools import Connection, fetch_all

Files = Mapping[str, str]


@dataclass(frozen=True)
class Rejection:
    by: str  # An actor's id.
    at: datetime
    lines: tuple[str, ...] | None  # The rejected lines that the edit holds, each with its sign. None if it is the same.

    @property
    def is_whole(self) -> bool:
        return self.lines is None


async def record(conn: Connection, paths: Sequence[str], before: Files, after: Files, *, by: str) -> None:
    await conn.execute(
        """INSERT INTO policy_rejections (path, before, after, rejected_by)
           SELECT *, %s FROM unnest(%s::text[], %s::text[], %s::text[])""",
        (by, list(paths), [before.get(path) for path in paths], [after.get(path) for path in paths]),
    )


async def forget(conn: Connection, paths: Sequence[str]) -> None:
    await conn.execute("DELETE FROM policy_rejections WHERE path = ANY(%s)", (list(paths),))


async def found_in(conn: Connection, before: Files, after: Files) -> dict[str, Rejection]:
    """By path, the files whose edit was rejected, or holds part of one that was."""
    paths = differing(before, after)
    rows = await fetch_all(conn, "SELECT * FROM policy_rejections WHERE path = ANY(%s) ORDER BY id", (paths,))
    return await asyncio.to_thread(_matched, rows, before, after) if rows else {}


def differing(before: Files, after: Files) -> list[str]:
    return sorted(path for path in {*before, *after} if before.get(path) != after.get(path))


def _matched(rows: Sequence[DictRow], before: Files, after: Files) -> dict[str, Rejection]:
    found = {
        row["path"]: Rejection(row["rejected_by"], row["rejected_at"], None)
        for row in rows
        if row["after"] == after.get(row["path"])
    }
    for row in rows:
        path, earlier = row["path"], found.get(row["path"])
        if earlier and earlier.is_whole:
            continue
        rejected = set(_edits(row["before"], row["after"], with_reworded=False))
        if again := [line for line in _edits(before.get(path), after.get(path)) if line in rejected]:
            lines = (*(earlier.lines or () if earlier else ()), *again)
            found[path] = Rejection(row["rejected_by"], row["rejected_at"], tuple(dict.fromkeys(lines)))
    return found


def _edits(before: str | None, after: str | None, *, with_reworded: bool = True) -> Iterator[str]:
    """The lines removed and added. Any other wording of a line removes it too, so that alone is not the same edit."""
    old, new = _lines(before), _lines(after)
    for kind, start, end, new_start, new_end in difflib.SequenceMatcher(None, old, new).get_opcodes():
        if kind == "equal":
            continue
        if with_reworded or end - start > new_end - new_start:
            yield from (f"-{line}" for line in old[start:end])
        yield from (f"+{line}" for line in new[new_start:new_end])


def _lines(text: str | None) -> list[str]:
    return [" ".join(line.split()) for line in (text or "").splitlines() if line.strip()]
