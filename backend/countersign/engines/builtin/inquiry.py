"""Boil a ticket down to what it asks, without who is asking. Names pull an embedding away from the subject."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from rapidfuzz import process
from rapidfuzz.distance import OSA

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

# One slip in a shorter word too often makes another real word.
_LONG_WORD = re.compile(r"\b[a-z]{6,}\b")
_HTTP_ERROR = r"([45][0-2]\d)s?\b"
_ERROR_CODE = re.compile(
    rf"\b(?:error|http|status|code|return(?:s|ed|ing)?|gives?|get(?:s|ting)?|got)(?: an?)?:? {_HTTP_ERROR}"
    r"(?! (?!(?:on|from|when|for|all|since|and|every|at|in)\b)\w+s\b)"  # Not a count, as in "get 500 responses".
    rf"|\b{_HTTP_ERROR} (?:error|status|bad|internal|unauthori|forbidden|not found|service|gateway)"
    r"|\berror(?: code)?:? ([a-z]{1,4}[-_]?\d{2,}|\d{3,})\b",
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
    def error_codes(self) -> set[str]:
        """In lower case, as in "429" and "e-417"."""
        return {"".join(groups).lower() for groups in _ERROR_CODE.findall(self.text)}


def _without_the_writer(sentence: str) -> str:
    return _INTRODUCTION.sub("", _STAFF_NOTE.sub("", _REFERENCE.sub("", sentence).strip()))


def _respelled(sentence: str, known: list[str]) -> str:
    def nearest(word: re.Match[str]) -> str:
        match = process.extractOne(word[0], known, scorer=OSA.distance, score_cutoff=1)
        # A different ending is grammar, not a slip.
        return match[0] if match and match[0][-1] == word[0][-1] else word[0]

    return _LONG_WORD.sub(nearest, sentence)
