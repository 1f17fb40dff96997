"""Adds results up, one at a time. Each figure has a key, which is on every ticket that it counts."""

from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import datetime
from decimal import Decimal
from typing import Any, Literal, get_args

from countersign.backtests.results import Doubt, Outcome, Payment, Result
from countersign.domain.hindsight import PAID_WITHIN, Comparison
from countersign.domain.money import Money
from countersign.domain.requests import RequestKind
from countersign.views.base import View

_Payer = Literal["would_pay", "team_paid"]

OUTCOMES: dict[Outcome, str] = {
    "answered": "Answered",
    "proposed": "Proposed",
    "handed_over": "Handed over",
    "needs_identity": "Asked who it is",
    "failed": "Could not be judged",
}
_COMPARISONS: dict[Comparison, str] = {
    "same": "The team paid the same",
    "paid_otherwise": "The team paid another amount, or in another way",
    "paid_nothing": "The agent would pay, and the team did not",
    "paid_anyway": "The team paid, and the agent would not",
    "paid_after_hand_over": "The agent would hand over, and the team paid",
    "too_soon": "The agent would pay, and the team still may",
}
_DOUBTS: dict[Doubt | Literal["model"], str] = {
    "standing": "The plan, seats, price and status may have been different then.",
    "period": "The subscription has renewed or begun since, so its period was counted back from today's.",
    "pending_change": "A cancellation or a change is on file, but not the day on which it was asked for.",
    "dispute": "A charge is disputed today, and may not have been then.",
    "invoice": "An invoice is unpaid or void today, and may not have been then.",
    "facts": "The account's facts are today's.",
    "time_of_day": "The file gives no time of day, so nothing from that day was seen.",
    "model": "The model did not answer, so its backup or the built-in engine did.",
}
_ASSUMED = (
    "The policy, the articles and the list of customers are today's.",
    "Only a ticket's first message is judged, and each ticket by itself.",
    "A writer's address is taken as proven, unless the export says otherwise.",
    f"The team's payments are the customer's refunds and credits of the next {PAID_WITHIN.days} days, and any later "
    "refund of the proposed charge. They may have been for something else.",
    "A payment that several tickets show counts once.",
)


class Figure(View):
    key: str
    label: str
    tickets: int


class TopicFigures(View):
    key: str
    topic: RequestKind
    tickets: int
    outcomes: list[Figure]


class MoneyFigure(View):
    key: str
    amount: str
    tickets: int


class Payments(View):
    currency: str
    kind: str
    would_pay: MoneyFigure
    team_paid: MoneyFigure


class Report(View):
    tickets: int
    first_at: datetime | None
    last_at: datetime | None
    outcomes: list[Figure]
    topics: list[TopicFigures]
    money: list[Payments]
    comparisons: list[Figure]
    unknown: list[Figure]
    assumed: list[str]
    cost_usd: str


def figures_of(result: Result) -> list[str]:
    keys = [
        f"outcome:{result.outcome}",
        f"topic:{result.topic}",
        f"topic:{result.topic}:{result.outcome}",
        *(f"{payer}:{each.currency}:{each.kind}" for payer, each in _payments_of(result)),
        *([f"comparison:{result.comparison}"] if result.comparison else []),
        *(f"unknown:{each}" for each in result.unknown),
        *(["unknown:model"] if result.failed_over else []),
    ]
    return list(dict.fromkeys(keys))


def _payments_of(result: Result) -> Iterator[tuple[_Payer, Payment]]:
    yield from (("would_pay", each) for each in result.would_pay)
    yield from (("team_paid", each) for each in result.team_paid)


class Tally:
    def __init__(self) -> None:
        self.tickets = 0
        self._counts: Counter[str] = Counter()
        self._minor: Counter[tuple[str, str, _Payer]] = Counter()
        self._counted: dict[tuple[_Payer, str], int] = {}
        self._span: tuple[datetime, datetime] | None = None
        self._cost_usd = Decimal(0)

    def add(self, result: Result) -> None:
        self.tickets += 1
        self._counts.update(result.figures)
        self._cost_usd += result.cost_usd
        moments = (*(self._span or ()), result.created_at)
        self._span = min(moments), max(moments)
        for payer, payment in _payments_of(result):
            # Of two proposals to refund one charge the larger counts, whichever the file has first.
            before = self._counted.get((payer, payment.key), 0)
            minor = self._counted[payer, payment.key] = max(before, Money.parse(payment.amount, payment.currency).minor)
            self._minor[payment.currency, payment.kind, payer] += minor - before

    def report(self) -> Report:
        topics = [
            TopicFigures(
                key=f"topic:{topic}",
                topic=topic,
                tickets=count,
                outcomes=self._figures(f"topic:{topic}", OUTCOMES),
            )
            for topic in get_args(RequestKind)
            if (count := self._counts[f"topic:{topic}"])
        ]
        return Report(
            tickets=self.tickets,
            first_at=self._span[0] if self._span else None,
            last_at=self._span[1] if self._span else None,
            outcomes=self._figures("outcome", OUTCOMES),
            topics=sorted(topics, key=lambda each: -each.tickets),
            money=[
                Payments(
                    currency=currency,
                    kind=kind,
                    would_pay=self._sum(currency, kind, "would_pay"),
                    team_paid=self._sum(currency, kind, "team_paid"),
                )
                for currency, kind in sorted({each[:2] for each in self._minor})
            ],
            comparisons=self._figures("comparison", _COMPARISONS),
            unknown=self._figures("unknown", _DOUBTS),
            assumed=list(_ASSUMED),
            cost_usd=f"{self._cost_usd.normalize():f}",
        )

    def _figures(self, group: str, labels: Mapping[Any, str]) -> list[Figure]:
        return [
            Figure(key=f"{group}:{name}", label=label, tickets=count)
            for name, label in labels.items()
            if (count := self._counts[f"{group}:{name}"])
        ]

    def _sum(self, currency: str, kind: str, payer: _Payer) -> MoneyFigure:
        key = f"{payer}:{currency}:{kind}"
        return MoneyFigure(
            key=key, amount=Money(self._minor[currency, kind, payer], currency).decimal, tickets=self._counts[key]
        )
