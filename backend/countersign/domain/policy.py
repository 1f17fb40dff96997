"""A company's rules, in the shape of `policy.toml`."""

import math
import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict, Field, model_validator

from countersign.domain.invoices import LineKind
from countersign.domain.money import Money, exponent
from countersign.domain.subscriptions import Interval, Item, When

Amount = Annotated[Decimal, Field(ge=0, lt=10**14)]
Currency = Annotated[str, Field(pattern="^[A-Z]{3}$")]
Rate = Annotated[Decimal, Field(gt=0, lt=10**14)]
Days = Annotated[int, Field(ge=0, le=36_500)]
Words = Annotated[str, Field(min_length=1)]
Name = Annotated[str, Field(pattern="^[A-Za-z][A-Za-z0-9_-]*$", max_length=64)]
Language = Annotated[str, Field(pattern="^[a-z]{2}$")]
ContactRole = Literal["owner", "billing", "member"]
FieldType = Literal["email", "text", "integer"] | Annotated[tuple[Words, ...], Field(min_length=1)]

# A blank in a sentence that the company wrote, as in "Hi {first_name},".
BLANK = re.compile(r"\{([\w-]+)\}")


class _Section(BaseModel):
    # A mistyped key must not silently leave a limit at its default.
    model_config = ConfigDict(extra="forbid", frozen=True)


class Prices(_Section):
    """For each seat, where the plan is sold by the seat."""

    price: Amount | None = None  # A month.
    yearly_price: Amount | None = None


class Plan(_Section):
    price: Amount
    yearly_price: Amount | None = None
    prices: dict[Currency, Prices] = {}  # In currencies other than the policy's.
    title: Words | None = None
    aliases: tuple[str, ...] = ()
    per_seat: bool = False
    min_seats: Annotated[int, Field(ge=1)] = 1
    addon: bool = False


class RefundRules(_Section):
    window_days: Days
    duplicate_within_days: Days
    max_amount: Amount
    yearly_window_days: Days | None = None
    not_refundable: tuple[LineKind, ...] = ()


class OutageStep(_Section):
    from_hours: Annotated[Decimal, Field(ge=0)]
    percent: Annotated[Decimal, Field(ge=0, le=1000)]
    plans: tuple[str, ...] | None = None  # None: every plan.


class CreditRules(_Section):
    goodwill_max: Amount = Decimal(0)
    claim_within_days: Days = 90
    outage: tuple[OutageStep, ...] = ()


class SubscriptionRules(_Section):
    downgrades: When = "period_end"
    refund_unused_time: bool = False
    max_trial_extension_days: Days = 14


class OwnAction(_Section):
    """One of the company's own actions. It never moves money."""

    title: Words
    description: str = ""
    examples: tuple[str, ...] = ()
    fields: dict[Name, FieldType] = {}
    may_ask: tuple[ContactRole, ...] = ("owner", "billing")
    approver: Literal["agent", "lead"] = "agent"
    executor: Literal["manual", "webhook"] = "manual"
    done: Words | None = None


class Salutations(_Section):
    greeting: str | None = None
    signature: str | None = None


class Voice(Salutations):
    """Any further key is a language's code, with its own greeting and signature."""

    model_config = ConfigDict(extra="allow", frozen=True)
    __pydantic_extra__: dict[Language, Salutations]

    guidance: str | None = None


class Teams(_Section):
    """What the company calls each team that a hand-over can be for."""

    security: Words = "Security"
    legal: Words = "Legal"
    billing: Words = "Billing"
    technical: Words = "Technical"
    support: Words = "Support"


class ApprovalRules(_Section):
    agent_limit: Amount = Decimal(0)
    second_approver_above: Amount | None = None
    daily_limit: Amount | None = None
    expire_hours: Annotated[float, Field(gt=0, le=100_000)] = 72
    undo_seconds: Annotated[float, Field(ge=0, le=86_400)] = 0


SensitiveColumn = Literal[
    "customers.name",
    "customers.email",
    "customers.company",
    "billing.description",
    "tickets.subject",
    "tickets.body",
    "invoices.number",
    "invoices.url",
    "invoices.failure_reason",
    "invoice_lines.description",
    "facts.label",
    "facts.value",
]


class GuardRules(_Section):
    # At 1.5 or more, nothing within an agent's limit is flagged.
    max_exposure: Annotated[Decimal, Field(gt=0)] = Decimal(2)
    sensitive_columns: tuple[SensitiveColumn, ...] = ()
    batch_after: Annotated[int, Field(ge=1)] = 50
    covers_flag_after: Annotated[int, Field(ge=1)] = 200
    burst_tickets: Annotated[int, Field(ge=2)] = 20
    burst_minutes: Annotated[int, Field(ge=1, le=100_000)] = 10
    repeat_payments: Annotated[int, Field(ge=2)] = 3
    repeat_hours: Annotated[int, Field(ge=1, le=100_000)] = 24
    day_factor: Annotated[Decimal, Field(ge=1)] = Decimal(3)


class ExecutorChoices(_Section):
    """The local ledger cannot be chosen: nobody is to hear of a refund that was only a row here."""

    refund: Literal["stripe", "webhook", "manual"] | None = None
    credit: Literal["stripe", "webhook", "manual"] | None = None
    tier_change: Literal["webhook", "manual"] | None = None
    suspend: Literal["webhook", "manual"] | None = None
    reactivate: Literal["webhook", "manual"] | None = None
    cancel: Literal["stripe", "webhook", "manual"] | None = None  # Also withdraws a cancellation.
    subscription_change: Literal["stripe", "webhook", "manual"] | None = None
    extend_trial: Literal["stripe", "webhook", "manual"] | None = None


class CsvSettings(_Section):
    """Settles what the company's CSV files leave open."""

    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    decimal_mark: Literal[".", ","] | None = None
    time_zone: ZoneInfo = ZoneInfo("UTC")
    encoding: str | None = None
    default_plan: str | None = None


class Policy(_Section):
    company: Annotated[str, Field(min_length=1)]
    currency: Currency
    plans: Annotated[dict[str, Plan], Field(min_length=1)]
    refunds: RefundRules
    credits: CreditRules = CreditRules()
    subscriptions: SubscriptionRules = SubscriptionRules()
    actions: dict[Name, OwnAction] = {}
    never_propose: tuple[str, ...] = ()  # Kinds of action, or names of the company's own.
    voice: Voice = Voice()
    teams: Teams = Teams()
    approval: ApprovalRules = ApprovalRules()
    rates: dict[Currency, Rate] = {}  # What one unit is worth in `currency`. Only limits use them.
    guard: GuardRules = GuardRules()
    executors: ExecutorChoices = ExecutorChoices()
    csv: CsvSettings = CsvSettings()

    @model_validator(mode="after")
    def _amounts_fit_the_currency(self) -> Self:
        amounts: dict[str, tuple[Decimal | None, str]] = {
            "refunds.max_amount": (self.refunds.max_amount, self.currency),
            "credits.goodwill_max": (self.credits.goodwill_max, self.currency),
        }
        for name, plan in self.plans.items():
            tables: list[tuple[str, Plan | Prices, str]] = [(f"plans.{name}", plan, self.currency)]
            tables += [(f"plans.{name}.prices.{currency}", each, currency) for currency, each in plan.prices.items()]
            for table, prices, currency in tables:
                amounts[f"{table}.price"] = (prices.price, currency)
                amounts[f"{table}.yearly_price"] = (prices.yearly_price, currency)
        for key, (amount, currency) in amounts.items():
            if amount is not None and Money.exactly(amount, currency) is None:
                raise ValueError(f"{key} is finer than {currency}, which has {exponent(currency)} decimals")
        return self

    def money(self, amount: Decimal) -> Money:
        return Money(int(amount.scaleb(exponent(self.currency))), self.currency)

    def has_rate(self, currency: str) -> bool:
        return currency == self.currency or currency in self.rates

    def worth(self, *amounts: Money) -> Decimal:
        """Their sum in the policy's currency, to hold against a limit. With no rate it is above every limit."""
        rates, no_rate = self.rates | {self.currency: Decimal(1)}, Decimal("Infinity")
        return sum((each.major * rates.get(each.currency, no_rate) for each in amounts if each.minor), Decimal(0))

    def rounded(self, worth: Decimal) -> Money:
        """A converted sum, to show. It is rounded up, so that one above a limit never reads as the limit."""
        return Money(math.ceil(worth.scaleb(exponent(self.currency))), self.currency)

    def with_worth(self, amount: Money) -> str:
        """As in "74.00 EUR (81.40 USD)"."""
        return str(amount) if amount.currency == self.currency else f"{amount} ({self.rounded(self.worth(amount))})"

    def price(self, plan: str) -> Money:
        return self.money(self.plans[plan].price)

    def list_price(self, plan: str, interval: Interval, currency: str) -> Money | None:
        """Of one unit. None if the plan is not sold so."""
        listed = self.plans.get(plan)
        prices = listed if listed is None or currency == self.currency else listed.prices.get(currency)
        amount = None if prices is None else prices.price if interval == "month" else prices.yearly_price
        return None if amount is None else Money.exactly(amount, currency)

    def is_an_add_on(self, plan: str | None) -> bool:
        return plan in self.plans and self.plans[plan].addon

    def title_of(self, plan: str) -> str:
        listed = self.plans.get(plan)
        return (listed and listed.title) or (plan.replace("_", " ").title() if plan.islower() else plan)

    def item(self, plan: str, quantity: int, interval: Interval, currency: str, unit_minor: int | None = None) -> Item:
        """At the list price, unless a price is given."""
        price = self.list_price(plan, interval, currency) if unit_minor is None else Money(unit_minor, currency)
        return Item(plan, self.title_of(plan), quantity, interval, price)

    def plan_names(self) -> dict[str, str]:
        """Every name that a customer may use for a plan, in lower case, with the plan that it means."""
        aliases = {alias.casefold(): name for name, plan in self.plans.items() for alias in plan.aliases}
        titles = {plan.title.casefold(): name for name, plan in self.plans.items() if plan.title}
        return titles | aliases | {name.casefold(): name for name in self.plans}


def lacks_rate(currency: str) -> str:
    return f"{currency} has no rate, so the amount is above every limit. Add {currency} under [rates] in policy.toml."


def filled_in(sentence: str, values: Mapping[str, str]) -> str:
    """A sentence that the company wrote, with its blanks filled. What fills one is never read for blanks itself."""
    return BLANK.sub(lambda blank: values.get(blank[1], blank[0]), sentence)
