"""Each thing that staff can have done to a subscriber: how it is proposed, what it does, and how a reply says it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

Items = tuple[tuple[str, int], ...]  # Each plan with its quantity, by name.


@dataclass(frozen=True)
class Account:
    """What Stripe and the backend hold for one subscriber."""

    items: Items  # None at all, once it has ended.
    renews_as: Items  # None at all, if it will not renew.
    trial_days: int = 0
    proration_lines: int = 0
    refunds: tuple[int, ...] = ()
    notes: tuple[tuple[int, str, int], ...] = ()  # Each credit note's total, kind of line, and number of refunds.
    credits: tuple[int, ...] = ()
    archives: int = 0


@dataclass(frozen=True)
class Operation:
    name: str
    terms: Callable[[Mapping[str, str]], dict[str, object]]  # From the subscriber's ids.
    does: Callable[[Account], Account]
    says: str  # A pattern for what follows "On <date> we".
    needs_a_schedule: bool = False


def _with(items: Items, plan: str, quantity: int) -> Items:
    return tuple(sorted((name, count) for name, count in (dict(items) | {plan: quantity}).items() if count))


def _noted(account: Account, amount: int, kind: str) -> Account:
    return replace(account, refunds=(*account.refunds, amount), notes=(*account.notes, (amount, kind, 1)))


def _on(what: str, action: str, **terms: object) -> Callable[[Mapping[str, str]], dict[str, object]]:
    return lambda ids: {"action": action, "subscription_id": ids[what], **terms}


CANCEL_NOW = Operation(
    "cancel now",
    _on("plan", "cancel", when="now"),
    lambda was: replace(was, items=(), renews_as=(), proration_lines=0),
    "cancelled your Crew subscription and its add-ons, with immediate effect",
)
CANCEL = Operation(
    "cancel at the period's end",
    _on("plan", "cancel"),
    lambda was: replace(was, renews_as=()),
    r"cancelled your Crew subscription( and its add-ons)?\. You keep access",
)
WITHDRAW = Operation(
    "withdraw a cancellation",
    _on("plan", "reactivate"),
    lambda was: replace(was, renews_as=was.items),
    "withdrew the cancellation of Crew",
)
CANCEL_ADD_ON_NOW = Operation(
    "cancel an add-on now",
    _on("add-on", "cancel", when="now"),
    lambda was: replace(was, items=_with(was.items, "vault", 0), renews_as=_with(was.renews_as, "vault", 0)),
    "cancelled your Vault add-on, with immediate effect",
)
CANCEL_ADD_ON = Operation(
    "cancel an add-on at the period's end",
    _on("add-on", "cancel"),
    lambda was: replace(was, renews_as=_with(was.renews_as, "vault", 0)),
    r"cancelled your Vault add-on\. You keep access",
    needs_a_schedule=True,
)
KEEP_ADD_ON = Operation(
    "withdraw an add-on's cancellation",
    _on("add-on", "reactivate"),
    lambda was: replace(was, renews_as=_with(was.renews_as, "vault", 1)),
    "withdrew the cancellation of Vault",
)
CHANGE_NOW = Operation(
    "change now",
    _on("plan", "subscription_change", quantity=6),
    lambda was: replace(
        was,
        items=_with(was.items, "crew", 6),
        renews_as=_with(was.renews_as, "crew", 6),
        proration_lines=0 if was.trial_days else was.proration_lines + 2,
    ),
    r"changed your subscription to Crew with 6 seats\. It now costs 90\.00 USD",
)
CHANGE_LATER = Operation(
    "change at the renewal",
    _on("plan", "subscription_change", quantity=3),
    lambda was: replace(was, renews_as=_with(was.renews_as, "crew", 3)),
    r"arranged for your subscription to change to Crew with 3 seats on .* cost 45\.00 USD",
    needs_a_schedule=True,
)
WITHDRAW_CHANGE = Operation(
    "withdraw a change",
    _on("plan", "subscription_change"),
    lambda was: replace(was, renews_as=_with(was.renews_as, "crew", dict(was.items)["crew"])),
    "withdrew the change that was due on .* You stay on Crew with 4 seats",
)
EXTEND_TRIAL = Operation(
    "extend a trial",
    _on("plan", "extend_trial", days=5),
    lambda was: replace(was, trial_days=was.trial_days + 5),
    "extended your trial by 5 days",
)
REFUND_INVOICE = Operation(
    "refund an invoice by credit note",
    lambda ids: {"action": "refund", "charge_id": ids["charge"]},
    lambda was: _noted(was, 6900, "custom_line_item"),
    r"refunded 69\.00 USD",
)
# These two are less than half of their charge, so that Stripe's own limit would not stop a second payment.
REFUND_LINE = Operation(
    "refund a line by credit note",
    lambda ids: {"action": "refund", "charge_id": ids["charge"], "part": {"lines": [{"line_id": ids["line"]}]}},
    lambda was: _noted(was, 900, "invoice_line_item"),
    r"refunded 9\.00 USD",
)
REFUND = Operation(
    "refund a charge that has no invoice",
    lambda ids: {"action": "refund", "charge_id": ids["one-off"], "amount": "7.00"},
    lambda was: replace(was, refunds=(*was.refunds, 700)),
    r"refunded 7\.00 USD",
)
CREDIT = Operation(
    "credit",
    lambda _: {"action": "credit", "amount": "5.00"},
    lambda was: replace(was, credits=(*was.credits, 500)),
    r"added a credit of 5\.00 USD",
)
ARCHIVE = Operation(
    "the company's own action, at its backend",
    lambda _: {"action": "custom", "name": "send_archive"},
    lambda was: replace(was, archives=was.archives + 1),
    "carried out your request: Send an archive",
)


@dataclass(frozen=True)
class Script:
    """The proposals that staff make on one ticket, one after another."""

    proposals: tuple[tuple[Operation, ...], ...]
    trial_days: int = 0
    # The charge is disputed once so many operations are done, so the rest must be stopped.
    disputed_after: int | None = None

    @property
    def operations(self) -> list[Operation]:
        return [operation for proposal in self.proposals for operation in proposal]

    @property
    def to_be_done(self) -> list[Operation]:
        return self.operations[: self.disputed_after]


SCRIPTS = (
    Script(((ARCHIVE, CANCEL_NOW, REFUND_INVOICE),)),
    Script(((CANCEL,), (WITHDRAW, CHANGE_NOW, CREDIT))),
    Script(((CHANGE_LATER, REFUND_LINE), (WITHDRAW_CHANGE,))),
    Script(((CANCEL_ADD_ON, ARCHIVE), (KEEP_ADD_ON, REFUND))),
    Script(((EXTEND_TRIAL, CHANGE_NOW, ARCHIVE),), trial_days=14),
    Script(((CANCEL_ADD_ON_NOW, REFUND_LINE, CREDIT),), disputed_after=1),
)
OPERATIONS = {operation.name for script in SCRIPTS for operation in script.operations}
