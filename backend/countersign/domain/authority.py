"""Who may sign what."""

from dataclasses import dataclass
from typing import Literal

from countersign.domain.facts import Facts
from countersign.domain.money import Money
from countersign.domain.policy import Policy
from countersign.domain.remedies import Remedy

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
    remedy: Remedy, policy: Policy, facts: Facts | None = None, *, overridden: bool = False, flagged: str | None = None
) -> Needs:
    """Limits count the sum of all the actions."""
    rules, (earlier, counted) = policy.approval, _counted_with(remedy, facts)
    sums = [*remedy.amounts, *earlier]
    worth = policy.worth(*sums)
    two = rules.second_approver_above is not None and worth > rules.second_approver_above
    because: str | None
    if overridden:
        because = "It overrides the policy"
    elif facts and remedy.unpaid_rows_behind(facts):
        because = RESTS_ON_A_TRIAL
    elif unrated := [each.currency for each in sums if not policy.has_rate(each.currency)]:
        because = _lacks_a_rate(unrated[0])
    elif worth > rules.agent_limit:
        because = f"{policy.rounded(worth)}{counted} is above an agent's limit of {policy.money(rules.agent_limit)}"
    elif moves := _why_the_monthly_difference_needs_a_lead(remedy, policy):
        because = moves
    else:
        own_reasons = [action.why_a_lead(facts) for action in remedy.actions] if facts else []
        because = next(filter(None, own_reasons), flagged if remedy.mutates else None)
    return Needs(2 if two else 1, because)


def _why_the_monthly_difference_needs_a_lead(remedy: Remedy, policy: Policy) -> str | None:
    """A rise does not offset a fall, or two large changes could pass as none."""
    differences = filter(None, (action.monthly_difference() for action in remedy.actions))
    sizes = [Money(abs(each.minor), each.currency) for each in differences if each.minor]
    if unrated := [each.currency for each in sizes if not policy.has_rate(each.currency)]:
        return _lacks_a_rate(unrated[0])
    worth, limit = policy.worth(*sizes), policy.approval.agent_limit
    if worth <= limit:
        return None
    return f"It moves {policy.rounded(worth)} a month, which is above an agent's limit of {policy.money(limit)}"


def _lacks_a_rate(currency: str) -> str:
    return f"Until {currency} is added under [rates] in policy.toml, the amount is above every limit"


def _counted_with(remedy: Remedy, facts: Facts | None) -> tuple[list[Money], str]:
    """What was given before and counts too, or a large sum could pass as several small ones."""
    counted = [action.counted_with(facts) for action in remedy.actions] if facts else []
    earlier = [amount for amounts, _ in counted for amount in amounts if amount.minor]
    names = dict.fromkeys(name for amounts, name in counted if any(amount.minor for amount in amounts))
    return earlier, f", with {' and '.join(names)}," if names else ""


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
