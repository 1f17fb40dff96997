"""Reads one request with its terms. A term that may be there and is not clear sends the request to a person."""

import calendar
import re
from collections.abc import Sequence
from dataclasses import replace

from countersign.domain.amounts import find_amounts
from countersign.domain.policy import Policy
from countersign.domain.requests import NotUnderstood, Qualifier, Request
from countersign.engines.builtin.classifier import Classifier, Count
from countersign.engines.builtin.confidence import chances_of_kinds, may_be_general, most_likely, question_asked
from countersign.engines.builtin.labels import CHANGES, MARKED, OTHER_WORK, QUESTIONS, Label, Mark, Role
from countersign.engines.builtin.parting import Part
from countersign.engines.builtin.plans_and_amounts import (
    addons_hinted_at,
    amount_asked_for,
    plan_asked_for,
    plans_named,
)
from countersign.language.times import find_hours

# A mark or a number's role is there from the first chance, and absent below the second. Between them it is in doubt.
_PRESENT, _ABSENT = 0.6, 0.3
# To end the plan of someone who names an add-on takes more certainty.
_SURELY_ABSENT = 0.02
# A second kind of change is asked for beside the first from this chance.
_MIN_CHANCE_OF_ANOTHER_CHANGE = 0.3
_MAY_BE_OTHER_WORK = 0.1
# A cancellation that nobody asked for by name is added only from this chance that they meant to leave.
_SURELY_LEAVING = 0.85
_IN_THE_CALENDAR = re.compile(
    rf"\b(?:{'|'.join((*calendar.month_name[1:], *calendar.month_abbr[1:], *calendar.day_name))}"
    r"|[0-9]+(?:st|nd|rd|th)|[0-9]+/[0-9]+|(?:in|after|for) (?:\w+ ){1,3}(?:days|weeks?|months|cycles|years)"
    r"|spring|summer|autumn|fall|winter|christmas|quarter|tomorrow|after next|end of (?:the|this|next) year)\b",
    re.IGNORECASE,
)
# The network misses some marks. Where a request has one of these words, less is enough for a doubt.
_ABSENT_BESIDE_A_CUE = 0.08
_CUES: dict[Mark, re.Pattern[str]] = {
    "dated": _IN_THE_CALENDAR,
    "if": re.compile(r"\b(?:if|unless|provided|otherwise|as long as|assuming)\b", re.IGNORECASE),
    "now": re.compile(r"\b(?:now|today|immediate\w*|at once|(?:right|straight) away)\b", re.IGNORECASE),
    "renewal": re.compile(r"\b(?:renew\w*|next (?:bill\w*|invoice|cycle|period)|end of)\b", re.IGNORECASE),
    "tax": re.compile(r"\b(?:vat|tax|gst)\b", re.IGNORECASE),
}
# A refund goes back only by the way that it was paid.
_TO_ANOTHER_ACCOUNT = re.compile(
    r"\b(?:(?:in)?to|on(?:to)?) (?:\w+ ){0,2}?(?:another|different|new|other|own) (?:\w+ )?(?:card|bank|account)"
    r"|\b(?:iban|sort code|routing number|by (?:cheque|check|bank transfer|wire))\b",
    re.IGNORECASE,
)
_NARROWS = re.compile(r"\b(?:only|just (?:his|her|their|that|one)|one of (?:our|my|the))\b", re.IGNORECASE)
_UNHELD: dict[Mark, Qualifier] = {"dated": "date", "if": "condition", "until": "other"}


def most_likely_request(part: Part) -> Request:
    """Without its terms."""
    chances = chances_of_kinds(part.verdict)
    return most_likely(Request("unclear", part.verdict.intent, part.words, chances=tuple(chances.items())), chances)


def request_in(part: Part, classifier: Classifier, policy: Policy, *, cancels: bool = False) -> Request:
    """`cancels` is whether another part of the message asks to cancel."""
    verdict, label, hours = part.verdict, part.verdict.best, find_hours(part.words)
    request = replace(
        most_likely_request(part),
        amount=amount_asked_for(part.words, policy.currency),
        outage_hours=hours.pop() if len(hours) == 1 else None,
    )
    if request.kind in ("charge_query", "account_query"):
        asked = question_asked(verdict)
        if asked is None:
            return (
                replace(request, kind="question", chances=())
                if may_be_general(verdict)
                else not_understood(request, "other")
            )
        kind, question = QUESTIONS[asked]
        return replace(request, kind=kind, question=question)

    request = timed(request, part, label)
    if label in ("suspend", "cancel") and sum(verdict.among[each] for each in OTHER_WORK) >= _MAY_BE_OTHER_WORK:
        # It may be for one user, or come with a second request that would be lost.
        return not_understood(request, "narrower")
    if request.kind in ("refund", "duplicate") and _TO_ANOTHER_ACCOUNT.search(part.words):
        return not_understood(request, "other")
    if label in CHANGES:
        return _change(request, part, classifier.counts(part.sentences), policy)
    if label == "trial_extension":
        return _extension(request, classifier.counts(part.sentences))
    if label == "refund":
        return _refund(request, part, classifier.counts(part.sentences), policy, cancels)
    if label == "suspend" and any(_NARROWS.search(each.text) for each in part.asking):
        return not_understood(request, "narrower")  # The network has no mark for a part of the account.
    if label == "suspend" and any(count.number.days_in_unit for count in classifier.counts(part.asking)):
        # A suspension has no length, so any that is named is more than it can hold.
        return request if request.not_understood else not_understood(request, "other")
    if label in ("cancel", "keep_subscription"):
        return _about(request, part, policy)
    return request


def not_understood(request: Request, what: Qualifier) -> Request:
    return replace(request, not_understood=tuple(dict.fromkeys((*request.not_understood, NotUnderstood(what)))))


def names_a_time(text: str) -> bool:
    return bool(_IN_THE_CALENDAR.search(text))


def timed(request: Request, part: Part, label: Label) -> Request:
    marks = _marks(part, label)
    is_doubtful = marks["dated"] < _PRESENT or max(marks["now"], marks["renewal"]) >= _PRESENT
    if is_doubtful and (label == "trial_extension" or not names_a_time(part.words)):
        # "From the next invoice" has the form of another date, and names none. Nor do the days that a trial gains.
        marks["dated"] = 0
    for mark, qualifier in _UNHELD.items():
        if marks[mark] >= _ABSENT:
            request = not_understood(request, qualifier)
    now, renewal = marks["now"], marks["renewal"]
    # Only a cancellation waits by default, so "now" changes nothing else, and "at the renewal" nothing for it.
    telling, other = (now, renewal) if label == "cancel" else (renewal, now)
    if (_ABSENT <= telling < _PRESENT and other < _PRESENT) or min(now, renewal) >= _PRESENT:
        return not_understood(request, "date")
    if renewal >= _PRESENT:
        return replace(request, when="period_end") if label in MARKED["now"] else not_understood(request, "date")
    return replace(request, when="now") if now >= _PRESENT else request


def _marks(part: Part, label: Label) -> dict[Mark, float]:
    marks = {mark: chance if label in MARKED[mark] else 0 for mark, chance in part.verdict.marks.items()}
    for mark, cue in _CUES.items():
        # The date that "end it then" means is in another sentence.
        searched = part.sentences if mark == "dated" else part.asking
        if _ABSENT_BESIDE_A_CUE <= marks[mark] < _ABSENT and any(cue.search(each.text) for each in searched):
            marks[mark] = _ABSENT
    return marks


def _counted(counts: Sequence[Count], *roles: Role) -> dict[Role, Count] | None:
    """The one number of each role. None if a number is in doubt, or two disagree."""
    found: dict[Role, Count] = {}
    for count in (each for each in counts if each.role in roles and each.chance >= _ABSENT):
        if count.chance < _PRESENT and count.number.is_article:
            continue
        if count.chance < _PRESENT or found.setdefault(count.role, count).number.value != count.number.value:
            return None
    return found


def _change(request: Request, part: Part, counts: Sequence[Count], policy: Policy) -> Request:
    verdict = part.verdict
    wanted = {each for each in CHANGES if each == verdict.best or verdict.among[each] >= _MIN_CHANCE_OF_ANOTHER_CHANGE}
    named = plans_named(part.words, policy)
    if "tier_change" in wanted:
        plans = [plan for plan in plan_asked_for(part.words, policy) if not policy.plans[plan].addon]
        request = replace(request, plan=plans[0] if len(plans) == 1 else None)
    elif len(named) == 1 and (not policy.plans[named[0]].addon or policy.plans[named[0]].per_seat):
        request = replace(request, about=named[0])
    elif named:
        request = not_understood(request, "other")

    yearly, monthly = verdict.marks["yearly"], verdict.marks["monthly"]
    if max(yearly, monthly) >= _PRESENT > min(yearly, monthly):
        request = replace(request, interval="year" if yearly > monthly else "month")
    elif max(yearly, monthly) >= _ABSENT or "interval_change" in wanted:
        request = not_understood(request, "other")

    seats = _counted(counts, "total", "more", "fewer")
    if seats is None or {"more", "fewer"} <= seats.keys() or ("seat_change" in wanted and not seats):
        return not_understood(request, "other")
    values = {role: count.number.value for role, count in seats.items()}
    change = values.get("more", 0) - values.get("fewer", 0)
    return replace(request, quantity=values.get("total"), quantity_change=change or None)


def _extension(request: Request, counts: Sequence[Count]) -> Request:
    lengths = [count for count in counts if count.number.days_in_unit]
    found = _counted(lengths, "longer")
    if found:
        number = found["longer"].number
        return replace(request, days=number.value * (number.days_in_unit or 1))
    # A length that was not read as the one asked for may still be it.
    return not_understood(request, "other") if lengths else request


def _refund(request: Request, part: Part, counts: Sequence[Count], policy: Policy, cancels: bool) -> Request:
    """Which line is meant, if any, is settled against the invoices."""
    marks, units = _marks(part, "refund"), _counted(counts, "units")
    if marks["tax"] >= _PRESENT and marks["part"] < _ABSENT:
        return replace(request, part="tax")
    if marks["tax"] >= _ABSENT or units is None:
        return not_understood(request, "part")
    if units:
        return replace(request, part="line", quantity=units["units"].number.value, amount=None)
    if marks["part"] >= _ABSENT:
        # A bare number beside a part may count seats, and not money.
        is_a_count = request.amount and not any(request.amount in each.readings for each in find_amounts(part.words))
        return not_understood(request, "part") if is_a_count else replace(request, part="line")
    if marks["leaving"] < _ABSENT:
        return request
    if marks["leaving"] < _SURELY_LEAVING and not cancels:
        return not_understood(replace(request, meant_to_leave=True), "other")  # It would bring a cancellation with it.
    # An add-on that is named may be what they meant to leave, or only one thing that they did not use.
    named = plans_named(part.words, policy)
    is_one_plan = len(named) == 1 and not policy.plans[named[0]].addon
    return replace(request, meant_to_leave=True, about=named[0] if is_one_plan else None)


def _about(request: Request, part: Part, policy: Policy) -> Request:
    """The plan or the add-on that is to end, or to stay."""
    named = plans_named(part.words, policy)
    addons = [name for name in named if policy.plans[name].addon] or addons_hinted_at(part.words, policy)
    of_an_addon = (
        part.verdict.marks["addon"] if request.kind == "cancel" else float(any(name in named for name in addons))
    )
    if len(addons) == 1 and of_an_addon >= _ABSENT:
        return replace(request, about=addons[0])
    plans = [name for name in named if name not in addons]
    if of_an_addon >= (_SURELY_ABSENT if addons else _ABSENT) or len(plans) > 1:
        return not_understood(request, "narrower")
    return replace(request, about=plans[0] if plans else None)
