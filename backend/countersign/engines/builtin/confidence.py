"""Turns the classifier's chances into the one kind to act on, or `unclear`."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from countersign.domain.facts import Facts
from countersign.domain.requests import CHANGES as CHANGE_KINDS
from countersign.domain.requests import FOR_A_PERSON, Intent, Request, RequestKind
from countersign.engines.builtin.classifier import Verdict
from countersign.engines.builtin.labels import CHANGES, OTHER_WORK, QUESTIONS, Label, kind_of
from countersign.engines.builtin.ledger_matching import names_the_id
from countersign.language.follow_ups import refers_back

Chances = Mapping[RequestKind, float]

# Below this, the ticket goes to a person.
_MIN_CHANCE_TO_ANSWER = 2 / 3
# A wrong proposal is worse than a wrong answer, so a request that can lead to one needs more.
_MIN_CHANCE_TO_ACT = 0.7
_MIN_CHANCE_TO_BE_GENERAL = 0.35
_ACTIONABLE = (
    *("duplicate", "refund", "outage_credit", "goodwill_credit", *CHANGE_KINDS, "trial_extension"),
    *("suspend", "reactivate", "cancel", "keep_subscription"),
)
_WITH_TERMS = (*CHANGE_KINDS, "refund", "trial_extension", "suspend", "cancel", "charge_query", "account_query")
_INTENTS: dict[RequestKind, Intent] = {
    **dict.fromkeys(("duplicate", "refund", "refund_status", "outage_credit", "goodwill_credit"), "billing"),
    **dict.fromkeys((*CHANGE_KINDS, "suspend", "reactivate", "keep_subscription", "ownership", "erasure"), "account"),
    "charge_query": "billing",
    "security": "account",
}
# Enough to act on a reading whose miss would cost far more than a false alarm.
_MIN_CHANCE_TO_SUSPECT = 0.25
# Kinds that are worked in much the same way, so that doubt between them is no reason to escalate.
_ALIKE: tuple[frozenset[RequestKind], ...] = (
    frozenset({"question", "fault"}),
    frozenset({"question", "charge_query", "account_query"}),
    frozenset({"duplicate", "refund"}),
    frozenset({"duplicate", "refund_status"}),
    frozenset({"outage_credit", "goodwill_credit"}),
    frozenset({"reactivate", "keep_subscription"}),
    frozenset(CHANGE_KINDS),
)
# Two of one group in a message are one request.
_ONE_REQUEST: tuple[frozenset[Label], ...] = (
    CHANGES,
    OTHER_WORK,
    frozenset({"duplicate", "refund"}),
    frozenset({"duplicate", "refund_status"}),
    frozenset({"outage_credit", "goodwill_credit"}),
)
# The narrower reading of each, under which only what the records show can be paid.
_NARROWER: dict[RequestKind, RequestKind] = {"refund": "duplicate", "goodwill_credit": "outage_credit"}
_GENERAL: tuple[Label, ...] = ("charge_query", "account_query")
# The answer to any of one group answers the others.
_ANSWERED_ALIKE: tuple[frozenset[Label], ...] = (
    frozenset({"charge_query", "invoice_lines", "invoice_difference"}),
    frozenset({"renewal_date", "next_amount", "trial_end"}),
    frozenset({"account_query", "seat_count"}),
)


def chances_of_kinds(verdict: Verdict) -> dict[RequestKind, float]:
    chances: defaultdict[RequestKind, float] = defaultdict(float)
    chances["several"] = verdict.several
    for label, chance in verdict.alone.items():
        chances[kind_of(label)] += chance
    first, second = sorted(verdict.among, key=verdict.among.__getitem__, reverse=True)[:2]
    # A refund and the leaving that it is for are one request too.
    is_leaving = (first, second) == ("refund", "cancel") and verdict.marks["leaving"] >= _MIN_CHANCE_TO_ACT
    if is_leaving or any({first, second} <= group for group in _ONE_REQUEST):
        both = min(verdict.among[each] - verdict.alone[each] for each in (first, second))
        chances["several"] -= both
        chances[kind_of(next((each for each in (first, second) if each in _NARROWER.values()), first))] += both
    return dict(chances)


def question_asked(verdict: Verdict) -> Label | None:
    """Which question about the account it is. None if that is in doubt."""
    chance = verdict.alone.__getitem__
    best = max(QUESTIONS, key=chance)
    # A general question that may well be a particular one gets the particular answer, which says more.
    particular = max(
        (label for label in QUESTIONS if label not in _GENERAL and kind_of(label) == kind_of(best)), key=chance
    )
    if chance(particular) >= _MIN_CHANCE_TO_SUSPECT:
        best = particular
    alike = next((group for group in _ANSWERED_ALIKE if best in group), frozenset({best}))
    general = {label for label in _GENERAL if kind_of(label) == kind_of(best)}
    return best if sum(map(chance, alike | general)) >= _MIN_CHANCE_TO_ANSWER else None


def may_be_general(verdict: Verdict) -> bool:
    """Whether what reads as a question about the account may as well be one for the help articles."""
    return verdict.alone["question"] + verdict.alone["fault"] >= _MIN_CHANCE_TO_BE_GENERAL


def most_likely(request: Request, chances: Chances) -> Request:
    best = max(chances, key=lambda kind: chances[kind])
    sure = max([chances[best], *(sum(chances.get(kind, 0) for kind in alike) for alike in _ALIKE if best in alike)])
    if chances.get("security", 0) >= _MIN_CHANCE_TO_SUSPECT:
        best, sure = "security", chances["security"]
    elif chances.get("other_account", 0) >= _MIN_CHANCE_TO_SUSPECT and best == "question":
        best, sure = "other_account", chances["other_account"]
    elif best in _NARROWER and chances.get(_NARROWER[best], 0) >= _MIN_CHANCE_TO_SUSPECT:
        best = _NARROWER[best]
    least = _MIN_CHANCE_TO_ACT if best in _ACTIONABLE else _MIN_CHANCE_TO_ANSWER
    if sure < least and best not in FOR_A_PERSON:
        return replace(request, kind="unclear", confidence=None)
    return replace(request, kind=best, intent=_INTENTS.get(best, request.intent), confidence=sure)


def reweigh_by_account(request: Request, facts: Facts) -> Request:
    """Weigh the chances by the account: someone who was charged twice is likelier to be writing about that."""
    account = facts.account
    is_active = account.customer.standing.status == "active"
    is_ending = any(each.cancel_at for each in facts.standing.running)
    was_refunded = any(row.kind == "refund" and facts.within_window(row) for row in account.entries)
    odds: Chances = {
        "duplicate": 4 if facts.duplicates else 1,
        # The classifier is not shown ids.
        "outage_credit": 4 if any(names_the_id(request.words, each.id) for each in facts.incidents or ()) else 1,
        # Soon after a refund, "how long until I see it?" means the refund.
        "refund_status": (30 if refers_back(request.words) else 2) if was_refunded else 1,
        "reactivate": 0.3 if is_active else 4,
        "keep_subscription": 3 if is_ending else 0.3,
        "cancel": 3 if is_ending else 1,  # People write again to make sure.
    }
    weighed = {kind: chance * odds.get(kind, 1) for kind, chance in request.chances}
    total = sum(weighed.values())
    if not total:
        return request
    again = most_likely(request, {kind: weight / total for kind, weight in weighed.items()})
    # Terms were read for the kind that was likeliest before, so no other kind that has terms can take its place.
    was_likeliest = again.kind == max(request.chances, key=lambda pair: pair[1])[0]
    if again.kind == "refund_status" and request.kind in _GENERAL:
        return replace(again, question=None, not_understood=())  # Those were of another question.
    if again.kind not in _WITH_TERMS or (was_likeliest and again.kind in _ACTIONABLE):
        return again
    return request if request.kind in _WITH_TERMS else replace(again, kind="unclear", confidence=None)
