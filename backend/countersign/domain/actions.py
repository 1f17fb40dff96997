"""What can be proposed, and what each action does to an account."""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from countersign.domain.ledger import Standing
from countersign.domain.money import Money

# `credit_reversal` takes back a credit. Only staff propose it, by reverting that credit.
ActionKind = Literal[
    "refund", "credit", "tier_change", "suspend", "reactivate", "escalate", "resolve", "credit_reversal"
]


@dataclass(frozen=True)
class Action:
    kind: ActionKind
    amount: Money | None = None
    charge_id: str | None = None  # The charge that a refund returns, or the credit that a reversal takes back.
    plan: str | None = None
    incident_id: str | None = None
    outage_hours: Decimal | None = None  # As the ticket tells it, for a company that lists no incidents.
    restores: Standing | None = None  # On a revert: the account as it was before.

    @property
    def mutates(self) -> bool:
        return self.kind not in ("escalate", "resolve")

    @property
    def is_outage_credit(self) -> bool:
        return self.incident_id is not None or self.outage_hours is not None

    @property
    def target(self) -> tuple[ActionKind, str | None, str | None, str | None]:
        """What the action is done to, whatever its amount."""
        return self.kind, self.charge_id, self.plan, self.incident_id

    @property
    def ledger_description(self) -> str:
        """The words on the row that it writes. Naming the incident is what stops a second credit for it."""
        if self.kind == "refund":
            return f"Refund of charge {self.charge_id}"
        if self.kind == "credit_reversal":
            return f"Reversal of credit {self.charge_id}"
        if self.incident_id:
            return f"Outage credit for incident {self.incident_id}"
        return "Outage credit" if self.is_outage_credit else "Goodwill credit"

    def for_amount(self, minor: int | None) -> "Action":
        return replace(self, amount=Money(minor, self.amount.currency)) if self.amount and minor else self

    def applied_to(self, standing: Standing) -> Standing:
        if self.kind == "tier_change" and self.plan:
            price = self.restores.monthly_amount if self.restores else None
            return replace(standing, plan=self.plan, monthly_amount=price)
        if self.kind in ("suspend", "reactivate") and self.restores:
            return replace(standing, status=self.restores.status)
        if self.kind in ("suspend", "reactivate"):
            return replace(standing, status="suspended" if self.kind == "suspend" else "active")
        return standing

    def __str__(self) -> str:
        return {
            "refund": f"Refund {self.amount} of charge {self.charge_id}",
            "credit": f"Credit {self.amount} for {'an outage' if self.is_outage_credit else 'goodwill'}",
            "credit_reversal": f"Take back the credit of {self.amount}",
            "tier_change": f"Move the account to the {self.plan} plan",
            "suspend": "Suspend the account",
            "reactivate": "Reactivate the account",
            "escalate": "Hand the ticket to a person",
            "resolve": "Answer, with nothing to carry out",
        }[self.kind]


ESCALATE = Action("escalate")
RESOLVE = Action("resolve")


def compensation(action: Action, *, before: Standing, entry_id: str | None) -> Action | None:
    """The action that undoes one that was carried out. A refund has none: that money has left."""
    match action.kind:
        case "credit":
            return Action("credit_reversal", amount=action.amount, charge_id=entry_id)
        case "tier_change":
            return Action("tier_change", plan=before.plan, restores=before)
        case "suspend":
            return Action("reactivate", restores=before)
        case "reactivate":
            return Action("suspend", restores=before)
        case _:
            return None
