"""Finds the lessons that bear on a ticket. With none in force, this costs nothing."""

from functools import partial

from countersign.agent.context import Investigation
from countersign.agent.state import State
from countersign.company.lessons import meanings
from countersign.company.lessons.nearness import Near, Schooling
from countersign.company.lessons.stored import Lesson, read_lessons
from countersign.company.lessons.wording import in_general
from countersign.domain.requests import Reading
from countersign.threads import off_the_loop

# A lesson is short, and says nothing of all else that a longer ticket holds.
_LONGEST_TICKET = 4000


async def for_ticket(run: Investigation, state: State) -> Schooling | None:
    """None if no lesson is near. No lesson bears on a ticket that the guard has flagged."""
    if not run.handbook.lessons or state["flags"] or len(run.inbound.text) > _LONGEST_TICKET:
        return None
    async with run.investigator.pool.connection() as conn:
        lessons = await read_lessons(conn, run.handbook.lessons)
    said, near = await off_the_loop(_nearest, run, lessons)
    if not near:
        return None
    search = partial((await run.index()).search, kind="question")
    return Schooling(near, said, run.investigator.nearness, search)


def _nearest(run: Investigation, lessons: list[Lesson]) -> tuple[str, tuple[Near, ...]]:
    policy, docs = run.handbook.policy, run.handbook.docs
    said = in_general(run.inbound.text, policy, docs)
    near = run.investigator.nearness.nearest(said, lessons)
    return said, tuple(each for each in near if meanings.title_of(each.lesson.meaning, policy, docs))


async def reread(run: Investigation, reading: Reading, school: Schooling) -> Reading:
    """Of several open messages, a later one may change an earlier, and the built-in engine cannot tell."""
    if run.inbound.dialogue and len(run.inbound.dialogue.parts) != 1:
        return reading
    return await off_the_loop(run.investigator.builtin.reread, run.inbound.text, reading, run.handbook.policy, school)


def for_the_trace(reading: Reading, offered: tuple[Lesson, ...]) -> str:
    """By number only, since a trace is kept on this customer's ticket. `offered` are those that went to a model."""
    if offered:
        return f" The nearest lessons: {', '.join(str(each.id) for each in offered)}."
    return f" It is like lesson {reading.lesson}." if reading.lesson else ""
