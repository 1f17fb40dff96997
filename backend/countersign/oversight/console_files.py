"""Lays what was edited in the console over the folder, so that files which are only behind propose nothing."""

import asyncio
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from psycopg.rows import DictRow
from psycopg.types.json import Jsonb

from countersign.company import handbook as handbooks
from countersign.company.files.merging import Clash, Merged, changed_keys, content_of, merge, with_texts
from countersign.company.files.toml_edit import Key, value_at
from countersign.company.handbook import Accepted, Tampered, digest_of
from countersign.postgres.pools import Connection, fetch_all

Files = Mapping[str, str]


@dataclass(frozen=True)
class Overlaid:
    """The folder with the console's edits. In a clash, `edited` is the console's and `other` the folder's."""

    disk_wins: dict[str, str]
    console_wins: dict[str, str] | None  # None if the console's edits cannot be trusted.
    clashes: tuple[Clash, ...] = ()


async def laid_over(conn: Connection, on_disk: dict[str, str], accepted: Accepted) -> Overlaid:
    rows = await fetch_all(conn, "SELECT * FROM console_files ORDER BY path")
    if not rows:
        return Overlaid(on_disk, on_disk)
    try:
        in_force = (await handbooks.in_force(conn)).handbook.files
    except Tampered:
        # Whoever altered the version could alter these rows too. They count only if they give the accepted digest.
        copies = {row["path"]: row["in_force"] for row in rows}
        in_force = with_texts(on_disk, copies)
        if await asyncio.to_thread(digest_of, in_force) != accepted.digest:
            lost = [Clash(path, (), text, on_disk.get(path)) for path, text in copies.items()]
            return Overlaid(on_disk, None, tuple(clash for clash in lost if clash.edited != clash.other))
    return await asyncio.to_thread(_overlaid, rows, on_disk, in_force)


def _overlaid(rows: list[DictRow], on_disk: dict[str, str], in_force: Files) -> Overlaid:
    merged = {row["path"]: _merged(row, on_disk.get(row["path"]), in_force.get(row["path"])) for row in rows}
    return Overlaid(
        with_texts(on_disk, {path: each.other_wins for path, each in merged.items()}),
        with_texts(on_disk, {path: each.edit_wins for path, each in merged.items()}),
        tuple(clash for each in merged.values() for clash in each.clashes),
    )


def _merged(row: DictRow, on_disk: str | None, in_force: str | None) -> Merged:
    if on_disk == row["on_disk"]:
        return Merged(in_force, in_force)
    # After an export the folder has the console's value. Older files would then look like a new edit.
    content = content_of(row["path"], on_disk)
    brought_back = [tuple(key) for key, digest in row["replaced"] if _digest_at(content, tuple(key)) == digest]
    return merge(row["path"], row["on_disk"], in_force, on_disk, held=brought_back)


def _digest_at(content: object, key: Key) -> str:
    return digest_of(repr(value_at(content, key)))


async def note_edit(conn: Connection, paths: Collection[str], before: Files, after: Files) -> None:
    """An edit from the console was accepted."""
    for path in paths:
        old, new = content_of(path, before.get(path)), content_of(path, after.get(path))
        replaced = [(key, _digest_at(old, key)) for key in changed_keys(old, new)]
        await conn.execute(
            """INSERT INTO console_files VALUES (%s, %s, %s, %s) ON CONFLICT (path) DO UPDATE
               SET in_force = excluded.in_force, replaced = console_files.replaced || excluded.replaced""",
            (path, before.get(path), after.get(path), Jsonb(replaced)),
        )


async def note_merge(conn: Connection, paths: Collection[str], on_disk: Files, before: Files, after: Files) -> None:
    """These files on disk were accepted. A key that they changed is no longer the console's."""
    for row in await fetch_all(conn, "SELECT path, replaced FROM console_files WHERE path = ANY(%s)", (list(paths),)):
        path = row["path"]
        old, new = content_of(path, before.get(path)), content_of(path, after.get(path))
        kept = [(key, digest) for key, digest in row["replaced"] if value_at(old, key) == value_at(new, key)]
        await conn.execute(
            "UPDATE console_files SET on_disk = %s, in_force = %s, replaced = %s WHERE path = %s",
            (on_disk.get(path), after.get(path), Jsonb(kept), path),
        )


async def note_caught_up(conn: Connection, on_disk: Files) -> None:
    """A file on disk that has gained the console's edits, as by an export, is what later ones are compared with."""
    rows = await fetch_all(conn, "SELECT * FROM console_files")
    for row in rows:
        path, text = row["path"], on_disk.get(row["path"])
        if text == row["on_disk"]:
            continue
        in_force = (await handbooks.in_force(conn)).handbook.files.get(path)
        if (await asyncio.to_thread(_merged, row, text, in_force)).other_wins == in_force:
            await conn.execute("UPDATE console_files SET on_disk = %s WHERE path = %s", (text, path))
