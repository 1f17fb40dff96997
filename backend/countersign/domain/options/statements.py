"""What a customer is told about a subscription or an invoice. Where a figure is not certain, nothing is said."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime

from countersign.domain.invoices import Invoice, Line
from countersign.domain.money import Money
from countersign.domain.renewals import renewals_of
from countersign.domain.sentences import Sentence
from countersign.domain.subscriptions import Item, Subscription


def state_of(subscription: Subscription) -> Sentence:
    """When it renews or ends."""
    plan, end = subscription.item.title, subscription.period.end
    if subscription.has_ended:
        key = "about.ended" if subscription.cancel_at else "about.ended_undated"
        return Sentence(key, {"plan": plan, "date": subscription.cancel_at})
    if subscription.cancel_at and not subscription.renews_before_it_ends:
        return Sentence("about.ends", {"plan": plan, "date": subscription.cancel_at})
    key = {"trialing": "about.trial_ends", "paused": "about.paused"}.get(subscription.status, "about.renews")
    return Sentence(key, {"plan": plan, "date": end})


def last_to_end(ended: Iterable[Subscription]) -> Subscription:
    """A plan comes before any add-on."""
    return max(ended, key=lambda each: (each.parent_id is None, each.cancel_at or each.period.end))


def holdings(subscriptions: Iterable[Subscription]) -> list[Sentence]:
    """Each with its seats and price, and what it is due to become. Empty if a price is unknown."""
    says = []
    for each in subscriptions:
        if each.unsupported or not (each.price() and each.price(each.scheduled)):
            return []
        says.append(Sentence("about.has", _bought(each, each.item)))
        if each.scheduled:
            says.append(Sentence("about.becomes", _bought(each, each.scheduled) | {"date": each.period.end}))
    return says


def _bought(subscription: Subscription, item: Item) -> dict[str, object]:
    key = "subscription.one" if item.quantity == 1 else "subscription.seats"
    return {
        "item": Sentence(key, {"plan": item.title, "seats": item.quantity}),
        "price": Sentence(f"subscription.price_a_{item.interval}", {"amount": subscription.price(item)}),
    }


def renewals(subscriptions: Sequence[Subscription]) -> list[tuple[datetime, Money]] | None:
    """What is invoiced next for these, before tax, on each day that some of them renew. None if it is unknown."""
    by_day: dict[tuple[date, str], tuple[datetime, Money]] = {}
    for each in sorted(renewals_of(subscriptions), key=lambda each: each.at):
        if each.amount is None:
            return None
        at, so_far = by_day.get((each.at.date(), each.currency), (each.at, Money(0, each.currency)))
        by_day[at.date(), each.currency] = (at, Money(so_far.minor + each.amount.minor, each.currency))
    return list(by_day.values())


def invoice_state(invoice: Invoice) -> Sentence:
    status = "unpaid" if invoice.is_unpaid else "void" if invoice.status == "void" else "paid"
    return Sentence(f"invoice.{status}", {"name": invoice.name, "date": invoice.issued_at, "amount": invoice.total})


def invoice_with_link(invoice: Invoice) -> list[Sentence]:
    link = Sentence("invoice.pay_here" if invoice.is_unpaid else "invoice.link", {"url": invoice.url})
    return [invoice_state(invoice), *([link] if invoice.url else [])]


def why_unpaid(invoice: Invoice, now: datetime) -> list[Sentence]:
    state, *link = invoice_with_link(invoice)
    says = [state]
    if invoice.failure_reason:
        says.append(Sentence("invoice.failed", {"reason": invoice.failure_reason.replace("_", " ").rstrip(".")}))
    if invoice.next_attempt_at and invoice.next_attempt_at > now:
        says.append(Sentence("invoice.next_attempt", {"date": invoice.next_attempt_at}))
    return [*says, *link]


def lines(listed: Sequence[Line]) -> list[Sentence]:
    return [
        Sentence(
            "invoice.line_of_units" if line.units > 1 else "invoice.line",
            {"description": line.description, "units": line.units, "amount": line.amount},
        )
        for line in listed
    ]
