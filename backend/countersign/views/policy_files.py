"""What every change to the handbook shows, wherever it was made: its diff, conflicts and warnings."""

import asyncio
import difflib
import json
from collections.abc import Iterable
from typing import Literal

from pydantic import Field

from countersign.company import figures
from countersign.company.files.merging import Clash
from countersign.company.handbook import Handbook
from countersign.postgres.pools import Connection, fetch_all
from countersign.views.base import View

_MOST_WARNINGS = 100
# By the two versions' digests. An open page asks again every few seconds, and a long help centre is slow to read.
_warnings: dict[tuple[str, str], list["FigureWarning"]] = {}


class FileDiff(View):
    path: str
    status: Literal["added", "removed", "changed"]
    diff: str = Field(description="A unified diff.")


class PolicyConflict(View):
    path: str
    key: str | None = Field(description="The key in policy.toml. Null if it concerns the whole file.")
    console: str | None = Field(description="The key's value as edited in the console. Null if there is none.")
    other: str | None = Field(description="Its value on disk, or for an edit, in force. Null if there is none.")


class FigureWarning(View):
    """An article states a figure that the policy contradicts."""

    source: str
    title: str
    sentence: str
    stated: str
    key: str = Field(description="The key in policy.toml.")
    expected: str


def diff_of(path: str, before: str | None, after: str | None) -> FileDiff:
    lines = difflib.unified_diff(
        (before or "").splitlines(keepends=True),
        (after or "").splitlines(keepends=True),
        "/dev/null" if before is None else f"a/{path}",
        "/dev/null" if after is None else f"b/{path}",
    )
    return FileDiff(
        path=path,
        status="added" if before is None else "removed" if after is None else "changed",
        diff="".join(line if line.endswith("\n") else f"{line}\n" for line in lines),
    )


def conflict_of(clash: Clash) -> PolicyConflict:
    console, other = (
        json.dumps(value, ensure_ascii=False, default=str) if clash.key and value is not None else None
        for value in (clash.edited, clash.other)
    )
    return PolicyConflict(path=clash.path, key=".".join(clash.key) or None, console=console, other=other)


async def warnings_of(before: Handbook, after: Handbook) -> list[FigureWarning]:
    known = _warnings.get((before.digest, after.digest))
    if known is None:
        found = await asyncio.to_thread(figures.raised_by, before, after)
        if len(_warnings) > _MOST_WARNINGS:
            _warnings.clear()
        known = _warnings[before.digest, after.digest] = [*map(FigureWarning.model_validate, found[:_MOST_WARNINGS])]
    return known


async def names_of(conn: Connection, actor_ids: Iterable[str | None]) -> dict[str, str]:
    rows = await fetch_all(conn, "SELECT * FROM actors WHERE id = ANY(%s)", (list(filter(None, actor_ids)),))
    return {row["id"]: row["name"] for row in rows}
