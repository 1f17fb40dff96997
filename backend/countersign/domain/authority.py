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
RESTS_ON_A_TRIAL = "It rests on a row of the local ledger, which paid nobody"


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
    rules, amount = policy.approval, action.amount
    earlier, counted = _counted_with(action, facts)
    sums = [amount, *earlier] if amount else []
    worth = policy.worth(*sums)
    two = rules.second_approver_above is not None and worth > rules.second_approver_above
    because: str | None
    if overridden:
        because = "It overrides the policy"
    elif facts and facts.unpaid_rows_behind(action):
        because = RESTS_ON_A_TRIAL
    elif unrated := [each.currency for each in sums if not policy.has_rate(each.currency)]:
        because = f"Until {unrated[0]} is added under [rates] in policy.toml, the amount is above every limit"
    elif worth > rules.agent_limit:
        because = f"{policy.rounded(worth)}{counted} is above an agent's limit of {policy.money(rules.agent_limit)}"
    elif action.kind == "credit" and earlier and worth > policy.credits.goodwill_max:
        limit = policy.money(policy.credits.goodwill_max)
        because = f"{policy.rounded(worth)}{counted} is above the limit of {limit} for goodwill"
    else:
        because = flagged if action.mutates else None
    return Needs(2 if two else 1, because)


def _counted_with(action: Action, facts: Facts | None) -> tuple[list[Money], str]:
    """What was given before and counts with the action, or a large sum could pass as several small ones."""
    earlier, words = list[Money](), ""
    if facts and (charge := facts.account.entry(action.charge_id, "charge")):
        earlier, words = [facts.account.refunded(charge)], ", with this charge's earlier refunds,"
    elif facts and action.kind == "credit" and not action.is_outage_credit:
        earlier, words = facts.recent_goodwill(), ", with the last month's goodwill credits,"
    earlier = [amount for amount in earlier if amount.minor]
    return earlier, words if earlier else ""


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
