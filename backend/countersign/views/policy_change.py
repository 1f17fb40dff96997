"""A change to the policy, docs or rules, as the person who decides it sees it."""

import asyncio
import difflib
from datetime import datetime
from typing import Literal

from pydantic import Field

from countersign.domain.authority import Actor
from countersign.oversight import policy_versions
from countersign.oversight.policy_versions import Change
from countersign.oversight.replay_results import Replay
from countersign.postgres.pools import Connection, fetch_all
from countersign.views.base import Permission, View


class EarlierRejection(View):
    by: str
    at: datetime
    lines: list[str] | None = Field(
        description="The rejected lines that the file still holds, each with its sign. Null if it is just as rejected."
    )


class FileChange(View):
    path: str
    status: Literal["added", "removed", "changed"]
    diff: str = Field(description="A unified diff.")
    rejected: EarlierRejection | None
    offered: bool = Field(description="It is accepted when no `paths` are given, and the replay covers it.")
    may_decide: bool


class PolicyChange(View):
    digest: str
    noticed_at: datetime
    files: list[FileChange]
    docs_only: bool
    problem: str | None = Field(description="Why the offered files cannot be used.")
    tampered: bool = Field(description="The stored version was altered, and accepting these files mends that.")
    accept: Permission
    reject: Permission
    replay: Replay


async def change_view(conn: Connection, change: Change, actor: Actor) -> PolicyChange:
    ids = list({rejection.by for rejection in change.rejections.values()})
    names = {row["id"]: row["name"] for row in await fetch_all(conn, "SELECT * FROM actors WHERE id = ANY(%s)", (ids,))}
    unavailable = change.problem or change.accepted.tampered
    return PolicyChange(
        digest=change.digest,
        noticed_at=change.noticed_at,
        files=await asyncio.to_thread(_file_changes, change, actor, names),
        docs_only=change.is_docs_only(change.offered),
        problem=change.problem,
        tampered=change.accepted.tampered,
        accept=Permission.unless(policy_versions.refusal_of("accept", change, actor, change.meant_by("accept"))),
        reject=Permission.unless(policy_versions.refusal_of("reject", change, actor, change.meant_by("reject"))),
        replay=Replay.model_validate(
            {"state": "unavailable"} if unavailable else change.replay or {"state": "pending"}
        ),
    )


def _file_changes(change: Change, actor: Actor, names: dict[str, str]) -> list[FileChange]:
    offered = set(change.offered)
    rejected = {
        path: EarlierRejection.model_validate({"by": names.get(each.by, each.by), "at": each.at, "lines": each.lines})
        for path, each in change.rejections.items()
    }
    return [
        FileChange(
            path=path,
            status="added" if path not in change.before else "changed" if path in change.files else "removed",
            diff=_diff(path, change.before.get(path), change.files.get(path)),
            rejected=rejected.get(path),
            offered=path in offered,
            may_decide=policy_versions.refusal_of("reject", change, actor, [path]) is None,
        )
        for path in change.paths
    ]


def _diff(path: str, before: str | None, after: str | None) -> str:
    lines = difflib.unified_diff(
        (before or "").splitlines(keepends=True),
        (after or "").splitlines(keepends=True),
        "/dev/null" if before is None else f"a/{path}",
        "/dev/null" if after is None else f"b/{path}",
    )
    return "".join(line if line.endswith("\n") else f"{line}\n" for line in lines)
