"""A change to the policy, docs or rules, as the person who decides it sees it."""

import difflib
from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import Field

from countersign.desk import sentinel
from countersign.desk.sentinel import Change
from countersign.desk.views.base import Permission, View
from countersign.domain.authority import Actor


class FileChange(View):
    path: str
    status: Literal["added", "removed", "changed"]
    diff: str = Field(description="A unified diff.")


class ReplayOutcome(View):
    action: str | None = Field(description="The kind of action. Null if the ticket stops at identity.")
    label: str = Field(description="The action in words, with its amount.")
    approvers: int = Field(description="How many people must approve. 0 if nobody is asked.")
    needs_lead: bool
    flags: list[str] = Field(description="The rules that fire.")
    reply: str


class ReplayDifference(View):
    ticket_id: UUID
    number: int
    title: str
    before: ReplayOutcome
    after: ReplayOutcome


class Replay(View):
    state: Literal["pending", "ready", "unavailable"] = Field(
        description="`pending` until a worker has finished it. `unavailable` if either version cannot be run."
    )
    replayed: int = Field(0, description="How many recent tickets were run under both versions.")
    differences: tuple[ReplayDifference, ...] = ()


class PolicyChange(View):
    digest: str
    noticed_at: datetime
    files: list[FileChange]
    docs_only: bool
    problem: str | None = Field(description="Why the files cannot be used.")
    tampered: bool = Field(description="The stored version was altered, and accepting these files mends that.")
    accept: Permission
    reject: Permission
    replay: Replay


def change_view(change: Change, actor: Actor) -> PolicyChange:
    unavailable = change.problem or change.accepted.tampered
    return PolicyChange(
        digest=change.digest,
        noticed_at=change.noticed_at,
        files=[_file_change(path, change.before.get(path), change.files.get(path)) for path in change.paths],
        docs_only=change.docs_only,
        problem=change.problem,
        tampered=change.accepted.tampered,
        accept=Permission.unless(sentinel.refusal_of("accept", change, actor)),
        reject=Permission.unless(sentinel.refusal_of("reject", change, actor)),
        replay=Replay.model_validate(
            {"state": "unavailable"} if unavailable else change.replay or {"state": "pending"}
        ),
    )


def _file_change(path: str, before: str | None, after: str | None) -> FileChange:
    lines = difflib.unified_diff(
        (before or "").splitlines(keepends=True),
        (after or "").splitlines(keepends=True),
        "/dev/null" if before is None else f"a/{path}",
        "/dev/null" if after is None else f"b/{path}",
    )
    return FileChange(
        path=path,
        status="added" if before is None else "removed" if after is None else "changed",
        diff="".join(line if line.endswith("\n") else f"{line}\n" for line in lines),
    )
