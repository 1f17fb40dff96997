"""Turns the classifier's chances into the one kind to act on, or `unclear`."""

from collections.abc import Mapping
from dataclasses import replace

from countersign.domain.facts import Facts
from countersign.domain.requests import FOR_A_PERSON, Intent, Request, RequestKind

Chances = Mapping[RequestKind, float]

# Below this, the ticket goes to a person.
_MIN_CHANCE_TO_ANSWER = 0.6
# A wrong proposal is worse than a wrong answer, so a request that can lead to one needs more.
_MIN_CHANCE_TO_ACT = 0.7
_ACTIONABLE = ("duplicate", "refund", "outage_credit", "goodwill_credit", "tier_change", "suspend", "reactivate")
_INTENTS: dict[RequestKind, Intent] = {
    **dict.fromkeys(("duplicate", "refund", "refund_status", "outage_credit", "goodwill_credit"), "billing"),
    **dict.fromkeys(("tier_change", "suspend", "reactivate", "ownership", "erasure"), "account"),
    "charge_query": "billing",
}
# Enough to act on a reading whose miss would cost far more than a false alarm.
_MIN_CHANCE_TO_SUSPECT = 0.25
# Kinds that are worked in much the same way, so that doubt between them is no reason to escalate.
_ALIKE: tuple[frozenset[RequestKind], ...] = (
    frozenset({"question", "fault"}),
    frozenset({"question", "charge_query", "account_query"}),
    frozenset({"duplicate", "refund"}),
    frozenset({"duplicate", "refund_status"}),
)


def most_likely(request: Request, chances: Chances) -> Request:
    best = max(chances, key=lambda kind: chances[kind])
    sure = max([chances[best], *(sum(chances.get(kind, 0) for kind in alike) for alike in _ALIKE if best in alike)])
    if chances.get("security", 0) >= _MIN_CHANCE_TO_SUSPECT:
        best, sure = "security", chances["security"]
    elif best == "refund" and chances.get("duplicate", 0) >= _MIN_CHANCE_TO_SUSPECT:
        # The narrower reading, which cannot lead to a refund of an ordinary charge.
        best = "duplicate"
    if sure < (_MIN_CHANCE_TO_ACT if best in _ACTIONABLE else _MIN_CHANCE_TO_ANSWER) and best not in FOR_A_PERSON:
        return replace(request, kind="unclear", confidence=None)
    return replace(request, kind=best, intent=_INTENTS.get(best, request.intent), confidence=sure)


def reweigh_by_account(request: Request, facts: Facts) -> Request:
    """Weigh the chances by the account: someone who was charged twice is likelier to be writing about that."""
    account = facts.account
    is_active = account.customer.standing.status == "active"
    odds: Chances = {
        "duplicate": 4 if facts.duplicates else 1,
        "refund_status": 2 if any(row.kind == "refund" and facts.within_window(row) for row in account.entries) else 1,
        "reactivate": 0.3 if is_active else 4,
    }
    weighed = {kind: chance * odds.get(kind, 1) for kind, chance in request.chances}
    total = sum(weighed.values())
    return most_likely(request, {kind: weight / total for kind, weight in weighed.items()}) if total else request
