"""Which team takes a hand-over, and how soon."""

import re
from datetime import timedelta

from countersign.domain.handover import Priority
from countersign.domain.handover.situation import ABOUT_A_SUBSCRIPTION, ABOUT_MONEY, Situation

_SOON = timedelta(days=3)
_IS_DOWN = re.compile(
    r"\b(?:(?:is|are|been|went|still|['’]s) down|outage|locked out|nobody can|none of us can)\b", re.I
)
_A_DISPUTE = re.compile(r"\b(?:charge-?back|disput(?:e|ed|ing))\b", re.I)


def _is_for_security(situation: Situation) -> bool:
    """A suspicion is enough, since a miss costs far more than a false alarm."""
    return situation.case.reports_breach or any(ask.request.kind == "security" for ask in situation.asks)


def team_for(situation: Situation) -> str:
    teams, kinds = situation.policy.teams, situation.kinds
    if situation.case.blocked or _is_for_security(situation):
        return teams.security
    if kinds & {"legal", "erasure"}:
        return teams.legal
    if named := situation.proposal.team:
        # A model uses the usual names, unless the docs give others.
        return str(dict(teams).get(named.casefold(), named))
    if kinds & ABOUT_MONEY or situation.named_charges or not situation.asks:
        return teams.billing
    return teams.technical if "fault" in kinds else teams.support


def priority_of(situation: Situation) -> Priority:
    if situation.case.blocked:
        # Its words must not move it up the queue.
        return "normal"
    if situation.case.reports_breach or situation.kinds & {"security", "legal"}:
        return "urgent"
    is_pressing = _is_without_service(situation) or _is_in_dispute(situation) or _renews_soon(situation)
    return "high" if is_pressing or _is_for_security(situation) or "erasure" in situation.kinds else "normal"


def _is_without_service(situation: Situation) -> bool:
    kinds, facts = situation.possible_kinds, situation.facts
    is_suspended = facts is not None and facts.standing.status == "suspended"
    if kinds & {"fault", "unclear"} and (situation.is_in_an_outage or _IS_DOWN.search(situation.words)):
        return True
    return is_suspended and bool(kinds & {"fault", "reactivate"})


def _is_in_dispute(situation: Situation) -> bool:
    has_a_duplicate = situation.facts and any(each.id in situation.facts.duplicates for each in situation.named_charges)
    if (
        has_a_duplicate
        or _A_DISPUTE.search(situation.words)
        or situation.kinds & {"duplicate", "refund", "refund_status"}
    ):
        return True
    return situation.has_a_disputed_charge


def _renews_soon(situation: Situation) -> bool:
    facts = situation.facts
    if facts is None or not situation.possible_kinds & ABOUT_A_SUBSCRIPTION:
        return False
    return any(facts.now <= each.period.end <= facts.now + _SOON for each in facts.standing.running)
