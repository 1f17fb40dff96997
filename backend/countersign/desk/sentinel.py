"""Files on disk change nothing by themselves. They wait as a change until a person accepts or rejects them."""

import asyncio
import contextlib
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Literal

from psycopg.types.json import Jsonb

from countersign.company import handbook as handbooks
from countersign.company.candidate import Candidate
from countersign.company.handbook import Accepted, Handbook, Tampered
from countersign.desk import audit
from countersign.domain.authority import Actor
from countersign.errors import Conflict, Forbidden, Refusal, SetupError
from countersign.postgres.pools import Connection, fetch_one, fetch_optional

Verdict = Literal["accept", "reject"]

# A change that no replica has had on disk for this long is withdrawn.
_ABANDONED_AFTER = timedelta(seconds=15)


@dataclass(frozen=True)
class Change:
    digest: str
    files: dict[str, str]
    problem: str | None
    noticed_at: datetime
    accepted: Accepted
    before: dict[str, str]  # What it is shown against.
    replay: dict[str, Any] | None

    @property
    def paths(self) -> list[str]:
        return sorted(path for path in {*self.before, *self.files} if self.before.get(path) != self.files.get(path))

    @property
    def docs_only(self) -> bool:
        return not self.accepted.tampered and {path.partition("/")[0] for path in self.paths} == {"docs"}


async def _lock(conn: Connection) -> None:
    await conn.execute("SELECT pg_advisory_xact_lock(4, 0)")


async def notice(conn: Connection, found: Candidate, *, replaces: str | None = None) -> None:
    """Record what a replica has on disk now. `replaces` is the digest of what it had before."""
    digest = found.digest
    async with conn.transaction():
        await _lock(conn)
        await conn.execute(
            "DELETE FROM policy_changes WHERE digest <> %s AND (digest = %s OR seen_at < now() - %s)",
            (digest, replaces, _ABANDONED_AFTER),
        )
        accepted = await handbooks.last_accepted(conn)
        if accepted is None or (accepted.digest == digest and not accepted.tampered):
            await conn.execute("DELETE FROM policy_changes WHERE digest = %s", (digest,))
            return
        if (await conn.execute("UPDATE policy_changes SET seen_at = now() WHERE digest = %s", (digest,))).rowcount:
            return
    # Outside the transaction, since many rules take a while to compile.
    problem = await _problem_with(conn, found)
    await conn.execute(
        "INSERT INTO policy_changes (digest, files, problem) VALUES (%s, %s, %s) ON CONFLICT DO NOTHING",
        (digest, Jsonb(found.files), problem),
    )


async def notice_at_start(conn: Connection, found: Candidate) -> None:
    # What this replica had before it stopped is not known. Another that has a change on disk raises it again.
    await conn.execute("DELETE FROM policy_changes WHERE digest <> %s AND NOT rejected", (found.digest,))
    await notice(conn, found)


async def _parse(conn: Connection, found: Candidate) -> Handbook:
    handbook = await asyncio.to_thread(found.parse)
    held, named = (await fetch_one(conn, "SELECT name FROM company"))["name"], handbook.policy.company
    if named != held:
        raise SetupError(f"policy.toml is for {named!r}, but this database holds the company {held!r}.")
    return handbook


async def _problem_with(conn: Connection, found: Candidate) -> str | None:
    try:
        await _parse(conn, found)
    except SetupError as error:
        return str(error)
    return None


async def pending_digest(conn: Connection) -> str | None:
    """While the stored version is tampered with, any files will do: accepting them is the way out."""
    accepted = await handbooks.last_accepted(conn)
    row = accepted and await fetch_optional(
        conn,
        """SELECT digest FROM policy_changes WHERE %s OR (NOT rejected AND digest <> %s)
           ORDER BY noticed_at DESC LIMIT 1""",
        (accepted.tampered, accepted.digest),
    )
    return str(row["digest"]) if row else None


async def pending(conn: Connection) -> Change | None:
    digest = await pending_digest(conn)
    return await _read(conn, digest) if digest else None


async def change_to(conn: Connection, found: Candidate) -> Change | None:
    """What accepting these files would change, whether or not a replica has them. Stores nothing."""
    accepted = await handbooks.last_accepted(conn)
    if accepted is None or (accepted.digest == found.digest and not accepted.tampered):
        return None
    noticed = await _read(conn, found.digest)
    return Change(
        found.digest,
        found.files,
        await _problem_with(conn, found),
        noticed.noticed_at if noticed else datetime.now().astimezone(),
        accepted,
        await _shown_against(conn, accepted, found.digest),
        noticed.replay if noticed else None,
    )


async def _read(conn: Connection, digest: str) -> Change | None:
    row = await fetch_optional(conn, "SELECT * FROM policy_changes WHERE digest = %s", (digest,))
    accepted = await handbooks.last_accepted(conn)
    if row is None or accepted is None:
        return None
    replay = row["replay"] if row["replay_version"] == accepted.version else None
    before = await _shown_against(conn, accepted, digest)
    return Change(digest, row["files"], row["problem"], row["noticed_at"], accepted, before, replay)


async def _shown_against(conn: Connection, accepted: Accepted, digest: str) -> dict[str, str]:
    if digest == accepted.digest:
        # These are the accepted files, so the difference is what was done to the stored ones.
        return await handbooks.stored_files(conn)
    # Never against altered files: whoever altered the disk to match would hide the change.
    with contextlib.suppress(Tampered):
        return dict((await handbooks.in_force(conn)).handbook.files)
    return {}


def refusal_of(verdict: Verdict, change: Change, actor: Actor) -> Refusal | None:
    if not actor.is_at_least("lead" if change.docs_only else "admin"):
        who = "a lead or an admin" if change.docs_only else "an admin"
        return Forbidden("role_too_low", f"Only {who} can decide this change.")
    if verdict == "accept" and change.problem:
        return Conflict("policy_invalid", "The files have a problem. Mend them first.")
    if verdict == "reject" and change.accepted.tampered:
        return Conflict("policy_tampered", "The stored policy was altered, so there is nothing to fall back on.")
    return None


async def decide(
    conn: Connection, digest: str, verdict: Verdict, actor: Actor, *, found: Candidate | None = None
) -> None:
    """Decide the pending change, or else the files in `found`. The digest says which files the person saw."""
    async with conn.transaction():
        await _lock(conn)
        change = await (change_to(conn, found) if found else pending(conn))
        if change is None or change.digest != digest:
            raise Conflict("policy_change_stale", "That change was decided, or the files have changed. Look again.")
        if refusal := refusal_of(verdict, change, actor):
            raise refusal
        await (_accept if verdict == "accept" else _reject)(conn, change, actor)


async def _accept(conn: Connection, change: Change, actor: Actor) -> None:
    waiting = Candidate(change.files)
    if waiting.digest != change.digest:
        raise Conflict(
            "policy_change_stale", "The stored change was altered. Run `countersign policy accept --company`."
        )
    try:
        handbook = await _parse(conn, waiting)
    except SetupError as error:
        raise Conflict("policy_invalid", str(error)) from None
    await conn.execute("DELETE FROM policy_changes WHERE digest = %s", (change.digest,))
    await put_in_force(conn, handbook, actor.id, mends=change.accepted.tampered)


async def _reject(conn: Connection, change: Change, actor: Actor) -> None:
    await conn.execute(
        """INSERT INTO policy_changes (digest, files, problem, rejected) VALUES (%s, %s, %s, true)
           ON CONFLICT (digest) DO UPDATE SET rejected = true""",
        (change.digest, Jsonb(change.files), change.problem),
    )
    await audit.record(conn, actor.id, "policy.rejected", digest=change.digest)


async def put_in_force(conn: Connection, handbook: Handbook, actor_id: str, *, mends: bool = False) -> None:
    async with conn.transaction():
        version = await handbooks.store(conn, handbook, accepted_by=actor_id)
        await audit.record(
            conn, actor_id, "policy.accepted", version=version, digest=handbook.digest, mends=mends or None
        )
