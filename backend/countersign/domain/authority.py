"""Who may sign what."""

from dataclasses import dataclass
from typing import Literal

from countersign.domain.actions import Action
from countersign.domain.money import Money
from countersign.domain.owed import Facts
from countersign.domain.policy import Policy

StaffRole = Literal["viewer", "agent", "lead", "admin"]
Role = Literal["intake", "viewer", "agent", "lead", "admin"]

_RANKS: tuple[Role, ...] = ("intake", "viewer", "agent", "lead", "admin")
OWNER_ID = "owner"


@dataclass(frozen=True)
class Actor:
    """A person, the owner token or an API key. No key ranks above `viewer`, so none can decide."""

    id: str
    name: str
    role: Role

    def is_at_least(self, role: Role) -> bool:
        return _RANKS.index(self.role) >= _RANKS.index(role)


@dataclass(frozen=True)
class Needs:
    approvers: int = 1
    lead_because: str | None = None


def needs_of(
    action: Action, policy: Policy, facts: Facts | None = None, *, overridden: bool = False, flagged: str | None = None
) -> Needs:
    rules, amount, counted = policy.approval, action.amount, ""
    charge = facts.account.entry(action.charge_id, "charge") if facts else None
    if facts and charge and amount and (earlier := facts.account.refunded(charge)).minor:
        # Or a large refund could pass as several small ones.
        amount, counted = Money(amount.minor + earlier.minor, amount.currency), ", with this charge's earlier refunds,"
    two = amount is not None and rules.second_approver_above is not None and amount.major > rules.second_approver_above
    because: str | None
    if overridden:
        because = "It overrides the policy"
    elif amount and amount.currency != policy.currency:
        because = f"The limits are in {policy.currency} and this is in {amount.currency}"
    elif amount and amount.major > rules.agent_limit:
        because = f"{amount}{counted} is above an agent's limit of {policy.money(rules.agent_limit)}"
    else:
        because = flagged if action.mutates else None
    return Needs(2 if two else 1, because)


def why_not_approve(actor: Actor, needs: Needs, signed_by: frozenset[str]) -> str | None:
    if not actor.is_at_least("agent"):
        return f"The {actor.role} role cannot decide."
    if needs.lead_because and not actor.is_at_least("lead"):
        return f"{needs.lead_because}, so a lead must approve."
    if needs.approvers > 1 and actor.id == OWNER_ID:
        return "This needs two people, and the owner token is not a person. Sign in with your own account."
    if needs.approvers > 1 and actor.id in signed_by:
        return "You have approved this. A second person must approve it too."
    return None
