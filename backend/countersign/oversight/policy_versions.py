"""Files on disk change nothing by themselves. They wait as a change until a person accepts or rejects them."""

import asyncio
import contextlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any, Literal

from psycopg.types.json import Jsonb

from countersign.company import handbook as handbooks
from countersign.company.files.candidate import Candidate
from countersign.company.files.merging import Clash, with_texts
from countersign.company.files.paths import is_for_a_lead
from countersign.company.handbook import Accepted, Handbook, Tampered
from countersign.company.help_centre import stored as help_centres
from countersign.domain.authority import Actor
from countersign.errors import Conflict, Forbidden, Invalid, Refusal, SetupError
from countersign.oversight import audit, console_files, policy_rejections
from countersign.oversight.policy_rejections import Rejection, differing
from countersign.postgres.advisory import Lock, take_lock
from countersign.postgres.pools import Connection, fetch_one, fetch_optional

Verdict = Literal["accept", "reject"]
Side = Literal["disk", "console"]

# A change that no replica has had on disk for this long is withdrawn.
_ABANDONED_AFTER = timedelta(seconds=15)


@dataclass(frozen=True)
class Change:
    digest: str  # Of `on_disk`.
    on_disk: dict[str, str]
    files: dict[str, str]  # Those on disk, with the console's edits wherever the two do not clash.
    clashes: tuple[Clash, ...]
    console_wins: dict[str, str] | None  # Like `files`, but with all of the console's edits, if they can be trusted.
    problem: str | None  # Why the `offered` files cannot be accepted.
    noticed_at: datetime
    accepted: Accepted
    before: dict[str, str]  # What it is shown against.
    rejections: dict[str, Rejection]  # By path.
    replay: dict[str, Any] | None

    @cached_property
    def paths(self) -> list[str]:
        return differing(self.before, self.files)

    @property
    def undecided(self) -> list[str]:
        return [path for path in self.paths if not (path in self.rejections and self.rejections[path].is_whole)]

    @cached_property
    def offered(self) -> list[str]:
        """What is accepted when no file is named. A rejected edit never goes in along with other files."""
        if self.accepted.tampered:
            return self.paths
        return [path for path in self.paths if path not in self.rejections] or self.undecided or self.paths

    def meant_by(self, verdict: Verdict) -> list[str]:
        """The files of a decision that names none."""
        return self.offered if verdict == "accept" else self.undecided or self.paths

    def files_with(self, paths: Collection[str]) -> dict[str, str]:
        """The version that accepting these files would make."""
        if self.accepted.tampered:
            return self.files
        chosen = set(paths)
        kept = {path: text for path, text in self.before.items() if path not in chosen}
        return kept | {path: text for path, text in self.files.items() if path in chosen}

    def is_docs_only(self, paths: Collection[str]) -> bool:
        return not self.accepted.tampered and bool(paths) and all(map(is_for_a_lead, paths))

    @cached_property
    def is_complete(self) -> bool:
        """False if some of the folder could not be read, or the stored copy was altered."""
        return Candidate(self.on_disk).digest == self.digest

    @property
    def is_nothing(self) -> bool:
        """The folder is as in force, or only lacks what was edited in the console."""
        return not self.accepted.tampered and not self.paths and self.is_complete


async def record_files_on_disk(conn: Connection, found: Candidate, *, replaces: str | None = None) -> None:
    """Record what a replica has on disk now. `replaces` is the digest of what it had before.

    The caller has laid the help centres' articles over `found`.
    """
    digest = found.digest
    async with conn.transaction():
        await take_lock(conn, Lock.POLICY_CHANGE)
        await conn.execute(
            "DELETE FROM policy_changes WHERE digest <> %s AND (digest = %s OR seen_at < now() - %s)",
            (digest, replaces, _ABANDONED_AFTER),
        )
        accepted = await handbooks.last_accepted(conn)
        if accepted and not accepted.tampered and not found.unreadable:
            await console_files.note_caught_up(conn, found.files)
        if accepted is None or await _changes_nothing(conn, found, accepted):
            await conn.execute("DELETE FROM policy_changes WHERE digest = %s", (digest,))
            return
        seen = "UPDATE policy_changes SET seen_at = now() WHERE digest = %s RETURNING checked_version"
        if (row := await fetch_optional(conn, seen, (digest,))) and row["checked_version"] == accepted.version:
            return
    # Outside the transaction, since many rules take a while to compile.
    if change := await change_to(conn, found):
        await conn.execute(
            """INSERT INTO policy_changes (digest, files, problem, checked_version) VALUES (%s, %s, %s, %s)
               ON CONFLICT (digest) DO UPDATE
               SET problem = excluded.problem, checked_version = excluded.checked_version""",
            (digest, Jsonb(found.files), change.problem, change.accepted.version),
        )


async def _changes_nothing(conn: Connection, found: Candidate, accepted: Accepted) -> bool:
    if accepted.tampered or found.unreadable:
        return False
    if accepted.digest == found.digest:
        return True
    overlaid = await console_files.laid_over(conn, found.files, accepted)
    return overlaid.disk_wins == (await handbooks.in_force(conn)).handbook.files


async def record_files_at_start(conn: Connection, found: Candidate) -> None:
    found = await help_centres.laid_over(conn, found)
    # What this replica had before it stopped is not known. Another that has a change on disk raises it again.
    await conn.execute("DELETE FROM policy_changes WHERE digest <> %s AND NOT rejected", (found.digest,))
    await record_files_on_disk(conn, found)


async def parse(conn: Connection, found: Candidate) -> Handbook:
    handbook = await asyncio.to_thread(found.parse)
    held, named = (await fetch_one(conn, "SELECT name FROM company"))["name"], handbook.policy.company
    if named != held:
        raise SetupError(f"policy.toml is for {named!r}, but this database holds the company {held!r}.")
    return handbook


async def _problem_with(conn: Connection, change: Change) -> str | None:
    try:
        await parse(conn, Candidate(change.files_with(change.offered)))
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
    change = await read(conn, digest) if digest else None
    return None if change is None or change.is_nothing else change


async def change_to(conn: Connection, found: Candidate) -> Change | None:
    """What accepting these files would change, whether or not a replica has them. Stores nothing."""
    found, accepted = await help_centres.laid_over(conn, found), await handbooks.last_accepted(conn)
    if accepted is None or await _changes_nothing(conn, found, accepted):
        return None
    change = await read(conn, found.digest)
    if change is None or change.on_disk != found.files:
        change = await _compared(conn, found.digest, found.files, accepted)
    return replace(change, problem=found.unreadable or await _problem_with(conn, change))


async def read(conn: Connection, digest: str) -> Change | None:
    row = await fetch_optional(conn, "SELECT * FROM policy_changes WHERE digest = %s", (digest,))
    accepted = await handbooks.last_accepted(conn)
    if row is None or accepted is None:
        return None
    replay = row["replay"] if row["replay_version"] == accepted.version else None
    change = await _compared(conn, digest, row["files"], accepted)
    return replace(change, problem=row["problem"], noticed_at=row["noticed_at"], replay=replay)


async def _compared(conn: Connection, digest: str, on_disk: dict[str, str], accepted: Accepted) -> Change:
    overlaid = await console_files.laid_over(conn, on_disk, accepted)
    before = await _baseline_files(conn, accepted, overlaid.disk_wins)
    return Change(
        digest=digest,
        on_disk=on_disk,
        files=overlaid.disk_wins,
        clashes=overlaid.clashes,
        console_wins=overlaid.console_wins,
        problem=None,
        noticed_at=datetime.now().astimezone(),
        accepted=accepted,
        before=before,
        rejections=await policy_rejections.found_in(conn, before, overlaid.disk_wins),
        replay=None,
    )


async def _baseline_files(conn: Connection, accepted: Accepted, files: dict[str, str]) -> dict[str, str]:
    if accepted.tampered and Candidate(files).digest == accepted.digest:
        # These are the accepted files, so the difference is what was done to the stored ones.
        return await handbooks.stored_files(conn)
    # Never against altered files: whoever altered the disk to match would hide the change.
    with contextlib.suppress(Tampered):
        return dict((await handbooks.in_force(conn)).handbook.files)
    return {}


def refusal_of_role(actor: Actor, *, docs_only: bool) -> Refusal | None:
    if actor.is_at_least("lead" if docs_only else "admin"):
        return None
    return Forbidden(
        "role_too_low", f"Only {'a lead or an admin' if docs_only else 'an admin'} can decide this change."
    )


def refusal_of(verdict: Verdict, change: Change, actor: Actor, paths: Sequence[str]) -> Refusal | None:
    if refusal := refusal_of_role(actor, docs_only=change.is_docs_only(paths)):
        return refusal
    if verdict == "reject" and change.accepted.tampered:
        return Conflict("policy_tampered", "The stored policy was altered, so there is nothing to fall back on.")
    if verdict == "accept" and change.problem and (set(paths) == set(change.offered) or not change.is_complete):
        return Conflict("policy_invalid", "The files have a problem. Mend them first.")
    if change.accepted.tampered and set(paths) != set(change.paths):
        return Conflict("policy_tampered", "The stored policy was altered, so the files must be accepted together.")
    return None


async def decide(
    conn: Connection,
    digest: str,
    verdict: Verdict,
    actor: Actor,
    *,
    paths: Collection[str] | None = None,
    despite_rejection: bool = False,
    keep: Side | None = None,
    version: int | None = None,
    found: Candidate | None = None,
) -> list[str]:
    """Decide files of the pending change, or else of `found`, and return them.

    The digest, and the version in force if it is given, say what the person saw. `keep` settles any conflict.
    """
    async with conn.transaction():
        await take_lock(conn, Lock.POLICY_CHANGE)
        change = await (change_to(conn, found) if found else pending(conn))
        if change is None or change.digest != digest or version not in (None, change.accepted.version):
            raise Conflict("policy_change_stale", "That change was decided, or the files have changed. Look again.")
        chosen = change.meant_by(verdict) if paths is None else _named(change, paths)
        if refusal := refusal_of(verdict, change, actor, chosen):
            raise refusal
        rejected = [path for path in chosen if path in change.rejections]
        if verdict == "accept" and paths and rejected and not despite_rejection:
            raise Conflict("policy_rejected", f"An edit to {rejected[0]} was rejected earlier. Look at it again.")
        if verdict == "accept":
            await _accept(conn, _settled(change, chosen, keep), chosen, actor)
        else:
            await _reject(conn, change, chosen, actor)
    return chosen


def _settled(change: Change, paths: list[str], keep: Side | None) -> Change:
    clashes = [clash for clash in change.clashes if clash.path in paths or change.accepted.tampered]
    if not clashes or keep == "disk":
        return change
    if keep is None:
        raise Conflict(
            "policy_conflict", f"{clashes[0].name} was also changed in the console. Say which of the two to keep."
        )
    if change.console_wins is None:
        raise Conflict("policy_tampered", "The stored policy was altered, so only the files on disk can be trusted.")
    kept = {clash.path: change.console_wins.get(clash.path) for clash in clashes}
    return replace(change, files=with_texts(change.files, kept), replay=None)


def _named(change: Change, paths: Collection[str]) -> list[str]:
    if not paths:
        raise Invalid("no_files", "Name at least one file.")
    if others := set(paths) - set(change.paths):
        raise Conflict("policy_change_stale", f"{min(others)} does not differ from the version in force. Look again.")
    return sorted(set(paths))


async def _accept(conn: Connection, change: Change, paths: list[str], actor: Actor) -> None:
    if not change.is_complete:
        raise Conflict(
            "policy_change_stale", "The stored change was altered. Run `countersign policy accept --company`."
        )
    try:
        handbook = await parse(conn, Candidate(change.files_with(paths)))
    except SetupError as error:
        raise Conflict("policy_invalid", str(error)) from None
    await policy_rejections.forget(conn, [path for path in paths if path in change.rejections])
    merged_in = (
        [*change.on_disk, *(clash.path for clash in change.clashes), *paths] if change.accepted.tampered else paths
    )
    await console_files.note_merge(conn, merged_in, change.on_disk, change.before, handbook.files)
    if handbook.files == change.files:
        await conn.execute("DELETE FROM policy_changes WHERE digest = %s", (change.digest,))
    else:
        await _keep_the_rest(conn, replace(change, before=dict(handbook.files)))
    if (changed := [path for path in paths if path in change.paths]) or change.accepted.tampered:
        replay = change.replay if paths == change.offered else None
        await put_in_force(conn, handbook, actor.id, files=changed, mends=change.accepted.tampered, replay=replay)
    else:  # All that differed were conflicts, and the console's side was kept.
        await audit.record(conn, actor.id, "policy.rejected", digest=change.digest, files=paths)


async def _reject(conn: Connection, change: Change, paths: list[str], actor: Actor) -> None:
    await policy_rejections.record(conn, paths, change.before, change.files, by=actor.id)
    rejections = await policy_rejections.found_in(conn, change.before, change.files)
    await _keep_the_rest(conn, replace(change, rejections=rejections))
    await audit.record(conn, actor.id, "policy.rejected", digest=change.digest, files=paths)


async def _keep_the_rest(conn: Connection, change: Change) -> None:
    """What a decision leaves of a change waits, unless all of it is rejected."""
    waits = bool(change.undecided)
    problem = await _problem_with(conn, change) if waits and change.is_complete else change.problem
    await conn.execute(
        """INSERT INTO policy_changes (digest, files, problem, rejected) VALUES (%s, %s, %s, %s)
           ON CONFLICT (digest) DO UPDATE
           SET problem = excluded.problem, rejected = excluded.rejected, replay = NULL, replay_version = NULL""",
        (change.digest, Jsonb(change.on_disk), problem, not waits),
    )


async def put_in_force(
    conn: Connection,
    handbook: Handbook,
    actor_id: str,
    *,
    files: list[str] | None = None,
    mends: bool = False,
    replay: dict[str, Any] | None = None,
    **about: object,
) -> int:
    """Returns the new version. `files` are the paths that change, and the first has none. `about` is audited too."""
    if replay:
        about |= {"replayed": replay["replayed"], "turned": [each["ticket_id"] for each in replay["differences"]]}
    async with conn.transaction():
        version = await handbooks.store(conn, handbook, accepted_by=actor_id)
        entry = {"version": version, "digest": handbook.digest, "files": files, "mends": mends or None, **about}
        await audit.record(conn, actor_id, "policy.accepted", None, **entry)
    return version
