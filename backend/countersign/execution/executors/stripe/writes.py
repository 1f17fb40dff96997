"""The three kinds of call that change a subscription. Each action is exactly one of them."""

from dataclasses import dataclass

from countersign.execution.executors.stripe.calls import Object


@dataclass(frozen=True)
class End:
    """Cancels it at once."""


@dataclass(frozen=True)
class Update:
    params: Object
    proration: int | None = None  # By Stripe's preview, in its units, after discount and before tax.


@dataclass(frozen=True)
class Reschedule:
    """Replaces the phases of its schedule, which it is given if it has none."""

    present: Object  # Without its start, which only the schedule knows.
    coming: Object | None
    then_ends: bool = False
    proration: int | None = None


Write = End | Update | Reschedule
