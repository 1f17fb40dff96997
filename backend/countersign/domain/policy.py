"""A company's rules, in the shape of `policy.toml`."""

import math
from decimal import Decimal
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict, Field, model_validator

from countersign.domain.money import Money, exponent

Amount = Annotated[Decimal, Field(ge=0, lt=10**14)]
Currency = Annotated[str, Field(pattern="^[A-Z]{3}$")]
Rate = Annotated[Decimal, Field(gt=0, lt=10**14)]
Days = Annotated[int, Field(ge=0, le=36_500)]


class _Section(BaseModel):
    # A mistyped key must not silently leave a limit at its default.
    model_config = ConfigDict(extra="forbid", frozen=True)


class Plan(_Section):
    price: Amount
    aliases: tuple[str, ...] = ()


class RefundRules(_Section):
    window_days: Days
    duplicate_within_days: Days
    max_amount: Amount


class OutageStep(_Section):
    from_hours: Annotated[Decimal, Field(ge=0)]
    percent: Annotated[Decimal, Field(ge=0, le=1000)]


class CreditRules(_Section):
    goodwill_max: Amount = Decimal(0)
    claim_within_days: Days = 90
    outage: tuple[OutageStep, ...] = ()


class ApprovalRules(_Section):
    agent_limit: Amount = Decimal(0)
    second_approver_above: Amount | None = None
    daily_limit: Amount | None = None
    expire_hours: Annotated[float, Field(gt=0, le=100_000)] = 72
    undo_seconds: Annotated[float, Field(ge=0, le=86_400)] = 0


SensitiveColumn = Literal[
    "customers.name", "customers.email", "customers.company", "billing.description", "tickets.subject", "tickets.body"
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
    approval: ApprovalRules = ApprovalRules()
    rates: dict[Currency, Rate] = {}  # What one unit is worth in `currency`. Only limits use them.
    guard: GuardRules = GuardRules()
    executors: ExecutorChoices = ExecutorChoices()
    csv: CsvSettings = CsvSettings()

    @model_validator(mode="after")
    def _amounts_fit_the_currency(self) -> Self:
        amounts = {f"plans.{name}.price": plan.price for name, plan in self.plans.items()}
        amounts["refunds.max_amount"] = self.refunds.max_amount
        amounts["credits.goodwill_max"] = self.credits.goodwill_max
        for key, amount in amounts.items():
            if Money.exactly(amount, self.currency) is None:
                raise ValueError(f"{key} is finer than {self.currency}, which has {exponent(self.currency)} decimals")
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

    def plan_names(self) -> dict[str, str]:
        """Every name that a customer may use for a plan, in lower case, with the plan that it means."""
        aliases = {alias.casefold(): name for name, plan in self.plans.items() for alias in plan.aliases}
        return aliases | {name.casefold(): name for name in self.plans}


def lacks_rate(currency: str) -> str:
    return f"{currency} has no rate, so the amount is above every limit. Add {currency} under [rates] in policy.toml."
