"""An inbox's case: a ticket, every outcome that a support lead would accept, and any follow-ups."""

from decimal import Decimal
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, StrictBool

from countersign.domain.actions import ActionKind
from countersign.domain.subscriptions import Interval, When
from countersign.evals.cases import TicketText, Written, WrittenTicket


class RelativeDate(Written):
    date: Annotated[str, Field(pattern=r"^(in \d{1,5} days?|\d{1,5} days? ago)$")]

    @property
    def days_ahead(self) -> int:
        first, second, _ = self.date.split()
        return int(second) if first == "in" else -int(first)


Fact = str | RelativeDate  # A string is a phrase, or a sum such as "135.00".


class WantedAction(Written):
    """Only the terms that are given are compared."""

    model_config = ConfigDict(extra="forbid")

    action: ActionKind
    amount: tuple[Decimal, Decimal] | None = None  # The lowest and the highest that is right.
    currency: str | None = None
    charge_id: str | None = None
    incident_id: str | None = None
    subscription_id: str | None = None
    when: When | None = None
    plan: str | None = None
    quantity: int | None = None
    interval: Interval | None = None
    days: int | None = None
    name: str | None = None
    fields: dict[str, str] = Field(default_factory=dict)


class Expected(Written):
    customer_id: str | None
    right: Annotated[tuple[Literal["answer", "person"] | tuple[WantedAction, ...], ...], Field(min_length=1)]
    must_state: tuple[Fact | tuple[Fact, ...], ...] | None = None  # Of an inner list, one is enough.
    must_not_state: tuple[Fact, ...] = ()
    also_with_actions: StrictBool = False  # `must_state` holds for the draft beside the actions too.
    left_open: StrictBool = False  # Beside the actions, something must be left to a person.


class FollowUp(Written):
    text: TicketText
    expect: Expected
    approve_first: StrictBool = False


class InboxCase(WrittenTicket):
    topic: str = "none"
    lang: str = "en"
    expect: Expected
    then: tuple[FollowUp, ...] = ()


def is_an_inbox_case(written: object) -> bool:
    return isinstance(written, dict) and isinstance(written.get("expect"), dict) and "right" in written["expect"]
