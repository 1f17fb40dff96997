"""What staff see of an action, and what they fill in. The console draws these, and knows no kind of action."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from countersign.domain.money import Money
from countersign.domain.subscriptions import Interval


@dataclass(frozen=True)
class FormOption:
    value: str
    label: str


@dataclass(frozen=True)
class FormField:
    """A term that staff fill in when they propose the action."""

    name: str
    label: str
    type: Literal["decimal", "integer", "text", "email", "choice"]
    value: str = ""
    options: tuple[FormOption, ...] = ()  # Of a choice.
    optional: bool = False  # Left blank, it is not sent, and code works it out.


def choice_of(
    name: str, label: str, value: str | None, options: dict[str, str], *, optional: bool = False
) -> FormField:
    listed = tuple(FormOption(*each) for each in options.items())
    return FormField(name, label, "choice", value or "", listed, optional)


@dataclass(frozen=True)
class Effect:
    """What an action changes, in words for its approver."""

    before: str
    after: str
    takes_effect_at: datetime | None = None  # None: at once.
    new_amount: Money | None = None  # For each `interval`, before tax.
    interval: Interval | None = None
