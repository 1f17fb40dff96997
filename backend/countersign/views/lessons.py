"""Lessons, and the corrections that wait to become lessons."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import Field

from countersign.company.files.paths import is_lesson
from countersign.company.handbook import Handbook, in_force
from countersign.company.lessons import meanings
from countersign.company.lessons.meanings import Meaning
from countersign.company.lessons.stored import MAX_LESSON_LENGTH, id_in, read_lessons
from countersign.errors import NotFound
from countersign.oversight import policy_edits
from countersign.postgres.pools import Connection, fetch_all, fetch_one
from countersign.tickets import teaching
from countersign.views.base import View

_MOST_CORRECTIONS = 100
_EXCERPT_LENGTH = 240
_GONE = "An article or an action that has since been removed"


class ListedMeaning(View):
    meaning: Meaning
    group: str
    title: str


class ArticleSection(View):
    heading: str = Field(description="Empty for what stands above the first heading.")
    text: str = Field(description="What a reply would quote.")


class Correction(View):
    ticket_id: UUID
    ticket_number: int
    excerpt: str
    meaning: Meaning
    title: str
    said_by: str
    said_at: datetime


class LessonDraft(View):
    ticket_number: int
    text: str = Field(description="The ticket's words, with a gap such as `[amount]` for each detail that was found.")
    max_length: int = MAX_LESSON_LENGTH
    meaning: Meaning | None = Field(description="What staff said that it meant.")


class LessonView(View):
    id: int
    text: str | None = Field(description="Null once it is erased.")
    meaning: Meaning
    title: str
    state: Literal["in_force", "waiting", "not_in_force"]
    problem: str | None = Field(description="Why it can have no effect.")
    edit_id: int | None = Field(description="The change that waits to put it in force, or to take it back.")
    ticket_id: UUID
    ticket_number: int
    author: str
    created_at: datetime


def _title(meaning: Meaning, handbook: Handbook) -> str | None:
    return meanings.title_of(meaning, handbook.policy, handbook.docs)


async def list_meanings(conn: Connection) -> list[ListedMeaning]:
    return [*map(ListedMeaning.model_validate, meanings.listed((await in_force(conn)).policy))]


async def list_sections(conn: Connection, source: str) -> list[ArticleSection]:
    sections = meanings.sections_in((await in_force(conn)).handbook.docs, source)
    return [*map(ArticleSection.model_validate, sections.values())]


async def _waiting_edits(conn: Connection) -> dict[int, int]:
    """By lesson."""
    return {id_in(path): edit.id for edit in await policy_edits.pending(conn) for path in filter(is_lesson, edit.after)}


async def list_corrections(conn: Connection) -> list[Correction]:
    """One whose lesson was withdrawn or rejected waits again."""
    handbook = (await in_force(conn)).handbook
    rows = await fetch_all(
        conn,
        """SELECT c.*, t.number AS ticket_number, coalesce(a.name, c.said_by) AS said_by, (
                      SELECT left(body, %(length)s) FROM messages WHERE ticket_id = t.id AND kind = 'inbound'
                      ORDER BY id DESC LIMIT 1
                  ) AS excerpt
           FROM corrections c JOIN tickets t ON t.id = c.ticket_id LEFT JOIN actors a ON a.id = c.said_by
           WHERE NOT c.dismissed AND t.erased_at IS NULL AND NOT EXISTS (
               SELECT FROM lessons l JOIN policy_edits e ON e.after ? ('lessons/' || l.id || '.toml')
               WHERE l.ticket_id = t.id AND l.created_at > c.said_at AND e.state IN ('pending', 'accepted')
           ) ORDER BY c.said_at DESC LIMIT %(most)s""",
        {"length": _EXCERPT_LENGTH, "most": _MOST_CORRECTIONS},
    )
    return [Correction(**row, title=_title(Meaning(**row["meaning"]), handbook) or _GONE) for row in rows]


async def lesson_draft(conn: Connection, ticket_id: UUID) -> LessonDraft:
    text = await teaching.draft(conn, ticket_id)
    row = await fetch_one(
        conn, "SELECT number, meaning FROM tickets LEFT JOIN corrections ON ticket_id = id WHERE id = %s", (ticket_id,)
    )
    return LessonDraft(ticket_number=row["number"], text=text, meaning=row["meaning"])


async def list_lessons(conn: Connection) -> list[LessonView]:
    """Those in force and those that wait, newest first."""
    return await _views(conn, [*(await in_force(conn)).handbook.lessons, *await _waiting_edits(conn)])


async def lesson_view(conn: Connection, lesson_id: int) -> LessonView:
    for found in await _views(conn, [lesson_id]):
        return found
    raise NotFound("lesson_not_found", f"There is no lesson {lesson_id}.")


async def _views(conn: Connection, ids: list[int]) -> list[LessonView]:
    handbook, waiting = (await in_force(conn)).handbook, await _waiting_edits(conn)
    files = {each: handbook.lessons[each] for each in ids if each in handbook.lessons}
    intact = {lesson.id for lesson in await read_lessons(conn, files)}
    rows = await fetch_all(
        conn,
        """SELECT l.*, t.number AS ticket_number, coalesce(a.name, l.author_id) AS author
           FROM lessons l JOIN tickets t ON t.id = l.ticket_id LEFT JOIN actors a ON a.id = l.author_id
           WHERE l.id = ANY(%s) ORDER BY l.id DESC""",
        (ids,),
    )
    views = []
    for row in rows:
        file = files.get(row["id"])
        meaning = file.meaning if file else Meaning(**row["meaning"])
        title, problem = _title(meaning, handbook), None
        if row["text"] is None:
            problem = "Its words were erased with a customer's data."
        elif file and row["id"] not in intact:
            problem = "Its words are not those that were accepted."
        elif title is None:
            problem = "What it points to has been removed."
        state = "in_force" if file else "waiting" if row["id"] in waiting else "not_in_force"
        more = {"meaning": meaning, "title": title or _GONE, "state": state, "problem": problem}
        views.append(LessonView.model_validate(row | more | {"edit_id": waiting.get(row["id"])}))
    return views
