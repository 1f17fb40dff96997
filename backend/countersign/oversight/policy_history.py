"""The versions that were accepted. Each is checked against the audit log before it is read."""

import asyncio

from countersign.company.handbook import digest_of, in_force, stored_files
from countersign.errors import Conflict, NotFound
from countersign.postgres.pools import Connection, fetch_optional

ENTRIES = """(
    SELECT (data ->> 'version')::bigint AS version, position, at, actor_id, data
    FROM audit WHERE event = 'policy.accepted'
)"""


async def files_of(conn: Connection, version: int) -> dict[str, str]:
    entry = await fetch_optional(conn, f"SELECT data FROM {ENTRIES} e WHERE version = %s", (version,))
    if entry is None:
        raise NotFound("version_not_found", f"There is no version {version}.")
    if (current := await in_force(conn)).handbook.digest == entry["data"]["digest"]:
        return dict(current.handbook.files)
    files = await stored_files(conn, version)
    if await asyncio.to_thread(digest_of, files) != entry["data"]["digest"]:
        raise Conflict("version_tampered", f"The stored version {version} is not the one that was accepted.")
    return files


async def version_before(conn: Connection, version: int) -> int | None:
    row = await fetch_optional(conn, f"SELECT max(version) AS version FROM {ENTRIES} e WHERE version < %s", (version,))
    return row["version"] if row else None
