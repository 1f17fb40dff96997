"""Picks the plan and the amount that a ticket asks for out of its words."""

import re
from decimal import Decimal

from rapidfuzz.distance import OSA

from countersign.company.docs.keywords import stems_of
from countersign.domain.amounts import Sum, find_amounts, find_numbers
from countersign.domain.policy import Policy
from countersign.engines.builtin.features import is_a_plan
from countersign.language.words import words

_FILLERS = frozenset(
    (
        "the",
        "a",
        "an",
        "your",
        "our",
        "my",
        "plan",
        "tier",
        "old",
        "new",
        "smaller",
        "bigger",
        "cheaper",
        "full",
        "monthly",
    )
)
_TOWARDS = frozenset(("to", "onto", "into", "want", "need", "like", "take", "get", "go", "try", "choose", "prefer"))
_AWAY = frozenset(
    ("from", "off", "of", "outgrown", "outgrew", "current", "not", "than", "leave", "leaving", "drop", "skip")
)
_MOVING = frozenset(("put", "go", "get", "back", "be", "move", "switch", "us", "me", "account", "workspace"))
_NEGATIONS = frozenset(("not", "dont", "never", "no", "wont"))

_FINDS_WANTING = re.compile(
    r"\btoo (?:much|big|small|expensive|dear|pricey|limited)|overkill|not enough", re.IGNORECASE
)
_CURRENCY_MARKS = {
    r"€|eur": "EUR",
    r"£|gbp|pound|quid": "GBP|EGP",
    r"¥|円|jpy|yen": "JPY|CNY",
    r"usd": "USD",
    r"\$|dollar|bucks": "..D|MXN|ARS|CLP|COP|BRL",
}
_PLAN = "(?:plan|tier|level|package|step)"

_ASKS_BEFORE = re.compile(
    r"\b(?:refund|reimburse|return|credit|repay|give|send|pay|want|like|need|have|get|only|just|add|apply|ask|asking)"
    r"(?:\s+(?:me|us|of|back|just|only|the|a|an|about|remaining|extra|further|another|additional|goodwill|unused|my|our|account|with|for)){0,4}\s*$",
    re.IGNORECASE,
)
_ASKS_AFTER = re.compile(
    r"\s*(?:\w+ )?(?:back|refund(?:ed)?|returned|credit(?:ed)?|off|of (?:the|that|it|my|our))\b", re.IGNORECASE
)
_WHOLE_CHARGE = re.compile(
    r"\s*(?:\w+ ){0,3}?(?:charge|payment|invoice|subscription|you (?:took|charged|billed))\b", re.IGNORECASE
)


def plan_asked_for(text: str, policy: Policy) -> list[str]:
    """The plans that the writer may be asking for. One that they point towards beats one that they only mention."""
    names = {tuple(words(name)): plan for name, plan in policy.plan_names().items() if words(name)}
    free = [name for name, plan in policy.plans.items() if not plan.price]
    if len(free) == 1:
        names = {("free", noun): free[0] for noun in ("plan", "tier", "version", "one", "account")} | names
    towards = _plans_by_price(text, policy)
    mentioned: list[str] = []
    text = text.replace("->", " to ").replace("→", " to ")
    # A sentence that finds a plan wanting is not asking for it, unless it also points towards it.
    wanting = {
        word for part in re.split(r"[.!?\n]|\bso\b", text) if _FINDS_WANTING.search(part) for word in words(part)
    }
    for clause in re.split(r"[.!?;,\n]|\bbut\b", text):
        said, taken = words(clause), set[int]()
        for name, plan in sorted(names.items(), key=lambda item: -len(item[0])):
            for start in range(len(said) - len(name) + 1):
                place = range(start, start + len(name))
                if taken.isdisjoint(place) and _spells(" ".join(said[start : place.stop]), " ".join(name)):
                    taken.update(place)
                    lean = _leaning([word for word in said[:start] if word not in _FILLERS])
                    if lean > 0 or (lean == 0 and not wanting.issuperset(name)):
                        (towards if lean else mentioned).append(plan)
    return list(dict.fromkeys(towards or mentioned))


def plans_named(text: str, policy: Policy) -> list[str]:
    """The plans and add-ons that the text names, whatever it says of them."""
    found = []
    for name, plan in policy.plan_names().items():
        spelling = r"[ _-]?".join(map(re.escape, re.split(r"[ _-]", name)))
        mentions = re.finditer(rf"(?<![\w-]){spelling}(?![\w-])", text, re.IGNORECASE) if name.strip() else ()
        # To overlook an add-on is to end the whole plan, so any mention of one counts.
        if any(policy.plans[plan].addon or is_a_plan(mention) for mention in mentions):
            found.append(plan)
    return list(dict.fromkeys(found))


def addons_hinted_at(text: str, policy: Policy) -> list[str]:
    """Those with a word of their name in the text, as "Call Recording" has in "the recording thing"."""
    said = set(stems_of(text))
    names = {name: plan for name, plan in policy.plan_names().items() if policy.plans[plan].addon}
    return list(dict.fromkeys(plan for name, plan in names.items() if said.intersection(stems_of(name))))


def _plans_by_price(text: str, policy: Policy) -> list[str]:
    """As in "move us to the $29 plan"."""
    sums = [
        found
        for found in find_amounts(text)
        if re.search(r"\b(?:to|onto|(?:be|us|me) on) the $", text[: found.start][-16:], re.IGNORECASE)
    ]
    prices = {found.value_in(policy.currency) for found in sums}
    return [name for name, plan in policy.plans.items() if plan.price in prices]


def plan_by_rank(text: str, policy: Policy, current: str) -> list[str]:
    """As in "the next plan up", or "your biggest plan"."""
    ladder = sorted(
        (name for name, plan in policy.plans.items() if not plan.addon), key=lambda name: policy.plans[name].price
    )
    place = ladder.index(current) if current in ladder else None
    rungs = {
        rf"(?:top|highest|biggest|largest|most expensive) {_PLAN}": ladder[-1:],
        rf"(?:cheapest|lowest|smallest) paid {_PLAN}": [name for name in ladder if policy.plans[name].price][:1],
        rf"(?:next|one) {_PLAN} (?:up|above)|up (?:one|a) {_PLAN}": [] if place is None else ladder[place + 1 :][:1],
        rf"(?:next|one) {_PLAN} (?:down|below)|down (?:one|a) {_PLAN}": ladder[: place or 0][-1:],
    }
    return [plan for rung, plans in rungs.items() if re.search(rf"\b(?:{rung})\b", text.lower()) for plan in plans]


def _spells(written: str, name: str) -> bool:
    return written == name or (len(name) > 5 and written[:1] == name[:1] and OSA.distance(written, name) == 1)


def _leaning(before: list[str]) -> int:
    last = before[-1] if before else ""
    if last in _AWAY or (last in _TOWARDS and not _NEGATIONS.isdisjoint(before[-5:])):
        return -1
    if last == "on":
        return 1 if before[-2:-1] and before[-2] in _MOVING else 0
    return 1 if last in _TOWARDS else 0


def in_another_currency(text: str, currency: str) -> bool:
    written = " ".join(text[found.start : found.end] for found in find_amounts(text)).lower()
    return any(re.search(marks, written) and not re.match(codes, currency) for marks, codes in _CURRENCY_MARKS.items())


def amount_asked_for(text: str, currency: str) -> Decimal | None:
    """The one sum that the writer asks to be given, as opposed to those that they only mention."""
    asked = {found.value_in(currency) for found in find_numbers(text) if _is_asked_for(text, found)}
    return asked.pop() if len(asked) == 1 else None


def _is_asked_for(text: str, found: Sum) -> bool:
    before, after = (
        _ASKS_BEFORE.search(text[max(0, found.start - 60) : found.start]),
        _ASKS_AFTER.match(text, found.end),
    )
    if not found.is_money:
        return bool(before and after)
    return bool(after or (before and not _WHOLE_CHARGE.match(text, found.end)))
