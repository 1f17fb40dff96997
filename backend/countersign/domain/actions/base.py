"""What every kind of action must say about itself. There is no default for what is owed."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import MISSING, dataclass, fields, replace
from datetime import datetime
from typing import ClassVar, Generic, Literal, Self, TypeVar

from pydantic import ValidationError

from countersign.domain.actions.forms import Effect, FormField
from countersign.domain.facts import Facts
from countersign.domain.ledger import Entry, Standing
from countersign.domain.money import Money
from countersign.domain.plain_data import from_plain
from countersign.domain.policy import Policy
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
class StaffChoice(Generic[A_co]):
    """One line in the list of what staff can propose."""

    title: str
    action: A_co
    needs_its_form: bool = False  # It cannot be assessed until that is filled in.


@dataclass(frozen=True)
class BaseAction(ABC):
    """A kind's fields are its terms. They are stored as JSON, so their names are a stored format."""

    kind: ClassVar[str]
    title: ClassVar[str]
    topic: ClassVar[Topic | None] = None
    reversible: ClassVar[bool] = False  # Some of the kind are. `can_be_reverted` speaks for one.
    staff_may_propose: ClassVar[bool] = True
    has_a_local_effect: ClassVar[bool] = True  # Otherwise it goes to its executor even in a trial.
    worked_out: ClassVar[tuple[str, ...]] = ()  # The fields that only code sets. The API neither shows nor takes them.

    # What is owed

    @abstractmethod
    def assess(self, facts: Facts, *, override: bool) -> Assessment[Self]:
        """Called for the proposal, again at its approval, and again before it is sent."""

    def beside(self, others: Sequence["BaseAction"], facts: Facts) -> Self:
        """As it is to be in one proposal with these."""
        return self

    def returns_the_period_of(self, subscription_id: str, facts: Facts) -> bool:
        """Whether it gives back what was paid for that subscription's current period."""
        return False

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

    def monthly_difference(self) -> Money | None:
        """By how much it moves what a subscription costs a month."""
        return None

    def why_a_lead(self, facts: Facts) -> str | None:
        """A reason of this kind's own that an agent may not approve it."""
        return None

    # What it does

    def applied_to(self, standing: Standing, at: datetime) -> Standing:
        return standing

    def proration(self, at: datetime) -> Money | None:
        """What it puts on the next invoice, if it is done at that moment."""
        return None

    def chosen_executor(self, policy: Policy) -> str | None:
        return getattr(policy.executors, self.kind, None)

    @classmethod
    def executors_in(cls, policy: Policy) -> set[str | None]:
        """Every executor that the policy chooses for this kind."""
        return {getattr(policy.executors, cls.kind, None)}

    @property
    def can_be_reverted(self) -> bool:
        return self.reversible

    def still_stands(self, before: Standing, at: datetime, now: Standing) -> bool:
        """Whether what it changed is as it left it, so that its opposite would undo nothing else."""
        return self.applied_to(before, at).state == now.state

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

    def effect(self, facts: Facts) -> Effect | None:
        """By default, what it does to the account's plan and status."""
        before, after = facts.standing, self.applied_to(facts.standing, facts.now)
        if before == after:
            return None
        return Effect(f"{before.plan}, {before.status}", f"{after.plan}, {after.status}")

    @abstractmethod
    def done_sentence(self) -> Sentence:
        """For the customer, once it is done. The catalogue is also given `date`."""

    def __str__(self) -> str:
        return self.label

    # How staff propose it

    def form(self, facts: Facts) -> tuple[FormField, ...]:
        """The terms that staff can change, filled in as they are."""
        return ()

    @classmethod
    @abstractmethod
    def choices(cls, facts: Facts, charges: Iterable[Entry]) -> Iterator[StaffChoice[Self]]:
        """`charges` are those that the person has in view."""

    @classmethod
    def term_names(cls) -> tuple[str, ...]:
        """The terms that the API shows."""
        return tuple(term.name for term in fields(cls) if term.name not in cls.worked_out)

    @classmethod
    def takes(cls, term: str) -> bool:
        """Whether `from_terms` reads it."""
        return term in cls.term_names()

    @classmethod
    def from_terms(cls, terms: Mapping[str, object], facts: Facts) -> Self:
        """Terms of other kinds are ignored. A missing one is blank, so that the assessment names what is wrong."""
        blanks = {term.name: "" for term in fields(cls) if term.default is term.default_factory is MISSING}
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

    def still_stands(self, before: Standing, at: datetime, now: Standing) -> bool:
        return True

    def form(self, facts: Facts) -> tuple[FormField, ...]:
        owed = self.amount
        return (FormField("amount", f"Amount in {owed.currency}", "decimal", owed.decimal),) if owed else ()

    @abstractmethod
    def currency(self, facts: Facts) -> str:
        """In which an amount that staff type is meant."""

    def _within(self, found: Assessment[Self], owed: Money) -> Assessment[Self]:
        """Give an action with no amount all that is owed, and refuse any amount that is not a part of that."""
        amount = found.action.amount or owed
        found = replace(found, action=replace(found.action, amount=amount))
        if amount.currency != owed.currency or not 0 < amount.minor <= owed.minor:
            return found.refused("too_much", f"The amount must be above zero and at most {owed}.")
        return found

    @classmethod
    def from_terms(cls, terms: Mapping[str, object], facts: Facts) -> Self:
        action, amount = super().from_terms({**terms, "amount": None}, facts), terms.get("amount")
        return action if amount is None else replace(action, amount=Money.parse(str(amount), action.currency(facts)))
