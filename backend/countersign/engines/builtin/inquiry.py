"""Boil a ticket down to what it asks, without who is asking. Names pull an embedding away from the subject."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from rapidfuzz import process
from rapidfuzz.distance import OSA

from countersign.company.docs.keywords import stems_of
from countersign.language.cleaning import own_words, sentences

_READ_CHARACTERS = 8000
_MAX_SENTENCES = 8
_MAX_SENTENCE_LENGTH = 600

_NAME = r"[A-ZÀ-Þ][\w'’&-]{0,30}(?: (?:[A-ZÀ-Þ][\w'’&-]{0,30}|&|de|van|von|der)){0,3}"
_EMPLOYER = rf"(?:,? (?:[\w ]{{1,30}} )??(?:from|at|with|of) {_NAME})?"
_REFERENCE = re.compile(r" ?\(?(?:[\w.+-]{1,64}@[\w.-]{1,64}\w|#[\w-]+|\b(?i:id)[: ]+[\w-]{0,9}\d[\w-]*)\)?")
_INTRODUCTION = re.compile(
    rf"^(?:(?i:this is|it['’]s|i['’]m|i am|my name is) {_NAME}{_EMPLOYER}(?: here)?|{_NAME}{_EMPLOYER} here{_EMPLOYER})"
    r"(?:[,.!:]+ *| and |$)"
)
_STAFF_NOTE = re.compile(
    r"^(?:[^:]{1,30}: )?(?:(?i:(?:the )?(?:customer|client|user|caller)|s?he|they|mrs?|ms)\b.{0,60}?"
    rf"|[A-Z][a-z]+ {_NAME}{_EMPLOYER}) (?:(?:is )?(?:ask|report|wonder)(?:s|ed|ing)|says|(?:wants|would like) to know)"
    r"(?: that| whether| if| about)?:? "
)
_QUESTION_WORD = r"(?:how|what|where|which|when|why|can|could|do|does|is|are)\b"
_ASKING = re.compile(rf"\?|^{_QUESTION_WORD}", re.IGNORECASE)
_NEXT_QUESTION = re.compile(r",? and (?:also )?(?=(?:how|what|where|which|(?:can|do) (?:i|we|you)|is there)\b)")
_REFERS_BACK = re.compile(r"\b(?:that|this|they|them|those|so)\b", re.IGNORECASE)
_VAGUE_STEMS = frozenset(
    "advic anyth chanc could go help idea miss pleas possibl someth thought tip way would wrong".split()
)

# One slip in a shorter word too often makes another real word.
_LONG_WORD = re.compile(r"\b[a-z]{6,}\b")
_HTTP_ERROR = r"([45][0-2]\d)s?\b"
_ERROR_CODE = re.compile(
    rf"\b(?:error|http|status|code|return(?:s|ed|ing)?|gives?|get(?:s|ting)?|got)(?: an?)?:? {_HTTP_ERROR}"
    r"(?! (?!(?:on|from|when|for|all|since|and|every|at|in)\b)\w+s\b)"  # Not a count, as in "get 500 responses".
    rf"|\b{_HTTP_ERROR} (?:error|status|bad|internal|unauthori|forbidden|not found|service|gateway)"
    r"|\berror(?: code)?:? ([a-z]{1,4}[-_]?\d{2,}|\d{3,})\b"
    r"|\b(?:says|shows|displays|get|gives)(?: an?)?:? ((?-i:[A-Z]{1,2})-?\d{2,3})\b",
    re.IGNORECASE,
)
_CODE = re.compile(r"\b[A-Z]{1,3}-?\d{2,4}\b")
_LOOK_AT_IT = re.compile(
    r"\b(?:(?:can|could|would|will) (?:you|someone|somebody)(?: please)?|please)"
    r" (?:(?:take|have) a )?(?:look|check|investigate)\b",
    re.IGNORECASE,
)
# An article knows the rule, and never the state of one account: "how many have we used", "when does our trial end".
_OWN_FIGURES = re.compile(
    r"\b(?:how (?:many|much)|what)\b[^.?]{0,40}?"
    r"\b(?:(?:have|did|am|are) (?:i|we)\b(?! (?:allowed|able|supposed|meant|missing|doing|done|do)\b)"
    r"|do (?:i|we) (?:have(?! to)|owe)\b[^.?]{0,40}?\b(?:left|now|at the moment|currently|so far)\b)"
    r"|\bwhen (?:does|will|is)\b[^.?]{0,30}?\b(?:my|our) [^.?]{1,30}?\b(?:end|expire|run out|renew|due)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Inquiry:
    sentences: tuple[str, ...]

    @classmethod
    def of(cls, ticket: str, *, spelled_like: Sequence[str] = ()) -> Self:
        """A word that is one slip away from a word in the `spelled_like` texts becomes that word."""
        said = sentences(own_words(ticket[:_READ_CHARACTERS]))
        asked = (_without_the_writer(sentence[:_MAX_SENTENCE_LENGTH]) for sentence in said)
        found = list(dict.fromkeys(part for sentence in asked for part in _NEXT_QUESTION.split(sentence) if part))
        kept = sorted(found, key=lambda sentence: not _ASKING.search(sentence))[:_MAX_SENTENCES]
        known = sorted({word for text in spelled_like for word in _LONG_WORD.findall(text.lower())})
        return cls(tuple(_respelled(sentence, known) for sentence in found if sentence in kept))

    @property
    def text(self) -> str:
        return " ".join(self.sentences)

    @property
    def questions(self) -> list["Inquiry"]:
        return [Inquiry((sentence,)) for sentence in self.sentences if _ASKING.search(sentence)]

    @property
    def parts(self) -> list["Inquiry"]:
        """One for each thing that is asked, with what leads up to it. "Is that possible?" asks nothing new."""
        parts: list[list[str]] = [[]]
        told: list[str] = []
        is_first = True
        for sentence in self.sentences:
            told.append(sentence)
            if not _ASKING.search(sentence):
                continue
            has_a_subject = bool(set(stems_of(sentence)) - _VAGUE_STEMS) and not _REFERS_BACK.search(sentence)
            if not is_first and (has_a_subject or len(told) > 1):
                parts.append([])
            parts[-1] += told
            told, is_first = [], False
        parts[-1] += told
        return [Inquiry(tuple(part)) for part in parts]

    @property
    def asks_for_own_figures(self) -> bool:
        return any(_OWN_FIGURES.search(question.text) for question in self.questions)

    @property
    def asks_us_to_look(self) -> bool:
        return bool(_LOOK_AT_IT.search(self.text))

    @property
    def codes(self) -> set[str]:
        """The error codes, and whatever else looks like one, such as the number of a form."""
        return self.error_codes | {code.lower() for code in _CODE.findall(self.text)}

    @property
    def error_codes(self) -> set[str]:
        """In lower case, as in "429" and "e-417"."""
        return {"".join(groups).lower() for groups in _ERROR_CODE.findall(self.text)}


def _without_the_writer(sentence: str) -> str:
    return _INTRODUCTION.sub("", _STAFF_NOTE.sub("", _REFERENCE.sub("", sentence).strip()))


def _respelled(sentence: str, known: list[str]) -> str:
    def nearest(word: re.Match[str]) -> str:
        match = process.extractOne(word[0], known, scorer=OSA.distance, score_cutoff=1)
        # A different ending is grammar, and a different start is another word: "clocked" is not "locked".
        return match[0] if match and (match[0][0], match[0][-1]) == (word[0][0], word[0][-1]) else word[0]

    return _LONG_WORD.sub(nearest, sentence)
