"""What each help centre held when it was last listed."""

import asyncio
from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import timedelta

from psycopg.types.json import Jsonb

from countersign.company.files.candidate import Candidate
from countersign.company.handbook import digest_of
from countersign.company.help_centre.pages import folder_of
from countersign.postgres.pools import Connection, fetch_all, fetch_one

# Each one's digest and files. They are asked for every few seconds, and seldom change.
_known: dict[str, tuple[str | None, dict[str, str]]] = {}


async def by_folder(conn: Connection) -> dict[str, dict[str, str]]:
    """The files of every help centre that is or was connected."""
    found = {}
    for row in await fetch_all(conn, "SELECT name, digest FROM help_centres"):
        name = row["name"]
        if name not in _known or _known[name][0] != row["digest"]:
            _known[name] = await _read(conn, name)
        found[folder_of(name)] = _known[name][1]
    return found


async def laid_over(conn: Connection, found: Candidate) -> Candidate:
    """The company folder, with each help centre's articles in place of whatever it has at their paths."""
    for folder, articles in (await by_folder(conn)).items():
        others = {path: text for path, text in found.files.items() if not path.startswith(folder)}
        found = replace(found, files=others | articles)
    return found


async def files_of(conn: Connection, name: str) -> dict[str, str]:
    return (await _read(conn, name))[1]


async def _read(conn: Connection, name: str) -> tuple[str | None, dict[str, str]]:
    row = await fetch_one(conn, "SELECT digest, files FROM help_centres WHERE name = %s", (name,))
    # The executor writes them, and must not be able to offer a policy or a rule.
    return row["digest"], {path: text for path, text in row["files"].items() if path.startswith(folder_of(name))}


async def connect_only(conn: Connection, names: Collection[str]) -> None:
    """These are listed at once. Any other is emptied, since nobody would notice an article of it being restricted."""
    await conn.execute(
        """UPDATE help_centres SET files = '{}', digest = NULL, next_listing_at = NULL, problem = NULL
           WHERE name <> ALL(%s) AND next_listing_at IS NOT NULL""",
        (list(names),),
    )
    for name in names:
        await conn.execute(
            """INSERT INTO help_centres (name, next_listing_at) VALUES (%s, now())
               ON CONFLICT (name) DO UPDATE SET next_listing_at = now()""",
            (name,),
        )


async def take_turn(conn: Connection, name: str, every: timedelta) -> bool:
    """Whether this worker is the one to list it now."""
    taken = await conn.execute(
        """UPDATE help_centres SET next_listing_at = now() + %s
           WHERE name = %s AND coalesce(next_listing_at <= now(), true)""",
        (every, name),
    )
    return bool(taken.rowcount)


async def keep(conn: Connection, name: str, files: Mapping[str, str], *, whole: bool, problem: str | None) -> None:
    digest = await asyncio.to_thread(digest_of, files)
    await conn.execute(
        "UPDATE help_centres SET problem = %s, worked_at = CASE WHEN %s THEN now() ELSE worked_at END WHERE name = %s",
        (problem, whole, name),
    )
    await conn.execute(
        "UPDATE help_centres SET files = %s, digest = %s WHERE name = %s AND digest IS DISTINCT FROM %s",
        (Jsonb(files), digest, name, digest),
    )
