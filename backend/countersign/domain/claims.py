"""Finds where a reply says that something was done, or will be."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from countersign.domain.phrasebooks import PHRASEBOOKS, books_for, plain
from countersign.domain.phrasebooks.phrasebook import Deed, Form, Phrasebook

# German writes "3. Mai" in the middle of a sentence.
_SENTENCE_END = re.compile(rf"(?<=[.!?])\s+(?!(?:{PHRASEBOOKS['de'].months})\b)|(?<=\D[.!?])\s+|\n", re.IGNORECASE)
_CLAUSE_END = re.compile(r"[,;:!?.]+(?<![0-9]\.)(?: |$)|\.$| [-–—] |[—()]")
_ASIDE = re.compile(r", [^,]{1,60},")
_LONGEST_SETTING = 400
_UNNAMED: set[Deed] = {"other"}
# The records can show that these are due.
_CAN_BE_DUE = ("cancel", "change")


@dataclass(frozen=True)
class Claim:
    sentence: str
    deed: Deed
    form: Form

    def is_borne_out_by(self, on_file: frozenset[str]) -> bool:
        if self.form == "we_will" or self.deed not in on_file:
            return False
        return self.deed in (*_CAN_BE_DUE, "status") if self.form == "will_be_done" else self.deed != "change"


@dataclass(frozen=True)
class _Found:
    deed: Deed
    form: Form
    clause: str  # With § for the verb's stem.


def claims_in(reply: str) -> Iterator[Claim]:
    previous = ""
    for sentence in filter(None, map(plain, _SENTENCE_END.split(reply))):
        # An aside can part a verb from its auxiliary: "we have, of course, refunded it".
        clauses = dict.fromkeys(_CLAUSE_END.split(sentence) + _CLAUSE_END.split(_ASIDE.sub("", sentence)))
        for book in books_for(sentence):
            for found in {each for clause in clauses for each in _forms_in(clause.strip(), book)}:
                if not _is_harmless(found, sentence[:_LONGEST_SETTING], previous, book):
                    yield Claim(sentence, found.deed, found.form)
        previous = sentence[:_LONGEST_SETTING]


def _forms_in(clause: str, book: Phrasebook) -> Iterator[_Found]:
    for verb, around in book.verbs_in(clause):
        if form := next((form for form, pattern in book.forms.items() if _affirms(pattern, around, book)), None):
            nouns = book.nouns_in(clause) if verb in ("routine", "light") else set()
            yield from (_Found(deed, form, around) for deed in nouns or {verb} if deed != "light")
    for form, idiom in book.idioms.items():
        if _affirms(idiom, clause, book):
            yield from (_Found(deed, form, clause) for deed in book.nouns_in(clause) or _UNNAMED)


def _affirms(pattern: str, text: str, book: Phrasebook) -> bool:
    return any(not book.has(book.denial, text[max(0, at - 30) : at]) for at in book.starts_of(pattern, text))


def _is_harmless(found: _Found, sentence: str, previous: str, book: Phrasebook) -> bool:
    """It only offers, explains how things work, or tells what billing did."""
    deed, clause = found.deed, found.clause
    if found.form in ("we_did", "we_will"):
        is_an_offer = found.form == "we_will" and sentence.endswith("?")
        return is_an_offer or (deed == "routine" and book.has(book.habit, clause))
    is_dated = book.has(book.months, clause)
    if book.has(book.nothing, clause) or (deed == "routine" and (is_dated or book.has(book.billing, clause))):
        return True
    if found.form == "was_done":
        is_a_cause = book.has(rf"(?:{book.cause}) .*§\w*", clause) or (is_dated and deed == "change")
        explains_a_bill = deed in ("routine", "change", "other") and is_a_cause and book.has(book.billing, sentence)
        return explains_a_bill or book.has(rf"^(?:{book.condition})", clause)
    if book.has(book.their_customers, sentence) and not book.has(book.your_account, clause):
        return True
    is_supposed = book.has(book.condition, sentence) or book.has(book.instruction, f"{previous} {sentence}")
    # A refund that is promised on a condition is still promised.
    return deed != "refund" and (is_supposed or (deed != "cancel" and book.has(book.habit, clause)))
