"""A change that was made in the console, as its author and the person who decides it see it."""

import asyncio
from collections.abc import Awaitable, Mapping, Sequence
from datetime import datetime

from pydantic import Field

from countersign.domain.authority import Actor
from countersign.errors import Conflict, InvalidFields
from countersign.oversight import policy_edits
from countersign.oversight.drafting import Draft
from countersign.oversight.policy_edits import Edit, State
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


class EditableArticle(View):
    source: str
    title: str
    body: str = Field(description="Markdown, without the title's heading.")
    public: bool
    url: str | None
    version: int = Field(description="The version in force. Send it back as `base_version`.")


class FieldMistake(View):
    field: str = Field(description="A field of the article, or a key of the policy with dots between its parts.")
    message: str


class EditCheck(View):
    mistakes: Sequence[FieldMistake] = ()
    problem: str | None = Field(None, description="Why it cannot be proposed, though no field is wrong.")
    code: str | None = Field(None, description="The problem's code, such as `edit_conflict`.")
    warnings: Sequence[FigureWarning] = ()


class EditSummary(View):
    id: int
    state: State
    author: str
    proposed_at: datetime
    paths: list[str]
    keys: list[str] = Field(description="Those of policy.toml that it changes.")
    undoes: int | None = Field(description="The version whose change it takes back.")
    restores: int | None = Field(description="The version that it goes back to.")
    docs_only: bool = Field(description="A lead may decide it.")


class PolicyEdit(EditSummary):
    digest: str
    files: list[FileDiff]
    conflicts: list[PolicyConflict] = Field(description="What has been changed otherwise since it was made.")
    problem: str | None = Field(description="Why it cannot be accepted.")
    warnings: list[FigureWarning]
    replay: Replay
    accept: Permission
    reject: Permission
    withdraw: Permission
    decided_by: str | None
    decided_at: datetime | None
    version: int | None = Field(description="The version that accepting it made.")


async def check_view(drafting: Awaitable[Draft]) -> EditCheck:
    try:
        draft = await drafting
    except InvalidFields as error:
        return EditCheck(mistakes=[FieldMistake(field=field, message=cause) for field, cause in error.mistakes])
    except Conflict as error:
        return EditCheck(problem=error.detail, code=error.code)
    return EditCheck(warnings=await warnings_of(draft.outcome.current.handbook, draft.handbook))


async def pending_edits(conn: Connection) -> list[EditSummary]:
    edits = await policy_edits.pending(conn)
    names = await names_of(conn, [edit.author_id for edit in edits])
    return [_summary(edit, names) for edit in edits]


def _summary(edit: Edit, names: dict[str, str]) -> EditSummary:
    return EditSummary(
        id=edit.id,
        state=edit.state,
        author=names.get(edit.author_id, edit.author_id),
        proposed_at=edit.proposed_at,
        paths=sorted(edit.after),
        keys=edit.keys,
        undoes=edit.undoes,
        restores=edit.restores,
        docs_only=edit.is_docs_only,
    )


async def edit_view(conn: Connection, edit_id: int, actor: Actor) -> PolicyEdit:
    edit = await policy_edits.read(conn, edit_id)
    names = await names_of(conn, [edit.author_id, edit.decided_by])
    before: Mapping[str, str | None] = edit.before
    after: Mapping[str, str | None] = edit.after
    conflicts, warnings, problem, replay = [], [], None, Replay(state="unavailable")
    if edit.state == "pending":
        try:
            outcome = await policy_edits.outcome_of(conn, edit.before, edit.after)
            conflicts = [*map(conflict_of, outcome.clashes)]
            handbook = await outcome.handbook(conn)
        except Conflict as error:
            problem = error.detail
        else:
            before, after = outcome.current.handbook.files, outcome.files
            warnings = await warnings_of(outcome.current.handbook, handbook)
            is_fresh = edit.replay and edit.replay_version == outcome.current.version
            replay = Replay.model_validate(edit.replay if is_fresh else {"state": "pending"})
    paths = [path for path in sorted(edit.after) if before.get(path) != after.get(path)]
    return PolicyEdit(
        **_summary(edit, names).model_dump(),
        digest=edit.digest,
        files=await asyncio.to_thread(lambda: [diff_of(path, before.get(path), after.get(path)) for path in paths]),
        conflicts=conflicts,
        problem=problem,
        warnings=warnings,
        replay=replay,
        accept=Permission.unless(policy_edits.refusal_of("accept", edit, actor) or problem),
        reject=Permission.unless(policy_edits.refusal_of("reject", edit, actor)),
        withdraw=Permission.unless(policy_edits.refusal_of("withdraw", edit, actor)),
        decided_by=edit.decided_by and names.get(edit.decided_by, edit.decided_by),
        decided_at=edit.decided_at,
        version=edit.version,
    )
