"""A change to the policy, docs or rules, as the person who decides it sees it."""

import asyncio
from datetime import datetime

from pydantic import Field

from countersign.company.handbook import Handbook, in_force
from countersign.domain.authority import Actor
from countersign.errors import SetupError
from countersign.oversight import policy_versions
from countersign.oversight.policy_versions import Change
from countersign.oversight.replay_results import Replay
from countersign.postgres.pools import Connection
from countersign.views.base import Permission, View
from countersign.views.policy_files import (
    FigureWarning,
    FileDiff,
    PolicyConflict,
    conflict_of,
    diff_of,
    names_of,
    warnings_of,
)


class EarlierRejection(View):
    by: str
    at: datetime
    lines: list[str] | None = Field(
        description="The rejected lines that the file still holds, each with its sign. Null if it is just as rejected."
    )


class FileChange(FileDiff):
    rejected: EarlierRejection | None
    offered: bool = Field(description="It is accepted when no `paths` are given, and the replay covers it.")
    may_decide: bool


class PolicyChange(View):
    digest: str
    noticed_at: datetime
    version: int | None = Field(description="The version in force, which it is shown against.")
    files: list[FileChange]
    conflicts: list[PolicyConflict] = Field(
        description="What was changed both on disk and in the console. The diff and the replay show the disk's side."
    )
    warnings: list[FigureWarning]
    docs_only: bool
    problem: str | None = Field(description="Why the offered files cannot be used.")
    tampered: bool = Field(description="The stored version was altered, and accepting these files mends that.")
    accept: Permission
    reject: Permission
    replay: Replay


async def change_view(conn: Connection, change: Change, actor: Actor) -> PolicyChange:
    names = await names_of(conn, [rejection.by for rejection in change.rejections.values()])
    unavailable = change.problem or change.accepted.tampered
    return PolicyChange(
        digest=change.digest,
        noticed_at=change.noticed_at,
        files=await asyncio.to_thread(_file_changes, change, actor, names),
        version=change.accepted.version,
        conflicts=[conflict_of(clash) for clash in change.clashes],
        warnings=[] if unavailable else await _warnings(conn, change),
        docs_only=change.is_docs_only(change.offered),
        problem=change.problem,
        tampered=change.accepted.tampered,
        accept=Permission.unless(policy_versions.refusal_of("accept", change, actor, change.meant_by("accept"))),
        reject=Permission.unless(policy_versions.refusal_of("reject", change, actor, change.meant_by("reject"))),
        replay=Replay.model_validate(
            {"state": "unavailable"} if unavailable else change.replay or {"state": "pending"}
        ),
    )


async def _warnings(conn: Connection, change: Change) -> list[FigureWarning]:
    try:
        after = await asyncio.to_thread(Handbook.of, change.files_with(change.offered))
    except SetupError:
        return []
    return await warnings_of((await in_force(conn)).handbook, after)


def _file_changes(change: Change, actor: Actor, names: dict[str, str]) -> list[FileChange]:
    offered = set(change.offered)
    rejected = {
        path: EarlierRejection.model_validate({"by": names.get(each.by, each.by), "at": each.at, "lines": each.lines})
        for path, each in change.rejections.items()
    }
    return [
        FileChange(
            **diff_of(path, change.before.get(path), change.files.get(path)).model_dump(),
            rejected=rejected.get(path),
            offered=path in offered,
            may_decide=policy_versions.refusal_of("reject", change, actor, [path]) is None,
        )
        for path in change.paths
    ]
