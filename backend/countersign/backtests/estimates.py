"""What a backtest would cost with the configured model, worked out before any call."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import ROUND_UP, Decimal

from pydantic import Field

from countersign.domain.policy import Policy
from countersign.views.base import View


class Estimate(View):
    model: str
    cost_usd: Decimal | None = Field(description="Rough. Null if the model has no known price.")


@dataclass(frozen=True)
class Pricing:
    model: str
    cost_of: Callable[[Policy, int, int], Decimal | None]  # Of so many tickets, with so many characters in all.

    def estimate(self, policy: Policy, tickets: int, characters: int) -> Estimate:
        cost = self.cost_of(policy, tickets, characters)
        return Estimate(model=self.model, cost_usd=cost and cost.quantize(Decimal("0.01"), ROUND_UP))
