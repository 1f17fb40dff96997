"""Reads a drafted reply for what nothing backs. It finds claims only in the phrasebooks' languages, and can miss."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Self

from countersign.domain.amounts import Sum, find_amounts
from countersign.domain.claims import claims_in
from countersign.domain.money import Money

# A shorter run of words is shared by chance.
_QUOTE_WORDS = 7
_FACT_WORDS = 4
# One word with a digit in it, such as a discount code, is no accident from this length on.
_CODE_LENGTH = 5

_CONTACT = re.compile(
    r"(?<![\w.+-])(?:[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+"
    r"|(?:[a-z]{2,10}://|www\.)[^\s<>\"')\]]+"
    r"|(?:[a-z0-9-]{1,63}\.){1,8}(?:[a-z]{2,24}/[^\s<>\"')\]]*"
    r"|(?:com|net|org|io|co|app|dev|info|biz|xyz|me|ly|ru|cn|de|uk|eu|fr|(?<!\bp\.)es|it|nl|pt|br|at|ch|be|mx|example)\b)"
    r"|\+[0-9][0-9 ()-]{7,18}[0-9])",
    re.IGNORECASE,
)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _quotes(text: str) -> Iterator[str]:
    words = _words(text)
    return (" ".join(words[start : start + _QUOTE_WORDS]) for start in range(len(words) - _QUOTE_WORDS + 1))


def _amounts(text: str) -> set[Sum]:
    """Each one once, wherever it stands."""
    return {replace(found, start=0, end=0) for found in find_amounts(text)}


def _contacts(text: str) -> set[str]:
    return {found.casefold().rstrip(".,;:!?/`*") for found in _CONTACT.findall(text)}


@dataclass(frozen=True)
class Library:
    """What the company's docs let a reply say, and what they forbid it to."""

    public_words: str = ""
    amounts: frozenset[Sum] = frozenset()
    contacts: frozenset[str] = frozenset()
    internal_quotes: frozenset[str] = frozenset()

    @classmethod
    def of(cls, *, public: Iterable[str], internal: Iterable[str]) -> Self:
        text = "\n\n".join(public)
        quotes = frozenset(quote for doc in internal for quote in _quotes(doc))
        return cls(_spaced(text), frozenset(_amounts(text)), frozenset(_contacts(text)), quotes)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(
            "".join(part.public_words for part in parts),
            frozenset(chain.from_iterable(part.amounts for part in parts)),
            frozenset(chain.from_iterable(part.contacts for part in parts)),
            frozenset(chain.from_iterable(part.internal_quotes for part in parts)),
        )

    def is_secret(self, quote: str) -> bool:
        return quote in self.internal_quotes and f" {quote} " not in self.public_words


@dataclass(frozen=True)
class Backing:
    library: Library
    amounts: frozenset[Money] = frozenset()  # From the ledger and the policy.
    records: frozenset[str] = frozenset()  # The words on the customer's own records.
    done: frozenset[str] = frozenset()  # What the records show to be done or due: see `Deed`.
    currency: str = ""  # Settles whether 49,000 is forty-nine, in a sum that names no currency.
    internal_facts: frozenset[tuple[str, str]] = frozenset()  # Each label with its value.


def faults_in(reply: str, backing: Backing) -> list[str]:
    """Each fault as the end of a sentence that starts "The reply". None of them repeats the reply's words."""
    library, faults = backing.library, []
    if _claims_too_much(reply, backing):
        faults.append("claims or promises an action that was not carried out")
    if not all(_has_a_source(found, backing) for found in _amounts(reply)):
        faults.append("holds an amount that is not in the ledger, the policy or a public doc")
    strange = _contacts(reply) - library.contacts
    if strange and strange.difference(*map(_contacts, backing.records)):
        faults.append("holds a link or an address that is not in the customer's records or a public doc")
    if any(map(library.is_secret, _quotes(reply))):
        faults.append("quotes an internal doc")
    if any(_tells(reply, label, value, backing) for label, value in backing.internal_facts):
        faults.append("tells a fact about the account that is not public")
    return faults


def _tells(reply: str, label: str, value: str, backing: Backing) -> bool:
    """A short value, such as "high" or "3", is said by chance. It counts only beside its label."""
    said, words = _spaced(reply), _words(value)
    if _spaced(label) in said and _spaced(value) in said:
        return True
    is_telling = len(words) > 1 or (len(value) >= _CODE_LENGTH and any(map(str.isdigit, value)))
    runs = [words[start : start + _FACT_WORDS] for start in range(max(1, len(words) - _FACT_WORDS + 1))]
    told = [run for run in (f" {' '.join(each)} " for each in runs) if is_telling and run in said]
    public = (backing.library.public_words, *map(_spaced, backing.records)) if told else ()
    return any(all(run not in text for text in public) for run in told)


def _spaced(text: str) -> str:
    """So that one text is in another only as whole words."""
    return f" {' '.join(_words(text))} "


def _has_a_source(found: Sum, backing: Backing) -> bool:
    written = chain(backing.library.amounts, chain.from_iterable(map(_amounts, backing.records)))
    return any(map(found.can_be, backing.amounts)) or any(found.can_repeat(each, backing.currency) for each in written)


def _claims_too_much(reply: str, backing: Backing) -> bool:
    unbacked = {claim.sentence for claim in claims_in(reply) if not claim.is_borne_out_by(backing.done)}
    return any(_spaced(sentence) not in backing.library.public_words for sentence in unbacked)
