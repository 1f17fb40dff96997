"""Saying what a ticket meant, and making a lesson of it."""

from collections.abc import Awaitable, Callable
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter
from pydantic import Field, StringConstraints

from countersign.api.callers import Agent, Lead, Viewer
from countersign.api.context import Conn
from countersign.api.editing import Number, Text
from countersign.api.fields import Body, OptionalShort, Storable
from countersign.company.lessons.meanings import Meaning
from countersign.domain.authority import Actor
from countersign.domain.requests import AccountQuestion, RequestKind
from countersign.postgres.pools import Connection
from countersign.tickets import corrections, teaching
from countersign.views import lessons
from countersign.views.lessons import ArticleSection, Correction, LessonDraft, LessonView, ListedMeaning
from countersign.views.policy_edits import PolicyEdit, edit_view

router = APIRouter(tags=["Lessons"])


class Meant(Body):
    """One of `GET /meanings`. A `question` may also name the article and the section that answer it."""

    kind: RequestKind
    question: AccountQuestion | None = None
    name: OptionalShort = None
    article: OptionalShort = None
    section: OptionalShort = Field(None, description="Leave it out for what stands above the first heading.")

    @property
    def meaning(self) -> Meaning:
        return Meaning(**self.model_dump())


class NewLesson(Body):
    ticket_id: UUID
    text: Annotated[str, StringConstraints(strip_whitespace=True, max_length=teaching.LONGEST_DRAFT), Storable]
    meaning: Meant


async def with_correction(
    conn: Connection, ticket_id: UUID, meant: Meant | None, actor: Actor, write: Callable[[], Awaitable[object]]
) -> None:
    """A meaning that is refused stops the write, and a write that is refused records no meaning."""
    if meant:
        await corrections.require_known(conn, meant.meaning)
    await write()
    if meant:
        await corrections.record(conn, ticket_id, meant.meaning, actor)


@router.get("/meanings")
async def list_meanings(_: Viewer, conn: Conn) -> list[ListedMeaning]:
    """What a ticket can be said to mean."""
    return await lessons.list_meanings(conn)


@router.get("/meanings/sections")
async def list_sections(article: Text, _: Viewer, conn: Conn) -> list[ArticleSection]:
    """The sections of a public article that a lesson can point to."""
    return await lessons.list_sections(conn, article)


@router.post("/tickets/{ticket_id}/correction", status_code=204)
async def correct_ticket(ticket_id: UUID, body: Meant, caller: Agent, conn: Conn) -> None:
    """Say what the ticket meant. A decision or a proposal can say so too, in `meant`. The ticket stays as it is."""
    await corrections.record(conn, ticket_id, body.meaning, caller)


@router.post("/tickets/{ticket_id}/correction/dismissal", status_code=204)
async def dismiss_correction(ticket_id: UUID, caller: Lead, conn: Conn) -> None:
    await corrections.dismiss(conn, ticket_id, caller)


@router.get("/corrections")
async def list_corrections(_: Viewer, conn: Conn) -> list[Correction]:
    """The newest 100 that wait to be made into lessons."""
    return await lessons.list_corrections(conn)


@router.get("/tickets/{ticket_id}/lesson-draft")
async def draft_lesson(ticket_id: UUID, _: Lead, conn: Conn) -> LessonDraft:
    return await lessons.lesson_draft(conn, ticket_id)


@router.post("/lessons", status_code=201)
async def propose_lesson(body: NewLesson, caller: Lead, conn: Conn) -> PolicyEdit:
    """Personal details and terms are taken out of the text. The change then waits to be accepted, like any other."""
    edit_id = await teaching.propose_lesson(conn, body.ticket_id, body.text, body.meaning.meaning, caller)
    return await edit_view(conn, edit_id, caller)


@router.get("/lessons")
async def list_lessons(_: Viewer, conn: Conn) -> list[LessonView]:
    """Those in force and those that wait, newest first."""
    return await lessons.list_lessons(conn)


@router.get("/lessons/{lesson_id}")
async def get_lesson(lesson_id: Number, _: Viewer, conn: Conn) -> LessonView:
    return await lessons.lesson_view(conn, lesson_id)


@router.post("/lessons/{lesson_id}/take-back", status_code=201)
async def take_lesson_back(lesson_id: Number, caller: Lead, conn: Conn) -> PolicyEdit:
    """Proposes to take it out of force."""
    return await edit_view(conn, await teaching.propose_taking_back(conn, lesson_id, caller), caller)
