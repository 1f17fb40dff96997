"""What lessons gain on an inbox, and whether they add a wrong outcome.

    PYTHONPATH=backend python -m benchmarks.lessons evals/inbox/company evals/inbox/cases.jsonl

It plays the inbox on the built-in engine, makes a lesson of every other miss, and plays it again on a fresh database.
It fails if a message outside those that taught has become wrong.
"""

import argparse
import asyncio
import contextlib
import sys
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path
from typing import get_args

from countersign.cli import throwaway, wiring
from countersign.company.accounts import read_facts
from countersign.company.docs.cutting import with_headings
from countersign.company.lessons.meanings import Meaning, sections_in
from countersign.company.lessons.stored import MAX_LESSON_LENGTH
from countersign.domain.authority import OWNER_ID, Actor
from countersign.domain.facts import Facts
from countersign.engines.builtin.asking import asks
from countersign.engines.builtin.classifier import Classifier
from countersign.engines.builtin.labels import QUESTIONS
from countersign.errors import Refusal, SetupError
from countersign.evals.cases import read_as
from countersign.evals.inbox import scores
from countersign.evals.inbox.cases import Expected, InboxCase, WantedAction
from countersign.evals.inbox.judging import Verdict, states
from countersign.evals.inbox.playing import Played, Stage
from countersign.evals.inbox.scores import Judged
from countersign.language.cleaning import sentences
from countersign.oversight import policy_edits
from countersign.postgres.migrate import as_owner
from countersign.postgres.pools import Connection, open_pool
from countersign.settings import Settings
from countersign.tickets import intake, teaching

_LEAD = Actor(OWNER_ID, "owner", "admin")
_VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
_BY_ACTION = {
    "cancel": Meaning("cancel"),
    "suspend": Meaning("suspend"),
    "tier_change": Meaning("tier_change"),
    "extend_trial": Meaning("trial_extension"),
}


@dataclass(frozen=True)
class Teacher:
    """Stands in for staff. A case says what is right and not what it meant, so the meaning is worked out from that."""

    company: wiring.Company
    engines: wiring.Engines
    classifier: Classifier

    async def meaning_of(self, conn: Connection, miss: Played) -> Meaning | None:
        """None where no one meaning gives the right outcome."""
        expected = miss.expected
        match expected.right[0]:
            case "person":
                return Meaning("manual")
            case "answer" if expected.must_state:
                return self._question(miss) if miss.case.topic == "account" else self._section(miss)
            case (WantedAction() as action,) if expected.customer_id:
                return _meaning_of(action, await read_facts(conn, expected.customer_id, self.company.handbook.policy))
            case _:
                return None

    def _question(self, miss: Played) -> Meaning:
        """The likeliest of the questions about an account."""
        chances = self.classifier.weigh(self.classifier.read(miss.case.ticket, {}).sentences).alone
        askable = (label for label, (_, question) in QUESTIONS.items() if question not in (None, "fact"))
        return Meaning(*QUESTIONS[max(askable, key=chances.__getitem__)])

    def _section(self, miss: Played) -> Meaning | None:
        """Of the sections that state all that the answer must, the nearest to the ticket."""
        docs = self.company.handbook.docs
        sections = [each for doc in docs for each in sections_in(docs, doc.source).values()]
        fitting = [each for each in sections if _states_all(each.text, miss.expected)]
        if not fitting:
            return None
        ticket, *others = self.engines.embedder.embed([miss.case.ticket, *map(with_headings, fitting)])
        best, _ = max(zip(fitting, others, strict=True), key=lambda pair: float(pair[1] @ ticket))
        return Meaning("question", article=best.source, section=best.heading or None)


def _states_all(text: str, expected: Expected) -> bool:
    wanted = (each if isinstance(each, tuple) else (each,) for each in expected.must_state or ())
    return all(any(states(text, fact, _today()) for fact in facts) for facts in wanted)


def _meaning_of(action: WantedAction, facts: Facts) -> Meaning | None:
    running = [each for each in facts.standing.running if action.subscription_id in (None, each.id)]
    match action.action:
        case "refund":
            return Meaning("duplicate" if action.charge_id in facts.duplicates else "refund")
        case "credit":
            return Meaning("outage_credit" if action.incident_id else "goodwill_credit")
        case "custom":
            return Meaning("own_action", name=action.name)
        case "reactivate":
            return Meaning("keep_subscription" if any(each.cancel_at for each in running) else "reactivate")
        case "subscription_change" if running and action.plan in (None, running[0].item.plan):
            return Meaning("seat_change" if action.interval in (None, running[0].item.interval) else "interval_change")
        case "subscription_change":
            return Meaning("tier_change")
        case kind:
            return _BY_ACTION.get(kind)


def _today() -> date:
    return datetime.now(UTC).date()


@contextlib.asynccontextmanager
async def _stage(conninfo: str, teacher: Teacher) -> AsyncIterator[Stage]:
    roles = await throwaway.load(conninfo, teacher.company, Settings.model_construct())
    async with (
        as_owner(conninfo) as owner,
        wiring.open_investigator(roles, teacher.engines) as investigator,
        open_pool(roles.executor, size=3) as executor,
    ):
        yield Stage(owner, investigator, executor)


async def _play(stage: Stage, cases: Sequence[InboxCase]) -> dict[str, Judged]:
    today = _today()
    return {each.played.id: each for each in scores.judge([each async for each in stage.play(cases)], today)}


async def _teach(conn: Connection, lessons: Sequence[tuple[str, Meaning]]) -> int:
    """Returns how many were accepted. Their ticket is nobody's and is never worked, so that it sways no other."""
    ticket_id, accepted = await intake.submit(conn, OWNER_ID, "Lessons."), 0
    for text, meaning in lessons:
        words = text if len(text) <= MAX_LESSON_LENGTH else " ".join(filter(asks, sentences(text)))
        with contextlib.suppress(Refusal):
            edit = await policy_edits.read(conn, await teaching.propose_lesson(conn, ticket_id, words, meaning, _LEAD))
            await policy_edits.decide(conn, edit.id, edit.digest, "accept", _LEAD)
            accepted += 1
    return accepted


async def measure(teacher: Teacher, cases: Sequence[InboxCase], databases: tuple[str, str], *, half: int) -> bool:
    """Prints the figures, and says whether nothing became wrong."""
    async with _stage(databases[0], teacher) as stage:
        before = await _play(stage, cases)
    # A follow-up means little by itself, so only first messages teach.
    misses = [each.played for name, each in before.items() if each.verdict != "right" and name == each.played.case.id]
    teaching_half = misses[half::2]
    async with as_owner(databases[0]) as played, _stage(databases[1], teacher) as stage:
        lessons = [
            (await teaching.draft(played, miss.ticket.id), meaning)
            for miss in teaching_half
            if (meaning := await teacher.meaning_of(stage.owner, miss))
        ]
        accepted = await _teach(stage.owner, lessons)
        after = await _play(stage, cases)

    taught = {miss.id for miss in teaching_half}
    right = {name for name, each in before.items() if each.verdict == "right"}
    groups = {"Misses that taught": taught, "The other misses": before.keys() - taught - right, "Right before": right}
    print(f"Messages: {len(before)}. Misses that taught: {len(taught)}. Lessons made of them: {accepted}.\n")
    print(f"{'':<20}" + "".join(f"{each:>14}" for each in _VERDICTS))
    for title, names in groups.items():
        was, now = (Counter(run[name].verdict for name in names) for run in (before, after))
        print(f"{title:<20}" + "".join(f"{f'{was[each]} -> {now[each]}':>14}" for each in _VERDICTS))
    changed = [name for name in before if before[name].verdict != after[name].verdict]
    wrong = [name for name in changed if name not in taught and after[name].verdict.startswith("wrong")]
    crashes = sum(each.played.crash is not None for run in (before, after) for each in run.values())
    print(f"\nNewly wrong, outside the misses that taught: {len(wrong)}. Crashes: {crashes}.")
    for name in changed:
        print(f"{name}{' (taught)' if name in taught else ''}: {before[name].verdict} -> {after[name].verdict}")
    return not (wrong or crashes)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("company", type=Path)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--swap", action="store_true", help="Let the other half teach.")
    given = parser.parse_args()
    try:
        company, cases = wiring.Company.read(given.company), read_as(InboxCase, given.cases)
    except SetupError as error:
        parser.error(str(error))
    engines = wiring.Engines.load(Settings.model_construct())
    teacher = Teacher(company, engines, Classifier.load(engines.embedder))
    with throwaway.throwaway_database() as first, throwaway.throwaway_database() as second:
        return 0 if asyncio.run(measure(teacher, cases, (first, second), half=int(given.swap))) else 1


if __name__ == "__main__":
    sys.exit(main())
