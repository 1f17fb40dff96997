"""The versions of the handbook, as the audit log tells them."""

import asyncio
from collections.abc import Sequence
from datetime import datetime
from typing import Literal
from uuid import UUID

from psycopg.rows import DictRow
from pydantic import Field

from countersign.company.files.paths import is_from_help_centre
from countersign.errors import Conflict, NotFound
from countersign.oversight import policy_history
from countersign.oversight.policy_rejections import differing
from countersign.postgres.pools import Connection, fetch_all
from countersign.views.audit import ACCEPTED_FILES
from countersign.views.base import Page, View
from countersign.views.policy_files import FileDiff, diff_of

_PAGE = 30


class VersionSummary(View):
    version: int
    in_force: bool
    origin: Literal["disk", "console", "help_centre"]
    author: str | None = Field(description="Who made it in the console.")
    accepted_by: str
    accepted_at: datetime
    paths: list[str] = Field(description="The files that it changed. None for the first version.")
    keys: Sequence[str] = Field((), description="Those of policy.toml that were changed in the console.")
    undoes: int | None = None
    restores: int | None = None


class TurnedTicket(View):
    id: UUID
    number: int


class Version(VersionSummary):
    previous: int | None
    files: list[FileDiff]
    problem: str | None = Field(description="Why there is no diff.")
    replayed: int | None = Field(description="How many tickets had been replayed when it was accepted, if any had.")
    turned: list[TurnedTicket] = Field(description="Those that came out differently.")


async def _entries(conn: Connection, below: int | None, limit: int) -> list[DictRow]:
    return await fetch_all(
        conn,
        f"""SELECT e.version, e.at AS accepted_at, e.data,
                   coalesce(e.data -> 'files', ({ACCEPTED_FILES}), '[]') AS paths,
                   e.version = (SELECT audited_version::bigint FROM policy_standing) AS in_force,
                   coalesce(accepter.name, e.actor_id) AS accepted_by,
                   coalesce(author.name, e.data ->> 'author_id') AS author
            FROM (
                SELECT * FROM {policy_history.ENTRIES} e WHERE version < coalesce(%s, version + 1)
                ORDER BY position DESC LIMIT %s
            ) e
            LEFT JOIN actors accepter ON accepter.id = e.actor_id
            LEFT JOIN actors author ON author.id = e.data ->> 'author_id'
            ORDER BY e.position DESC""",
        (below, limit),
    )


def _summary(row: DictRow) -> VersionSummary:
    is_listed = row["paths"] and all(map(is_from_help_centre, row["paths"]))
    origin = "console" if row["author"] else "help_centre" if is_listed else "disk"
    return VersionSummary.model_validate(row["data"] | row | {"origin": origin})


async def list_versions(conn: Connection, below: int | None) -> Page[VersionSummary]:
    rows = await _entries(conn, below, _PAGE + 1)
    items = [*map(_summary, rows[:_PAGE])]
    return Page(items=items, next_cursor=str(items[-1].version) if len(rows) > _PAGE else None)


async def version_view(conn: Connection, version: int) -> Version:
    rows = await _entries(conn, version + 1, 1)
    if not rows or rows[0]["version"] != version:
        raise NotFound("version_not_found", f"There is no version {version}.")
    previous, data = await policy_history.version_before(conn, version), rows[0]["data"]
    try:
        after = await policy_history.files_of(conn, version)
        before = await policy_history.files_of(conn, previous) if previous else after
        files, problem = await asyncio.to_thread(_diffs, before, after), None
    except Conflict as error:
        files, problem = [], error.detail
    turned = await fetch_all(
        conn, "SELECT id, number FROM tickets WHERE id = ANY(%s::uuid[]) ORDER BY number", (data.get("turned", []),)
    )
    return Version(
        **_summary(rows[0]).model_dump(),
        previous=previous,
        files=files,
        problem=problem,
        replayed=data.get("replayed"),
        turned=[*map(TurnedTicket.model_validate, turned)],
    )


def _diffs(before: dict[str, str], after: dict[str, str]) -> list[FileDiff]:
    return [diff_of(path, before.get(path), after.get(path)) for path in differing(before, after)]
