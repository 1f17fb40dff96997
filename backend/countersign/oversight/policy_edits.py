"""Changes that are made in the console. Each waits until a person decides it, under the same roles as files on disk."""

import asyncio
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from psycopg.rows import DictRow
from psycopg.types.json import Jsonb

from countersign.company import handbook as handbooks
from countersign.company.files.candidate import Candidate
from countersign.company.files.folder import refuse_too_much
from countersign.company.files.merging import Clash, changed_settings, merge, with_texts
from countersign.company.files.paths import is_for_a_lead, is_from_help_centre
from countersign.company.files.policy_file import POLICY_FILE
from countersign.company.handbook import Handbook, InForce, Tampered, digest_of
from countersign.domain.authority import Actor
from countersign.errors import Conflict, Forbidden, Invalid, NotFound, Refusal, SetupError
from countersign.oversight import audit, console_files, policy_history, policy_versions
from countersign.oversight.policy_rejections import differing
from countersign.postgres.advisory import Lock, take_lock
from countersign.postgres.pools import Connection, fetch_all, fetch_one, fetch_optional

Decision = Literal["accept", "reject", "withdraw"]
State = Literal["pending", "accepted", "rejected", "withdrawn"]
Texts = dict[str, str | None]  # By path. None is a file that is not there.

_MOST_PENDING = 100
_STATE_AFTER: dict[Decision, State] = {"accept": "accepted", "reject": "rejected", "withdraw": "withdrawn"}


@dataclass(frozen=True)
class Edit:
    id: int
    author_id: str
    proposed_at: datetime
    before: Texts
    after: Texts
    undoes: int | None
    restores: int | None
    state: State
    decided_by: str | None
    decided_at: datetime | None
    version: int | None
    replay: dict[str, Any] | None
    replay_version: int | None

    @property
    def digest(self) -> str:
        return digest_of([self.before, self.after])

    @property
    def keys(self) -> list[str]:
        return changed_settings(self.before.get(POLICY_FILE), self.after.get(POLICY_FILE))

    @property
    def is_docs_only(self) -> bool:
        return all(map(is_for_a_lead, self.after))


@dataclass(frozen=True)
class Outcome:
    """What an edit makes of the version in force, which may be newer than the one that it was made from."""

    current: InForce
    files: dict[str, str]
    clashes: tuple[Clash, ...]

    @property
    def paths(self) -> list[str]:
        return differing(self.current.handbook.files, self.files)

    async def handbook(self, conn: Connection) -> Handbook:
        """Raises the reason why it cannot be put in force."""
        if self.clashes:
            names = ", ".join(clash.name for clash in self.clashes)
            raise Conflict("edit_conflict", f"{names} has been changed since. Look at it again, and edit that.")
        if not self.paths:
            raise Conflict("nothing_changed", "This is the same as the version in force.")
        try:
            refuse_too_much(self.files)
            return await policy_versions.parse(conn, Candidate(self.files))
        except SetupError as error:
            raise Conflict("policy_invalid", str(error)) from None


async def outcome_of(conn: Connection, before: Texts, after: Texts) -> Outcome:
    if await handbooks.is_tampered(conn):
        raise Tampered
    return await asyncio.to_thread(_outcome, await handbooks.in_force(conn), before, after)


def _outcome(current: InForce, before: Texts, after: Texts) -> Outcome:
    files = dict(current.handbook.files)
    merged = {path: merge(path, before.get(path), text, files.get(path)) for path, text in after.items()}
    return Outcome(
        current,
        with_texts(files, {path: each.edit_wins for path, each in merged.items()}),
        tuple(clash for each in merged.values() for clash in each.clashes),
    )


async def propose(conn: Connection, author: Actor, files: Texts, base_version: int | None = None) -> int:
    """Returns the edit's id. `base_version` is what the author was looking at, by default the version in force."""
    base = await policy_history.files_of(conn, base_version or (await handbooks.in_force(conn)).version)
    return await _propose(conn, author, {path: base.get(path) for path in files}, files)


async def propose_undo(conn: Connection, author: Actor, version: int) -> int:
    """Takes back what one version changed, and keeps what later ones did."""
    made = await policy_history.files_of(conn, version)
    earlier = await policy_history.version_before(conn, version)
    if earlier is None:
        raise Conflict("nothing_changed", "This is the first version, so there is nothing before it.")
    return await _propose(conn, author, *_from_to(made, await policy_history.files_of(conn, earlier)), undoes=version)


async def propose_restore(conn: Connection, author: Actor, version: int) -> int:
    current = dict((await handbooks.in_force(conn)).handbook.files)
    before, after = _from_to(current, await policy_history.files_of(conn, version))
    return await _propose(conn, author, before, after, restores=version)


def _from_to(start: dict[str, str], end: dict[str, str]) -> tuple[Texts, Texts]:
    paths = [path for path in differing(start, end) if not is_from_help_centre(path)]
    if not paths and start != end:
        raise Conflict("edited_elsewhere", "Only articles from your help centre differ. Change them there.")
    return {path: start.get(path) for path in paths}, {path: end.get(path) for path in paths}


async def _propose(
    conn: Connection, author: Actor, before: Texts, after: Texts, undoes: int | None = None, restores: int | None = None
) -> int:
    if not author.is_at_least("lead"):
        raise Forbidden("role_too_low", "Only a lead or an admin can propose a change.")
    if any(map(is_from_help_centre, after)):
        raise Invalid("edited_elsewhere", "This article comes from your help centre. Edit it there.")
    await (await outcome_of(conn, before, after)).handbook(conn)
    async with conn.transaction():
        await take_lock(conn, Lock.POLICY_CHANGE)
        waiting = await pending(conn)
        # A request that is sent twice makes one edit.
        for edit in waiting:
            if (edit.author_id, edit.before, edit.after, edit.undoes) == (author.id, before, after, undoes):
                return edit.id
        if len(waiting) >= _MOST_PENDING:
            raise Conflict("too_many_edits", f"{_MOST_PENDING} changes are waiting. Decide some of them first.")
        row = await fetch_one(
            conn,
            """INSERT INTO policy_edits (author_id, before, after, undoes, restores) VALUES (%s, %s, %s, %s, %s)
               RETURNING *""",
            (author.id, Jsonb(before), Jsonb(after), undoes, restores),
        )
        edit = _edit_from(row)
        await audit.record(conn, author.id, "policy.proposed", edit_id=edit.id, digest=edit.digest, files=sorted(after))
    return edit.id


def _edit_from(row: DictRow) -> Edit:
    return Edit(**{name: value for name, value in row.items() if name != "replay_started_at"})


async def pending(conn: Connection) -> list[Edit]:
    return [*map(_edit_from, await fetch_all(conn, "SELECT * FROM policy_edits WHERE state = 'pending' ORDER BY id"))]


async def read(conn: Connection, edit_id: int) -> Edit:
    row = await fetch_optional(conn, "SELECT * FROM policy_edits WHERE id = %s", (edit_id,))
    if row is None:
        raise NotFound("edit_not_found", f"There is no change {edit_id}.")
    return _edit_from(row)


def refusal_of(decision: Decision, edit: Edit, actor: Actor) -> Refusal | None:
    if edit.state != "pending":
        return Conflict("policy_change_stale", f"This change was {edit.state} already.")
    if decision != "withdraw":
        return policy_versions.refusal_of_role(actor, docs_only=edit.is_docs_only)
    return None if actor.id == edit.author_id else Forbidden("not_the_author", "Only its author can withdraw a change.")


async def decide(conn: Connection, edit_id: int, digest: str, decision: Decision, actor: Actor) -> None:
    """The digest says what the person saw."""
    async with conn.transaction():
        await take_lock(conn, Lock.POLICY_CHANGE)
        edit = await read(conn, edit_id)
        if refusal := refusal_of(decision, edit, actor):
            raise refusal
        if edit.digest != digest:
            raise Conflict("policy_change_stale", "This change is not as you saw it. Look again.")
        await conn.execute(
            """UPDATE policy_edits SET state = %s, decided_by = %s, decided_at = now(), replay = NULL,
                      replay_version = NULL WHERE id = %s""",
            (_STATE_AFTER[decision], actor.id, edit.id),
        )
        if decision == "accept":
            await _accept(conn, edit, actor)
        else:
            event = f"policy.{_STATE_AFTER[decision]}"
            await audit.record(conn, actor.id, event, edit_id=edit.id, digest=edit.digest, files=sorted(edit.after))


async def _accept(conn: Connection, edit: Edit, actor: Actor) -> None:
    outcome = await outcome_of(conn, edit.before, edit.after)
    handbook = await outcome.handbook(conn)
    await console_files.note_edit(conn, outcome.paths, outcome.current.handbook.files, handbook.files)
    version = await policy_versions.put_in_force(
        conn,
        handbook,
        actor.id,
        files=outcome.paths,
        replay=edit.replay if edit.replay_version == outcome.current.version else None,
        edit_id=edit.id,
        author_id=edit.author_id,
        keys=edit.keys or None,
        undoes=edit.undoes,
        restores=edit.restores,
    )
    await conn.execute("UPDATE policy_edits SET version = %s WHERE id = %s", (version, edit.id))
