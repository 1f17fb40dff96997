"""Reads a ticket as a lesson says, if it is the same request in other words. In doubt, the first reading stands.

A lesson gives only the kind of request. The terms are read from the ticket itself, as they always are.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from countersign.company.docs.passages import Passage
from countersign.company.lessons.meanings import Meaning
from countersign.company.lessons.nearness import Near, Schooling
from countersign.company.lessons.wording import GAP
from countersign.domain.policy import Policy
from countersign.domain.requests import FOR_A_PERSON, GRAVE, QUESTIONS, Reading, Request
from countersign.engines.builtin import labels
from countersign.engines.builtin.answers import Answerer, Quotation, inquiry_in
from countersign.engines.builtin.asking import asks
from countersign.engines.builtin.classifier import Message, Verdict
from countersign.engines.builtin.labels import DEEDS, LABELS, MARKED, Label
from countersign.engines.builtin.own_actions import requests_for
from countersign.engines.builtin.parting import Part, family_of
from countersign.engines.builtin.reader import Reader
from countersign.engines.builtin.request_terms import names_a_time, not_understood, request_in
from countersign.engines.builtin.swaps import brings_a_subject, swaps_a_subject
from countersign.engines.interface import Brief
from countersign.language import contrasts
from countersign.language.cleaning import sentences
from countersign.language.withdrawing import speaks_of_money, takes_back

_NEAR_ENOUGH = 0.7
# A ticket needs less where the engine half agrees with the lesson, or has the section among its best passages.
_NEAR_ENOUGH_WITH_SUPPORT = 0.55
_SUPPORTING_CHANCE = 0.25
_BEST_PASSAGES = 3
_NEAR_ENOUGH_TO_QUOTE = 0.65
_MIN_LEAD = 0.1  # Over a lesson that means something else.
# Where the meaning is likely on the lesson's own words, the share of that chance that it must keep on the ticket's.
_LEAST_SHARE_OF_CHANCE = 0.3
_NEAR_SENTENCE = 0.45
_NEAR_CLAUSE = 0.3
_NEAR_QUESTION = 0.6  # An article is sent with nobody reading it.
_SURE = 0.6
_MOST_WORDS_OF_A_FORMULA = 5
_MOST_SENTENCES = 12
_NEVER_OVERRULED = (*GRAVE, "erasure", "ownership")
_AND = re.compile(r" (?:and|plus|as well as|also) ", re.IGNORECASE)
_GENERAL = ("question", "fault")
# The classifier knows these in place of a lesson's gaps.
_IN_A_GAP = {"[email]": "a@example.com", "[link]": "www.example.com", "[amount]": "$20", "[number]": "3", "[id]": "#1"}


@dataclass(frozen=True)
class _Read:
    """A text as the engine reads it with no lesson."""

    text: str
    message: Message
    verdict: Verdict
    reading: Reading

    @property
    def kinds(self) -> set[tuple[str, str | None, str | None]]:
        """Without those that say only that the engine cannot place the request."""
        return {
            ("question" if each.kind == "fault" else each.kind, each.question, each.name)
            for each in self.reading.requests
            if each.kind not in ("unclear", "manual")
        }

    @property
    def guesses(self) -> set[tuple[str, str | None, str | None]]:
        """What it might as well have been read as."""
        likely = (label for label, chance in self.verdict.among.items() if chance >= _SUPPORTING_CHANCE)
        return {(*labels.QUESTIONS.get(label, (labels.kind_of(label), None)), None) for label in likely}


@dataclass(frozen=True)
class LessonReader:
    """Safe to share between threads. It keeps a core busy, so call it off the event loop."""

    reader: Reader
    answerer: Answerer

    def reread(self, ticket: str, reading: Reading, policy: Policy, school: Schooling) -> Reading:
        near = _clearly_nearest(school)
        if near is None or not _may_give_way(reading, near.lesson.meaning) or _differ(near, school.in_general):
            return reading
        lesson, meaning = near.lesson, near.lesson.meaning
        if swaps_a_subject(lesson.text, school.in_general, school.nearness.embedder):
            return reading
        new, old = self._read(ticket, policy, reading), self._read(_filled(lesson.text, policy), policy)
        message = new.message
        if not (message.readable and message.is_whole) or len(message.sentences) > _MOST_SENTENCES:
            return reading
        # What the engine is sure of gives way only where it makes the lesson's own mistake.
        if not new.kinds <= old.kinds | old.guesses | {(meaning.kind, meaning.question, meaning.name)}:
            return reading
        is_alike = (
            self._has_the_same_answer(near, old, new, school)
            if meaning.article
            else _is_as_likely(near, old, new, school)
        )
        if not is_alike or _tacks_a_request_on(near, school) or self._asks_for_more(near, old, policy, school):
            return reading
        requests = self._requests(meaning, Part(message.sentences, _certain(new.verdict, _label_of(meaning))), policy)
        return replace(reading, requests=tuple(requests), lesson=lesson.id)

    def _read(self, text: str, policy: Policy, reading: Reading | None = None) -> _Read:
        message = self.reader.embedded(text, policy)
        verdict = self.reader.classifier.weigh(message.sentences)
        return _Read(text, message, verdict, reading or self.reader.read(text, message, policy))

    def _asks_for_more(self, near: Near, old: _Read, policy: Policy, school: Schooling) -> bool:
        """Whether some sentence may hold a request that the lesson has nothing like."""
        lesson, said = near.lesson, sentences(school.in_general)
        if len(said) == 1:
            return False
        usual = family_of(_label_of(lesson.meaning)) | {old.verdict.best}
        question = replace(lesson, text=_asking(lesson.text))
        asked_for = set()
        for sentence in said:
            verdict = self._read(_filled(sentence, policy), policy).verdict
            is_a_deed = verdict.best in DEEDS and verdict.best not in usual and verdict.among[verdict.best] >= _SURE
            is_a_request = asks(sentence) and len(sentence.split()) > _MOST_WORDS_OF_A_FORMULA
            if (is_a_deed or is_a_request) and school.nearness.of_sentence(sentence, lesson) < _NEAR_SENTENCE:
                return True
            if (
                is_a_request
                and question.meaning.article
                and school.nearness.of_sentence(sentence, question) < _NEAR_QUESTION
            ):
                return True
            if is_a_request and verdict.among[verdict.best] >= _SURE:
                asked_for.add(verdict.best in DEEDS)
        return len(asked_for) > 1  # A deed, and a question beside it.

    def _has_the_same_answer(self, near: Near, old: _Read, new: _Read, school: Schooling) -> bool:
        meaning = near.lesson.meaning
        found_before, found = school.search(old.text), school.search(new.text)
        before, asked = inquiry_in(old.text, found_before), inquiry_in(new.text, found)
        if len(asked.parts) > len(before.parts) or asked.codes != before.codes:
            return False
        if asked.asks_for_own_figures > before.asks_for_own_figures or asked.asks_us_to_look > before.asks_us_to_look:
            return False
        answer = self.answerer.answer(new.text, "question", found)
        if answer and all(each.kind in _GENERAL for each in new.reading.requests):
            # It has an answer already, which gives way only if it is the wrong one that the lesson was made for.
            mistaken = self.answerer.answer(old.text, "question", found_before)
            if _places(answer.articles) != _places(mistaken.articles if mistaken else ()):
                return False
        place = (meaning.article, meaning.section or "")
        known = " ".join((near.lesson.text, *(each.text for each in found if (each.source, each.heading) == place)))
        if brings_a_subject(known, _asking(school.in_general), school.nearness.embedder):
            return False
        best_before, best = (_places([each for each in some if each.public]) for some in (found_before, found))
        if place in best[:_BEST_PASSAGES]:
            return best[0] == place or near.nearness >= _NEAR_ENOUGH_TO_QUOTE
        # The search misses the section for both, and must at least take them for the same question.
        return (
            near.nearness >= _NEAR_ENOUGH and place not in best_before[:_BEST_PASSAGES] and best[:1] == best_before[:1]
        )

    def _requests(self, meaning: Meaning, part: Part, policy: Policy) -> list[Request]:
        label = _label_of(meaning)
        if meaning.name:
            requests = requests_for(meaning.name, part, policy)
        else:
            requests = [request_in(part, self.reader.classifier, policy)]
        section = (meaning.article, meaning.section or "") if meaning.article else None
        # Marks are less sure on words that the classifier misreads, so any time that is named goes to a person.
        if label in MARKED["dated"] and label != "trial_extension" and names_a_time(part.words):
            requests = [not_understood(each, "date") for each in requests]
        return [replace(each, section=section, confidence=None) for each in requests]


def taught_answer(brief: Brief) -> Quotation | None:
    """The company's own section, and never a word of the lesson."""
    taught = [each for each in brief.passages if each.public and (each.source, each.heading) == brief.request.section]
    text = "\n\n".join(each.text for each in taught)
    return Quotation((replace(taught[0], text=f"{taught[0].heading}\n{text}".strip()),)) if taught else None


def _clearly_nearest(school: Schooling) -> Near | None:
    best, *others = school.near
    rivals = (each.nearness for each in others if each.lesson.meaning != best.lesson.meaning)
    return best if best.nearness >= max(_NEAR_ENOUGH_WITH_SUPPORT, max(rivals, default=0) + _MIN_LEAD) else None


def _may_give_way(reading: Reading, meaning: Meaning) -> bool:
    """A lesson has one meaning, and would lose a second request. A reading that agrees with it needs none."""
    main = reading.main
    agrees = Meaning(main.kind, main.question, main.name) == meaning
    return len(reading.requests) == 1 and main.kind not in _NEVER_OVERRULED and not agrees


def _tacks_a_request_on(near: Near, school: Schooling) -> bool:
    """As "and a call from sales" does, which is no sentence of its own."""
    tails = (tail for each in sentences(school.in_general) if asks(each) for tail in _AND.split(each)[1:])
    known = near.lesson.text.casefold()
    return any(
        tail.casefold() not in known and school.nearness.of_sentence(tail, near.lesson) < _NEAR_CLAUSE for tail in tails
    )


def _differ(near: Near, ticket: str) -> bool:
    """By a word that hardly moves an embedding. Both texts are in general terms."""
    known, kind = near.lesson.text, near.lesson.meaning.kind
    if contrasts.says_the_opposite(known, ticket) or (takes_back(ticket) and not takes_back(known)):
        return True
    if kind in QUESTIONS:
        # A question's background is full of negations and conditions that change nothing.
        known, ticket = _asking(known), _asking(ticket)
        is_conditional = contrasts.has_a_condition(ticket) and not contrasts.has_a_condition(known)
        return is_conditional or contrasts.negates_otherwise(known, ticket)
    if kind not in FOR_A_PERSON and (contrasts.has_a_condition(ticket) or contrasts.asks_less(known, ticket)):
        return True
    is_about_other_things = kind in ("refund", "duplicate") and speaks_of_money(known) and not speaks_of_money(ticket)
    return is_about_other_things or contrasts.negates_otherwise(known, ticket)


def _asking(text: str) -> str:
    return " ".join(filter(asks, sentences(text))) or text


def _is_as_likely(near: Near, old: _Read, new: _Read, school: Schooling) -> bool:
    label = _label_of(near.lesson.meaning)
    chance, before = new.verdict.among[label], old.verdict.among[label]
    if before >= _SURE and chance < _LEAST_SHARE_OF_CHANCE * before:
        return False
    if chance >= _SUPPORTING_CHANCE and not near.lesson.meaning.name:
        return True
    # Only the likeness speaks for it, so the request may hold no word that the lesson has nothing like.
    is_strange = brings_a_subject(near.lesson.text, _asking(school.in_general), school.nearness.embedder)
    return near.nearness >= _NEAR_ENOUGH and not is_strange


def _places(passages: Sequence[Passage]) -> list[tuple[str, str]]:
    return [(each.source, each.heading) for each in passages]


def _filled(text: str, policy: Policy) -> str:
    words = _IN_A_GAP | {"[plan]": policy.title_of(next(iter(policy.plans)))} if policy.plans else _IN_A_GAP
    return GAP.sub(lambda gap: words.get(gap[0], ""), text)


def _label_of(meaning: Meaning) -> Label:
    if meaning.question:
        return next(label for label, asked in labels.QUESTIONS.items() if asked == (meaning.kind, meaning.question))
    return next((label for label in LABELS if label == meaning.kind), "manual")


def _certain(verdict: Verdict, label: Label) -> Verdict:
    """The marks stay. So does the chance of a second change to the subscription, whose terms must be read too."""
    alone: dict[Label, float] = {each: float(each == label) for each in LABELS}
    beside = {each: verdict.among[each] - verdict.alone[each] for each in labels.CHANGES - {label}}
    return replace(verdict, alone=alone, among=alone | beside)
