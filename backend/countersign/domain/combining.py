"""Makes one proposal of the proposals for each of a message's requests."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from countersign.domain.actions import Action, Cancel, Option, Refund
from countersign.domain.facts import Facts
from countersign.domain.invariants import Proposal, escalated
from countersign.domain.remedies import ESCALATE, MOST_ACTIONS, RESOLVE, Remedy, arranged
from countersign.domain.requests import Request

_UNEXPLAINED = "The agent could not place these words."
_TOO_MANY = f"A proposal holds at most {MOST_ACTIONS} actions."


@dataclass(frozen=True)
class Outcome:
    """A request, with a proposal for it alone that has passed the invariants."""

    request: Request
    proposal: Proposal
    is_settled: bool = False  # By code. Its reply is then worth keeping even if it is handed over, since it says why.


@dataclass(frozen=True)
class Combined:
    proposal: Proposal  # Its reply is to be made of `replies`.
    replies: tuple[str, ...]


def combined(outcomes: Sequence[Outcome], unexplained: Sequence[str], facts: Facts | None) -> Combined:
    first = outcomes[0].proposal
    if len(outcomes) == 1 and not unexplained and not any(isinstance(each, Cancel) for each in first.remedy.actions):
        return Combined(first, (first.reply,) if first.reply else ())
    kept: list[Outcome] = []
    left_open = []
    for outcome in outcomes:
        proposal = outcome.proposal
        if proposal.remedy.hands_over:
            left_open.append(_quoting(proposal.summary, outcome.request.words))
        elif len(actions_of([*kept, outcome])) > MOST_ACTIONS:
            left_open.append(f"{_TOO_MANY} This is still to do: {proposal.remedy}.")
            continue
        kept.append(outcome)
    left_open += [_quoting(_UNEXPLAINED, words) for words in unexplained]

    proposals = [outcome.proposal for outcome in kept]
    summaries = [each.summary for each in proposals if not each.remedy.hands_over]
    whole = Proposal(
        ESCALATE if left_open else RESOLVE,
        proposals[0].customer_id,
        " ".join(dict.fromkeys([*left_open[:1], *summaries])),
        reasons=tuple(dict.fromkeys(reason for each in proposals for reason in each.reasons)),
        uses_account=any(each.uses_account for each in proposals),
        warnings=tuple(dict.fromkeys(warning for each in proposals for warning in each.warnings)),
        engine=next((each.engine for each in proposals if each.engine != "builtin"), "builtin"),
        violated=next(filter(None, (each.violated for each in proposals)), None),
        left_open=tuple(dict.fromkeys(left_open)),
        draft=next(filter(None, (each.draft for each in proposals)), None),
        team=next(filter(None, (each.team for each in proposals)), None),
    )
    if facts and (actions := actions_of(kept)):
        whole = _carrying_out(whole, actions, facts)
        if whole.remedy.hands_over:
            return Combined(whole, ())
    replies = (each.proposal.reply for each in kept if each.is_settled or not each.proposal.remedy.hands_over)
    return Combined(whole, tuple(dict.fromkeys(filter(None, replies))))


def _quoting(why: str, words: str) -> str:
    return f"{why} They wrote: “{words}”" if words and words not in why else why


def actions_of(outcomes: Sequence[Outcome]) -> list[Action]:
    actions: list[Action] = []
    for outcome in outcomes:
        actions += [action for action in outcome.proposal.remedy.actions if action not in actions]
    return actions


def _carrying_out(whole: Proposal, actions: list[Action], facts: Facts) -> Proposal:
    """Each action was judged alone. Now they are judged together, each on what the ones before it leave."""
    actions = [action for action in actions if not any(_ends_with(action, other) for other in actions)]
    assessed = list(arranged(actions, facts).assess(facts))
    refused = [found for found in assessed if found.obstacle]
    if refused or len({action.target for action in actions}) < len(actions):
        reasons = [*(f"Set aside: {action}." for action in actions), *(found.reasons[-1] for found in refused)]
        return escalated(whole, "The actions that are asked for do not hold together.", *reasons)

    left_open = whole.left_open
    for found in _unused_time(assessed, facts):
        if found.obstacle or len(assessed) == MOST_ACTIONS:
            left_open += (f"The unused time may be owed. {found.reasons[-1] if found.obstacle else _TOO_MANY}",)
        else:
            assessed.append(found)
    left_open += _unused_time_of_add_ons([found.action for found in assessed], facts)
    remedy = Remedy.of(*(found.action for found in assessed))
    return replace(
        whole,
        remedy=remedy,
        summary=f"{remedy}.",
        reasons=tuple(dict.fromkeys((*(reason for found in assessed for reason in found.reasons), *whole.reasons))),
        uses_account=True,
        bases=tuple(found.basis for found in assessed),
        left_open=left_open,
    )


def _ends_with(add_on: Action, plan: Action) -> bool:
    """An add-on needs no cancellation of its own beside its plan's, unless it is to end sooner."""
    if not (isinstance(add_on, Cancel) and isinstance(plan, Cancel) and add_on.was):
        return False
    return add_on.was.parent_id == plan.subscription_id and (add_on.when, plan.when) != ("now", "period_end")


def _unused_time(assessed: Sequence[Option], facts: Facts) -> list[Option]:
    """What the policy returns of each period that ends early, and whose charge is not going back already."""
    if not facts.policy.subscriptions.refund_unused_time:
        return []
    actions = [found.action for found in assessed]
    ending = {each.subscription_id for each in actions if isinstance(each, Cancel) and each.when == "now"}
    refunded = {each.charge_id for each in actions if isinstance(each, Refund)}
    paid = {
        renewed.id: charge.id
        for charge in facts.account.charges
        if charge.status == "completed" and (renewed := facts.renewed_by(charge)) and renewed.id in ending
    }
    refunds = [Refund(charge_id, unused_time=True) for charge_id in paid.values() if charge_id not in refunded]
    owed = list(Remedy.of(*actions, *refunds).assess(facts))[len(actions) :]
    return [found for found in owed if not found.is_already_done and found.obstacle != "nothing_unused"]


def _unused_time_of_add_ons(actions: Sequence[Action], facts: Facts) -> tuple[str, ...]:
    """Only a whole charge's can be proposed, and an add-on is charged with its plan."""
    return tuple(
        f"The unused time of {each.was.item.title} may be owed. A person works out an add-on's."
        for each in actions
        if facts.policy.subscriptions.refund_unused_time
        and isinstance(each, Cancel)
        and each.when == "now"
        and each.was
        and each.was.parent_id
        and each.was.is_paid_for
        and not any(other.returns_the_period_of(each.subscription_id, facts) for other in actions)
    )
