"""What came of one past ticket. These fields are a stored format, and that of `countersign backtest --json`."""

from datetime import datetime
from decimal import Decimal
from typing import Literal, Self

from pydantic import Field

from countersign.domain.flags import Flag
from countersign.domain.hindsight import Comparison
from countersign.domain.requests import EngineName, RequestKind
from countersign.domain.rewinding import Unknown
from countersign.views.base import View
from countersign.views.tickets import ProposalView

Outcome = Literal["answered", "proposed", "handed_over", "needs_identity", "failed"]
Doubt = Literal[Unknown, "time_of_day"]


class Payment(View):
    kind: str
    amount: str
    currency: str
    key: str = Field(description="The same on every ticket that shows this one payment, so that it counts once.")
    occurred_at: datetime | None = None


class Result(View):
    id: str
    created_at: datetime
    email: str | None = None
    subject: str | None = None
    text: str = ""
    outcome: Outcome
    topic: RequestKind = "unclear"
    customer_id: str | None = None
    proposal: ProposalView | None = Field(None, description="Null if the agent stopped before it. It is not stored.")
    reply: str | None = None
    why: str | None = Field(None, description="Why there is no proposal.")
    flags: list[Flag] = Field([])
    would_pay: list[Payment] = Field([], description="The refunds and credits of the proposal.")
    team_paid: list[Payment] = Field([], description="The ledger's refunds and credits that followed the ticket.")
    comparison: Comparison | None = Field(None, description="Of those two lists. Null if both are empty.")
    unknown: list[Doubt] = Field([], description="What it may turn on, and cannot be known as of its date.")
    engine: EngineName | None = None
    failed_over: bool = False
    cost_usd: Decimal = Decimal(0)
    figures: list[str] = Field([], description="The `key` of each figure in the report that counts it.")

    def without_words(self) -> Self:
        """All that the report counts, and nothing that a person wrote."""
        blank = {"id": "", "email": None, "subject": None, "text": "", "proposal": None, "reply": None, "why": None}
        return self.model_copy(update=blank | {"flags": []})
