"""An article that a help centre no longer shows to everyone leaves the docs at once. Only adding needs a person."""

import asyncio
from dataclasses import dataclass

from countersign.company import handbook as handbooks
from countersign.company.docs.articles import Doc
from countersign.company.handbook import Handbook
from countersign.company.help_centre import stored
from countersign.oversight import audit, policy_versions
from countersign.postgres.advisory import Lock, take_lock
from countersign.postgres.pools import Connection


@dataclass(frozen=True)
class Withdrawal:
    docs: list[Doc]
    last_version: int  # The last one that held them.


async def withdraw(conn: Connection) -> Withdrawal | None:
    """Puts a version without them in force."""
    if not await _no_longer_public(conn):
        return None
    async with conn.transaction():
        await take_lock(conn, Lock.POLICY_CHANGE)
        if not (gone := await _no_longer_public(conn)):
            return None
        paths, before = {doc.source for doc in gone}, await handbooks.in_force(conn)
        kept = {path: text for path, text in before.handbook.files.items() if path not in paths}
        after = await asyncio.to_thread(Handbook.of, kept)
        await policy_versions.put_in_force(conn, after, audit.SYSTEM, files=sorted(paths))
    return Withdrawal(gone, before.version)


async def _no_longer_public(conn: Connection) -> list[Doc]:
    listed = await stored.by_folder(conn)
    # While the stored version is altered nothing is quoted, and a new one would hide that it was.
    if not listed or await handbooks.is_tampered(conn):
        return []
    docs = (await handbooks.in_force(conn)).handbook.docs
    return [
        doc
        for folder, files in listed.items()
        for doc in docs
        if doc.source.startswith(folder) and doc.source not in files
    ]
