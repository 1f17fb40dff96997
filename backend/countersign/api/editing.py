"""Editing articles and the policy, and the history of their versions."""

import json
from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, Path, Query
from pydantic import AfterValidator, Field, JsonValue, StrictBool, StringConstraints

from countersign.api.callers import Lead, Viewer
from countersign.api.context import Conn
from countersign.api.fields import Body, Short, Storable
from countersign.company.docs.article_form import ArticleForm
from countersign.company.handbook import in_force
from countersign.guard.text import storable
from countersign.oversight import drafting, policy_edits
from countersign.postgres.pools import Connection
from countersign.views import policy_history
from countersign.views.base import Page
from countersign.views.policy_edits import (
    EditableArticle,
    EditCheck,
    EditSummary,
    PolicyEdit,
    check_view,
    edit_view,
    pending_edits,
)
from countersign.views.policy_history import Version, VersionSummary

router = APIRouter(prefix="/policy", tags=["Editing"])

_LARGEST_NUMBER = 10**15
_LONGEST_VALUE = 20_000
_DEEPEST_VALUE = 5
Number = Annotated[int, Path(ge=1, le=_LARGEST_NUMBER)]
Text = Annotated[str, Storable]


def _storable_value(value: JsonValue, depth: int = 0) -> JsonValue:
    if depth > _DEEPEST_VALUE or len(json.dumps(value, allow_nan=False)) > _LONGEST_VALUE:
        raise ValueError("it is too large")
    if isinstance(value, dict):
        return {storable(name): _storable_value(each, depth + 1) for name, each in value.items()}
    if isinstance(value, list):
        return [_storable_value(each, depth + 1) for each in value]
    return storable(value) if isinstance(value, str) else value


class ArticleFields(Body):
    source: Text | None = Field(None, description="The article to change. Leave it out for a new one.")
    title: Text
    body: Text = Field(description="Markdown.")
    public: StrictBool = Field(description="Whether a reply may quote it.")
    url: Text | None = None


class Setting(Body):
    key: list[Annotated[str, StringConstraints(min_length=1, max_length=100), Storable]] = Field(
        min_length=1, max_length=5, examples=[["refunds", "window_days"]]
    )
    value: Annotated[JsonValue, AfterValidator(_storable_value)] = Field(description="Null removes the key.")


class EditForm(Body):
    base_version: int = Field(ge=1, le=_LARGEST_NUMBER, description="The version that the form was filled from.")
    article: ArticleFields | None = None
    remove_article: Text | None = None
    settings: list[Setting] = Field([], max_length=200, description="Keys of policy.toml.")

    async def drafted(self, conn: Connection) -> drafting.Draft:
        return await drafting.draft(
            conn,
            self.base_version,
            article=ArticleForm(**self.article.model_dump()) if self.article else None,
            remove_article=self.remove_article,
            settings={tuple(setting.key): setting.value for setting in self.settings},
        )


class EditDecision(Body):
    digest: Short
    decision: policy_edits.Decision


@router.get("/article")
async def get_article(source: Text, _: Viewer, conn: Conn) -> EditableArticle:
    """An article in force, as the fields of its form."""
    current = await in_force(conn)
    return EditableArticle(**asdict(drafting.article_in(current.handbook.files, source)), version=current.version)


@router.post("/edits/check")
async def check_edit(body: EditForm, _: Lead, conn: Conn) -> EditCheck:
    """Names each mistake with its field, and the figures that would contradict the policy. Stores nothing."""
    return await check_view(body.drafted(conn))


@router.post("/edits", status_code=201)
async def propose_edit(body: EditForm, caller: Lead, conn: Conn) -> PolicyEdit:
    """It waits to be accepted. 409 `edit_conflict` if the same thing has been changed since `base_version`."""
    draft = await body.drafted(conn)
    return await edit_view(conn, await policy_edits.propose(conn, caller, draft.files, body.base_version), caller)


@router.get("/edits")
async def list_edits(_: Viewer, conn: Conn) -> list[EditSummary]:
    """Those that wait, oldest first."""
    return await pending_edits(conn)


@router.get("/edits/{edit_id}")
async def get_edit(edit_id: Number, caller: Viewer, conn: Conn) -> PolicyEdit:
    return await edit_view(conn, edit_id, caller)


@router.post("/edits/{edit_id}/decision")
async def decide_edit(edit_id: Number, body: EditDecision, caller: Lead, conn: Conn) -> PolicyEdit:
    """Needs an admin, or a lead for articles and lessons alone. Its author may withdraw it."""
    await policy_edits.decide(conn, edit_id, body.digest, body.decision, caller)
    return await edit_view(conn, edit_id, caller)


@router.get("/versions")
async def list_versions(
    _: Viewer, conn: Conn, cursor: Annotated[str, Query(pattern="^[0-9]{0,15}$")] = ""
) -> Page[VersionSummary]:
    """Newest first."""
    return await policy_history.list_versions(conn, int(cursor) if cursor else None)


@router.get("/versions/{version}")
async def get_version(version: Number, _: Viewer, conn: Conn) -> Version:
    return await policy_history.version_view(conn, version)


@router.post("/versions/{version}/undo", status_code=201)
async def undo_version(version: Number, caller: Lead, conn: Conn) -> PolicyEdit:
    """Proposes to take back what this version changed, and to keep what later ones did."""
    return await edit_view(conn, await policy_edits.propose_undo(conn, caller, version), caller)


@router.post("/versions/{version}/restore", status_code=201)
async def restore_version(version: Number, caller: Lead, conn: Conn) -> PolicyEdit:
    """Proposes this version again, whole."""
    return await edit_view(conn, await policy_edits.propose_restore(conn, caller, version), caller)
