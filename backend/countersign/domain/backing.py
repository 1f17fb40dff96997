"""The figures and words of an account that a reply may repeat."""

from collections.abc import Iterator
from typing import get_args

from countersign.domain.facts import Facts
from countersign.domain.money import Money
from countersign.domain.options.statements import renewals
from countersign.domain.policy import Policy
from countersign.domain.remedies import Remedy
from countersign.domain.subscriptions import Interval


def list_prices(policy: Policy) -> frozenset[Money]:
    """A reply may give these to anyone."""
    prices = (
        policy.list_price(name, interval, currency)
        for name, plan in policy.plans.items()
        for interval in get_args(Interval)
        for currency in (policy.currency, *plan.prices)
    )
    return frozenset(filter(None, prices))


def amounts_of(facts: Facts, remedy: Remedy) -> frozenset[Money]:
    """A discount is written without its sign."""
    return frozenset(Money(abs(each.minor), each.currency) for each in _amounts(facts, remedy) if each)


def _amounts(facts: Facts, remedy: Remedy) -> Iterator[Money | None]:
    account = facts.account
    yield from list_prices(facts.policy)
    yield facts.monthly_amount if facts.knows_the_price else None
    yield from (entry.amount for entry in account.entries)
    yield from (part for charge in account.charges for part in (account.left(charge), account.refunded(charge)))
    for invoice in account.invoices:
        yield from (invoice.total, *(line.amount for line in invoice.lines))
    for standing in (facts.standing, remedy.applied_to(facts.standing, facts.now)):
        for each in standing.subscriptions:
            yield from (each.item.unit_amount, each.price(), each.price(each.scheduled))
        yield from (amount for _, amount in renewals(standing.running) or ())
    yield from remedy.amounts
    yield from (action.proration(facts.now) for action in remedy.actions)


def words_of(facts: Facts) -> frozenset[str]:
    account = facts.account
    return frozenset(
        {
            account.customer.email,
            *(entry.description for entry in account.entries),
            *(invoice.url for invoice in account.invoices if invoice.url),
            *(line.description for invoice in account.invoices for line in invoice.lines),
            *(fact.value for fact in account.facts if fact.is_public),
        }
    )
