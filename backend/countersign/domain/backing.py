"""The figures and words of an account that a reply may repeat."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import get_args

from countersign.domain.amounts import find_numbers
from countersign.domain.facts import Facts
from countersign.domain.money import Money
from countersign.domain.options.statements import renewals
from countersign.domain.policy import Policy
from countersign.domain.remedies import Remedy
from countersign.domain.subscriptions import Interval

_MOST_SEATS_PRICED, _MOST_COUNTS = 1000, 20
_IN_WORDS = "one two three four five six seven eight nine ten eleven twelve".split()


def counts_in(text: str) -> frozenset[int]:
    numbers = (reading for number in find_numbers(text) if not number.is_money for reading in number.readings)
    whole = dict.fromkeys(int(each) for each in numbers if each % 1 == 0 and 1 < each <= _MOST_SEATS_PRICED)
    said = set(re.findall("[a-z]+", text.casefold()))
    return frozenset((*list(whole)[:_MOST_COUNTS], *(at for at, word in enumerate(_IN_WORDS, 1) if word in said)))


def list_prices(policy: Policy, counts: Collection[int] = ()) -> frozenset[Money]:
    """A reply may give these to anyone: each plan's price, and that of so many of its seats."""
    return frozenset(
        Money(price.minor * seats, price.currency)
        for name, plan in policy.plans.items()
        for interval in get_args(Interval)
        for currency in (policy.currency, *plan.prices)
        if (price := policy.list_price(name, interval, currency))
        for seats in (1, *((plan.min_seats, *counts) if plan.per_seat else ()))
    )


def amounts_of(facts: Facts, remedy: Remedy, counts: Collection[int] = ()) -> frozenset[Money]:
    """A discount is written without its sign."""
    by_the_seat = [each for each in facts.standing.running if each.item.quantity > 1]
    resized = (each.price(replace(each.item, quantity=seats)) for each in by_the_seat for seats in counts)
    return frozenset(Money(abs(each.minor), each.currency) for each in (*_amounts(facts, remedy), *resized) if each)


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
