"""Customers with seats and an add-on at Stripe, and every write that Stripe or the backend has carried out for them."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from chaos.operations import Account, Items, Script
from standins.backend import Backend
from standins.stripe import DAY, Stripe
from standins.stripe.store import Object, Objects

_SEATS = 4


@dataclass(frozen=True)
class Write:
    key: str  # Its idempotency key.
    leaves: Account


@dataclass
class Subscriber:
    id: str
    script: Script
    stripe: Stripe
    backend: Backend
    writes: list[Write] = field(default_factory=list)

    def __post_init__(self) -> None:
        """Stripe must have the prices `price_crew` and `price_vault`."""
        stripe, start = self.stripe, self.stripe.now() - 3 * DAY
        stripe.add_customer(self.id)
        self.subscription = stripe.add_subscription(
            self.id, ("price_crew", _SEATS), "price_vault", start=start, trial_days=self.script.trial_days
        )
        invoice = stripe.invoices[self.subscription["latest_invoice"]]
        self.ids = {
            "plan": self.subscription["id"],
            "add-on": self.subscription["items"][1]["id"],
            "line": invoice["lines"][1]["id"],
            "one-off": stripe.add_charge(self.id, 2000, description="Training", created=start)["id"],
            "charge": next((charge["id"] for charge in stripe.charges_of(invoice["id"])), ""),  # A trial has none.
        }
        self.at_first, self.billed_at_first = self.account(), self.billed()

    def note_write(self, key: str) -> None:
        with self.stripe.lock:
            self.writes.append(Write(key, self.account()))
            if len(self.changes()) == self.script.disputed_after and not self._disputed():
                self.stripe.add_dispute(self.ids["charge"])

    def changes(self) -> list[Write]:
        """Without the writes that changed nothing for the customer, such as making an empty schedule."""
        before = [self.at_first, *(write.leaves for write in self.writes)]
        return [write for write, was in zip(self.writes, before, strict=False) if write.leaves != was]

    def account(self) -> Account:
        stripe, made = self.stripe, self.subscription
        items = () if made["status"] == "canceled" else _named(made["items"])
        schedule = stripe.subscription_schedules.get(made["schedule"])
        coming = _named(schedule["phases"][-1]["items"]) if schedule and items else items
        charges = {charge["id"] for charge in self._own(stripe.charges)}
        return Account(
            items=items,
            renews_as=() if made["cancel_at"] else coming,
            trial_days=(made["trial_end"] - made["trial_start"]) // DAY if made["trial_end"] else 0,
            proration_lines=len(self.prorations()),
            refunds=tuple(each["amount"] for each in stripe.refunds.values() if each["charge"] in charges),
            notes=tuple(
                (note["total"], note["lines"][0]["type"], len(note["refunds"]))
                for note in self._own(stripe.credit_notes)
            ),
            credits=tuple(-each["amount"] for each in self._own(stripe.balance_transactions)),
            archives=sum(each["customer_id"] == self.id for each in list(self.backend.done.values())),
        )

    def prorations(self) -> list[int]:
        return [line["amount"] for line in self.stripe.prorations.get(self.subscription["id"], [])]

    def billed(self) -> list[str]:
        """Stripe issues an invoice for nothing whenever a trial's end moves."""
        invoices = [each for each in self._own(self.stripe.invoices) if each["total"]]
        return [each["id"] for each in self._own(self.stripe.charges) + invoices + self._own(self.stripe.subscriptions)]

    def schedules(self) -> list[Object]:
        return self._own(self.stripe.subscription_schedules)

    def _disputed(self) -> bool:
        return bool(self.stripe.charges[self.ids["charge"]]["disputed"])

    def _own(self, store: Objects) -> list[Object]:
        return [each for each in store.values() if each["customer"] == self.id]


def _named(items: Iterable[Object]) -> Items:
    return tuple(sorted((item["price"].removeprefix("price_"), item["quantity"]) for item in items))
