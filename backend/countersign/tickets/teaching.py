"""Makes a lesson of a ticket, and takes one back. Either is an edit, which is replayed and waits to be accepted."""

import asyncio
from dataclasses import asdict
from uuid import UUID

from psycopg.types.json import Jsonb

from countersign.company.docs.keywords import stems_of
from countersign.company.handbook import Handbook, in_force
from countersign.company.lessons import meanings
from countersign.company.lessons.meanings import Meaning
from countersign.company.lessons.stored import MAX_LESSON_LENGTH, LessonFile, digest_of_words, path_of
from countersign.company.lessons.wording import GAP, in_general
from countersign.domain.authority import Actor
from countersign.errors import Conflict, Invalid
from countersign.language.personal_details import names_in
from countersign.oversight import policy_edits
from countersign.postgres.advisory import Lock, take_lock
from countersign.postgres.pools import Connection, fetch_all, fetch_one
from countersign.records import tickets
from countersign.tickets import runs, writers

MOST_LESSONS = 500
LONGEST_DRAFT = 4000
_FEWEST_WORDS = 3


async def draft(conn: Connection, ticket_id: UUID) -> str:
    """What the agent read of the ticket, in general terms."""
    if (await tickets.read(conn, ticket_id)).erased_at:
        raise tickets.is_erased()
    messages = await fetch_all(
        conn,
        """SELECT m.*, t.picked_customer_id FROM messages m JOIN tickets t ON t.id = m.ticket_id
           WHERE t.id = %s AND m.kind = 'inbound' ORDER BY m.id""",
        (ticket_id,),
    )
    inbound = await asyncio.to_thread(runs.inbound_of, messages)
    return await _in_general(conn, ticket_id, inbound.text[:LONGEST_DRAFT], (await in_force(conn)).handbook)


async def _in_general(conn: Connection, ticket_id: UUID, text: str, handbook: Handbook) -> str:
    known = (await writers.on_tickets(conn, [ticket_id]))[ticket_id]

    def without_them() -> str:
        # What follows "Hi" or "Thanks" in lower case may be the request itself.
        signed = filter(str.istitle, " ".join(name for each in known.messages for name in names_in(each)).split())
        names = [*known.names, *known.companies, *known.mailboxes, *signed]
        return in_general(text, handbook.policy, handbook.docs, names)

    return await asyncio.to_thread(without_them)


async def propose_lesson(conn: Connection, ticket_id: UUID, text: str, meaning: Meaning, author: Actor) -> int:
    """Returns the edit's id. The text loses its details again, in case its author has put any back."""
    handbook = (await in_force(conn)).handbook
    meanings.require_known(meaning, handbook.policy, handbook.docs)
    await tickets.read(conn, ticket_id)  # Refuses one that does not exist.
    text = await _in_general(conn, ticket_id, text, handbook)
    await asyncio.to_thread(_require_fit, text, handbook)
    async with conn.transaction():
        await take_lock(conn, Lock.POLICY_CHANGE)
        # Until the commit, so that an erasure of the ticket either comes first or finds the lesson.
        if (await tickets.lock(conn, ticket_id)).erased_at:
            raise tickets.is_erased()
        if repeated := await _edit_with_these_words(conn, text, meaning):
            return repeated
        if len(handbook.lessons) >= MOST_LESSONS:
            raise Conflict("too_many_lessons", f"{MOST_LESSONS} lessons are in force. Take one back first.")
        row = await fetch_one(
            conn,
            "INSERT INTO lessons (ticket_id, meaning, text, author_id) VALUES (%s, %s, %s, %s) RETURNING id, salt",
            (ticket_id, Jsonb(asdict(meaning)), text, author.id),
        )
        file = LessonFile(meaning, digest_of_words(text, row["salt"]))
        return await policy_edits.propose(conn, author, {path_of(row["id"]): file.text})


def _require_fit(text: str, handbook: Handbook) -> None:
    if len(text) > MAX_LESSON_LENGTH:
        raise Invalid("lesson_too_long", f"A lesson has at most {MAX_LESSON_LENGTH} characters. Keep only the request.")
    said = GAP.sub("", text)
    if len(said.split()) < _FEWEST_WORDS or not stems_of(said):
        raise Invalid(
            "lesson_too_short", "These words say too little to know another ticket by. Give the whole request."
        )
    if hits := handbook.screen.check(text):
        raise Invalid("lesson_flagged", f"The guard flags these words, so they cannot be a lesson. {hits[0].message}")


async def _edit_with_these_words(conn: Connection, text: str, meaning: Meaning) -> int | None:
    """The edit that already proposes this very lesson. Any other lesson with the same words is in the way."""
    files = (await in_force(conn)).handbook.files
    waiting = {path: edit.id for edit in await policy_edits.pending(conn) for path in edit.after}
    for row in await fetch_all(conn, "SELECT id, meaning FROM lessons WHERE lower(text) = lower(%s)", (text,)):
        path = path_of(row["id"])
        if path in files:
            raise Conflict("lesson_exists", f"Lesson {row['id']} has these words. To change it, take it back first.")
        if path in waiting:
            if Meaning(**row["meaning"]) != meaning:
                raise Conflict(
                    "lesson_exists", f"Change {waiting[path]} gives these words another meaning. Decide it first."
                )
            return waiting[path]
    return None


async def propose_taking_back(conn: Connection, lesson_id: int, author: Actor) -> int:
    if lesson_id not in (await in_force(conn)).handbook.lessons:
        raise Conflict("lesson_not_in_force", f"No lesson {lesson_id} is in force.")
    return await policy_edits.propose(conn, author, {path_of(lesson_id): None})
