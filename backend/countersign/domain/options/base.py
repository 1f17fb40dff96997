"""What code makes of one request: options for an engine to choose from, or the whole of its outcome."""

from collections.abc import Sequence
from dataclasses import dataclass

from countersign.domain.actions import Option
from countersign.domain.ledger import Entry
from countersign.domain.sentences import Sentence

_MOST_LISTED = 10


@dataclass(frozen=True)
class Options:
    assessed: tuple[Option, ...] = ()  # Newest first. Those with an obstacle explain a refusal.
    notes: tuple[str, ...] = ()
    may_resolve: bool = True
    refunds_on_file: tuple[Entry, ...] = ()  # The refunds that a reply may report.
    paid_nobody: tuple[Entry, ...] = ()  # Rows of a trial that an answer to this request might report as paid.
    # Nothing is left to choose, so no engine is asked: the open option is proposed, or the customer is answered.
    is_settled: bool = False
    says: tuple[Sentence, ...] = ()  # To the customer, if it is settled.
    needs_a_model: bool = False  # The choice turns on words that only a language model can match to the records.

    @property
    def open(self) -> tuple[Option, ...]:
        return tuple(found for found in self.assessed if found.obstacle is None)


def first_few(notes: Sequence[str]) -> tuple[str, ...]:
    """A ledger can give thousands, which nobody would read."""
    more = len(notes) - _MOST_LISTED
    return (*notes[:_MOST_LISTED], *([f"And {more:,} more like these."] if more > 0 else []))


def for_a_person(*notes: str) -> Options:
    """The first note says why."""
    return Options(notes=notes, may_resolve=False)


def answered(summary: str, *says: Sentence) -> Options:
    return Options(notes=(summary,), is_settled=True, says=says)


def to_do(found: Option, *says: Sentence) -> Options:
    """If something stands in its way, a person is told what."""
    if found.obstacle:
        return for_a_person(f"{found.action.title} is not possible as asked. {found.reasons[-1]}", *found.reasons[:-1])
    return Options((found,), may_resolve=False, is_settled=True, says=says)
