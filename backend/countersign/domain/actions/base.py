"""What every kind of action must say about itself. There is no default for what is owed."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import MISSING, dataclass, fields, replace
from typing import ClassVar, Generic, Literal, Self, TypeVar

from pydantic import ValidationError

from countersign.domain.facts import Facts
from countersign.domain.ledger import Entry, Standing
from countersign.domain.money import Money
from countersign.domain.plain_data import from_plain
from countersign.domain.sentences import Sentence
from countersign.errors import Invalid

A_co = TypeVar("A_co", bound="BaseAction", covariant=True)

# What customers speak of when they decline an action, or take it back.
Topic = Literal["refund", "credit", "plan", "status"]


@dataclass(frozen=True)
class Assessment(Generic[A_co]):
    """An action, judged against the facts."""

    action: A_co  # If it came with no amount, it now has all that is owed.
    reasons: tuple[str, ...] = ()  # The arithmetic, then the obstacle in words.
    basis: str = ""  # The facts that it rests on. If they change, so does this, and an approval is void.
    obstacle: str | None = None  # A stable code, which the API reports.
    lead_may_override: bool = False
    is_already_done: bool = False  # The obstacle is only that there is nothing left to do.

    def noting(self, reason: str) -> Self:
        return replace(self, reasons=(*self.reasons, reason))

    def refused(self, obstacle: str, reason: str, *, lead_may_override: bool = False) -> Self:
        return replace(self.noting(reason), obstacle=obstacle, lead_may_override=lead_may_override)

    def already_done(self, obstacle: str, reason: str) -> Self:
        return replace(self.refused(obstacle, reason), is_already_done=True)


@dataclass(frozen=True)
class FormField:
    """A term that staff fill in when they propose the action."""

    name: str
    label: str
    type: Literal["decimal", "integer", "text"]
    value: str = ""


@dataclass(frozen=True)
class StaffChoice(Generic[A_co]):
    """One line in the list of what staff can propose."""

    name: str
    action: A_co
    fields: tuple[FormField, ...] = ()  # Besides the amount, which any action that moves money has.
    needs_its_fields: bool = False  # It cannot be assessed until they are filled in.


@dataclass(frozen=True)
class BaseAction(ABC):
    """A kind's fields are its terms. They are stored as JSON, so their names are a stored format."""

    kind: ClassVar[str]
    title: ClassVar[str]
    topic: ClassVar[Topic | None] = None
    reversible: ClassVar[bool] = False
    staff_may_propose: ClassVar[bool] = True

    # What is owed

    @abstractmethod
    def assess(self, facts: Facts, *, override: bool) -> Assessment[Self]:
        """Called for the proposal, again at its approval, and again before it is sent."""

    @property
    def subject(self) -> str:
        """What it is done to, such as a charge. Two actions of one kind and subject are the same, whatever the sum."""
        return ""

    @property
    def target(self) -> str:
        return f"{self.kind}:{self.subject}"

    @property
    def money(self) -> Money | None:
        return None

    def rows_behind(self, facts: Facts) -> list[Entry]:
        """The earlier refunds and credits on which its assessment rests."""
        return []

    def counted_with(self, facts: Facts) -> tuple[list[Money], str]:
        """Earlier sums that count with it against the limits, and what to call them."""
        return [], ""

    def why_a_lead(self, facts: Facts) -> str | None:
        """A reason of this kind's own that an agent may not approve it."""
        return None

    # What it does

    def applied_to(self, standing: Standing) -> Standing:
        return standing

    @abstractmethod
    def opposite(self, before: Standing, entry_id: str | None) -> "BaseAction | None":
        """What reverts it, given the account before it and the ledger row that it wrote."""

    # How it reads

    @property
    @abstractmethod
    def label(self) -> str:
        """For staff, as an order without a full stop."""

    @property
    def instruction(self) -> str:
        """For a person who must do it by hand."""
        return f"{self.label}."

    @property
    def description(self) -> str:
        """For the ledger row that it writes, and for the executor."""
        return self.label

    @abstractmethod
    def done_sentence(self) -> Sentence:
        """For the customer, once it is done. The catalogue is also given `date`."""

    def __str__(self) -> str:
        return self.label

    # How staff propose it

    @classmethod
    @abstractmethod
    def choices(cls, facts: Facts, charges: Iterable[Entry]) -> Iterator[StaffChoice[Self]]:
        """`charges` are those that the person has in view."""

    @classmethod
    def term_names(cls) -> tuple[str, ...]:
        """The terms that the API shows and takes. Only a revert sets `restores`."""
        return tuple(term.name for term in fields(cls) if term.name != "restores")

    @classmethod
    def from_terms(cls, terms: Mapping[str, object], facts: Facts) -> Self:
        """Terms of other kinds are ignored. A missing one is blank, so that the assessment names what is wrong."""
        blanks = {term.name: "" for term in fields(cls) if term.default is MISSING}
        given = {name: terms[name] for name in cls.term_names() if terms.get(name) is not None}
        try:
            return from_plain(cls, blanks | given)
        except ValidationError as error:
            first = error.errors()[0]
            raise Invalid("bad_term", f'The term "{first["loc"][0]}" is wrong. {first["msg"]}.') from None


@dataclass(frozen=True, kw_only=True)
class MoneyAction(BaseAction):
    """An action that writes a ledger row of its own kind."""

    pays_the_customer: ClassVar[bool] = True
    can_fail_once_done: ClassVar[bool] = False

    amount: Money | None = None  # None: all that is owed.

    @property
    def money(self) -> Money | None:
        return self.amount

    @property
    def entry_id(self) -> str | None:
        """The ledger row that its own row returns."""
        return None

    @abstractmethod
    def currency(self, facts: Facts) -> str:
        """In which an amount that staff type is meant."""

    def _within(self, found: Assessment[Self], owed: Money) -> Assessment[Self]:
        """Give an action with no amount all that is owed, and refuse any amount that is not a part of that."""
        amount = self.amount or owed
        found = replace(found, action=replace(self, amount=amount))
        if amount.currency != owed.currency or not 0 < amount.minor <= owed.minor:
            return found.refused("too_much", f"The amount must be above zero and at most {owed}.")
        return found

    @classmethod
    def from_terms(cls, terms: Mapping[str, object], facts: Facts) -> Self:
        action, amount = super().from_terms({**terms, "amount": None}, facts), terms.get("amount")
        return action if amount is None else replace(action, amount=Money.parse(str(amount), action.currency(facts)))
