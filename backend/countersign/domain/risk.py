"""The guard's layers after the hard rules. They look for what is allowed but suspicious, and only ever add scrutiny."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from decimal import Decimal
from typing import Literal

from countersign.domain.facts import Facts
from countersign.domain.flags import Flag, LayerReport, any_blocks
from countersign.domain.identity import Proof
from countersign.domain.invariants import Proposal, escalated
from countersign.domain.money import Money
from countersign.domain.policy import Policy, lacks_rate
from countersign.domain.remedies import Remedy

_REVERSIBLE = Decimal("0.6")
_UNPROVEN = Decimal("1.5")


@dataclass(frozen=True)
class Day:
    """Refunds and credits, converted into minor units of the policy's currency."""

    given: int = 0
    usual: int | None = None  # None until there are enough days to tell.


@dataclass(frozen=True)
class Activity:
    """What else has been going on. The counts of tickets include this one."""

    from_requester: int = 0
    on_customer: int = 0
    today: Day = field(default_factory=Day)
    trust: int = 0


def sensitivity_margin(remedy: Remedy, proof: Proof, policy: Policy) -> Decimal:
    """1 where nothing is at stake, and below 0 where a flag is due."""
    yardstick = policy.approval.agent_limit or policy.refunds.max_amount or 1
    exposure = sum(
        (policy.worth(action.money) / yardstick if action.money else 1) * (_REVERSIBLE if action.can_be_reverted else 1)
        for action in remedy.actions
    )
    return 1 - exposure * (_UNPROVEN if proof == "claimed" else Decimal(1)) / policy.guard.max_exposure


def _sensitivity(remedy: Remedy, proof: Proof, policy: Policy) -> tuple[LayerReport, list[Flag]]:
    margin = sensitivity_margin(remedy, proof, policy)
    if not remedy.mutates:
        return LayerReport("sensitivity", "pass", "Nothing moves or changes."), []
    if unrated := [amount.currency for amount in remedy.amounts if not policy.has_rate(amount.currency)]:
        message = lacks_rate(unrated[0])
        return LayerReport("sensitivity", "flag", message), [Flag("high-stakes", "sensitivity", "warn", message)]
    kind = "can be reverted" if remedy.reversible else "cannot be taken back"
    amounts = " and ".join(map(str, remedy.amounts))
    reason = f"Margin {margin:.2f}: {amounts or 'the change'} {kind}, and the identity is {proof}."
    if margin < 0:
        message = f"{amounts or 'The change'} is a lot for an action that {kind}, on a {proof} identity."
        return LayerReport("sensitivity", "flag", reason), [Flag("high-stakes", "sensitivity", "warn", message)]
    return LayerReport("sensitivity", "notice" if proof == "claimed" else "pass", reason), []


def money_anomalies(remedy: Remedy, facts: Facts | None, today: Day, policy: Policy) -> list[Flag]:
    """Asked again at the gate, since proposals that wait side by side cannot see each other."""
    payouts = remedy.payouts
    if facts is None or not payouts:
        return []
    rules, flags = policy.guard, []
    since = facts.now - timedelta(hours=rules.repeat_hours)
    count = len(payouts) + sum(entry.occurred_at >= since for entry in facts.account.payouts)
    if count >= rules.repeat_payments:
        message = f"This makes {count} refunds or credits to this customer in {rules.repeat_hours} hours."
        flags.append(Flag("repeated-money", "anomaly", "warn", message))
    if not all(policy.has_rate(amount.currency) for amount in payouts):
        # It is above every limit already, and there is no total to tell.
        return flags
    total = Money(today.given + policy.rounded(policy.worth(*payouts)).minor, policy.currency)
    # On a quiet desk, any one large refund is many times the usual.
    if today.usual and total.minor > rules.day_factor * today.usual and total.major > policy.refunds.max_amount:
        message = f"This brings today's total to {total}. A usual day is {Money(today.usual, total.currency)}."
        flags.append(Flag("unusual-day", "anomaly", "warn", message))
    return flags


def _anomalies(remedy: Remedy, facts: Facts | None, activity: Activity, policy: Policy) -> list[Flag]:
    flags = money_anomalies(remedy, facts, activity.today, policy)
    count, source = max((activity.from_requester, "from this requester"), (activity.on_customer, "on this customer"))
    if count >= policy.guard.burst_tickets:
        message = f"{count} tickets {source} in {policy.guard.burst_minutes} minutes."
        flags.append(Flag("ticket-burst", "anomaly", "warn", message))
    return flags


def lead_needed_for(flags: Sequence[Flag], trust: int, policy: Policy) -> str | None:
    """Why these flags put an action beyond an agent, if they do."""
    if not flags or (len(flags) == 1 and flags[0].severity == "warn" and trust >= policy.guard.covers_flag_after):
        return None
    return f"The guard flagged this ({', '.join(flag.rule for flag in flags)})"


def _report(layer: Literal["rules", "anomaly"], flags: Sequence[Flag], otherwise: str) -> LayerReport:
    if not flags:
        return LayerReport(layer, "pass", otherwise)
    blocks = any_blocks(flags)
    return LayerReport(layer, "block" if blocks else "flag", " ".join(flag.message for flag in flags))


def weigh(
    proposal: Proposal,
    rule_flags: Sequence[Flag],
    *,
    proof: Proof,
    facts: Facts | None,
    activity: Activity,
    policy: Policy,
    rules_notice: str | None = None,
) -> tuple[Proposal, tuple[Flag, ...]]:
    """The proposal with each layer's reason, escalated if need be; and every flag."""
    remedy = proposal.remedy
    rules = _report("rules", rule_flags, "No rule matched.")
    if rules_notice:
        rules = replace(
            rules, verdict=rules.verdict if rule_flags else "notice", reason=f"{rules.reason} {rules_notice}"
        )
    sensitivity, stakes = _sensitivity(remedy, proof, policy)
    anomalies = _anomalies(remedy, facts, activity, policy)
    flags = (*rule_flags, *stakes, *anomalies)

    layers = sorted({flag.layer for flag in flags})
    if rules.verdict == "block" or len(layers) > 1:
        why = (
            "A rule blocked this ticket."
            if rules.verdict == "block"
            else f"Two layers raised flags: {' and '.join(layers)}."
        )
        synthesis = LayerReport("synthesis", "block", f"{why} A person takes over.")
        if remedy.kind != "escalate":
            proposal = escalated(proposal, why, f"Set aside: {remedy}.", *proposal.reasons)
    elif not (flags and remedy.mutates):
        synthesis = LayerReport("synthesis", "notice" if flags else "pass", "The guard adds nothing to the usual way.")
    elif lead_needed_for(flags, activity.trust, policy):
        synthesis = LayerReport("synthesis", "flag", "A lead must approve.")
    else:
        synthesis = LayerReport("synthesis", "notice", "Trust covers one flag, so it is only noted.")

    standing = (
        f"Trust in this engine for {remedy.kind.replace('_', ' ')} is {activity.trust}. Batches start at "
        f"{policy.guard.batch_after}, and one flag is only noted from {policy.guard.covers_flag_after}."
    )
    reports = (
        rules,
        sensitivity,
        LayerReport("trust", "pass", standing),
        _report("anomaly", anomalies, "Nothing unusual."),
        synthesis,
    )
    return replace(proposal, guard=reports), flags
