"""Lengths of time: the windows for refunds, duplicates and claims, a trial's extension, and the steps of an outage."""

import re
from collections.abc import Iterator
from decimal import Decimal

from countersign.company.figures.statements import Misfit, Statement, clause_around, ending_in, words
from countersign.domain.policy import Policy

_COUNTS = {
    **dict(zip("one two three four five six seven eight nine ten".split(), range(1, 11), strict=True)),
    **{"a": 1, "fourteen": 14, "fifteen": 15, "twenty": 20, "thirty": 30, "sixty": 60, "ninety": 90},
}
_PERIOD = re.compile(
    rf"(?<![\w.,–-])(?P<count>\d{{1,4}}|{'|'.join(_COUNTS)})(?: \(\d+\))?[ -](?P<more>more |extra |additional )?"
    r"(?:calendar )?(?P<unit>hour|day|week|month)s?\b",
    re.IGNORECASE,
)
_BREAK = re.compile(r"[,;()]| (?:and|or|but|while) ")
_RANGE = ending_in(r"\d+ (to|or|and)")

_REFUND = words(r"refund\w*|money.back")
_DUPLICATE = words(r"duplicates?|twice|double.charged")
_YEARLY, _MONTHLY = words(r"yearly|annual(ly)?|by the year"), words(r"monthly|by the month")
_WITHIN = ending_in(r"(within|first|up to|older than|more than|have|has)")
_SINCE_THE_CHARGE = re.compile(
    r" (old\b|(of|from|after|since) (\w+ ){0,4}(charged?|payment|paying|purchas\w+|renew\w+|invoice|bill\w+)\b"
    r"|(to (ask for|request|claim|get)|for) (a |your )?(full )?(refund|money back))",
    re.IGNORECASE,
)
_NAMES_THE_WINDOW = re.compile(r" (refund (window|period|policy|guarantee)|money.back)", re.IGNORECASE)
_WINDOW_IS = ending_in(r"(refund (window|period)|money.back guarantee)( (for|on) \w+( \w+)?)?( is| of| lasts|:)")
_MAY_BE_REFUNDED = ending_in(
    r"(refundable|(can|may) be refunded|refund (\w+ ){0,2}(charge|payment|purchase)s?( made)?"
    r"|(ask for|request|claim|offer|can get|eligible for|entitled to) (a )?(full )?refunds?"
    r"|refunds? ((are|is) (only )?(available|possible|allowed|offered)|(must|can|may) be (requested|claimed)))"
    r"( in full| only)? (within( the first)?|for|(for )?up to|in the first)"
    r"|(money back|requests? must be (made|sent|submitted)|if you (ask|cancel|tell us|contact us)) within"
)
_NOT_AFTER = ending_in(r"(^no refunds?|(do not|don't|cannot|can't) (be )?refund\w*( \w+){0,2}|not refundable) after")
_OTHER_CLAUSE = re.compile(r";(?! [^:;]+: )| (?:and|but) (?=it |we |you |they |refunds )")
# How long a refund takes is not how long it may be asked for.
_ARRIVAL = words(
    r"takes?|comes?|arrives?|appears?|reach(es)?|shows?|lands?|process\w*|automatic\w*|bank|statement|issued"
)
_SAME_CHARGE = words(r"same|identical|each other|apart")
_TRIAL, _EXTEND = words(r"trials?"), words(r"exten[ds]\w*")
_EXTENDED_BY = ending_in(
    r"(by|add|extended( for)?|extension of|extensions? (is|are) (limited to|capped at))( up to| at most)?"
)
_AT_MOST = words(r"up to|at most|maximum|limited to|capped at")
_OUTAGE, _CLAIM = words(r"outages?|downtime|SLA"), words(r"claim\w*|ask|request|write")
_SINCE_THE_OUTAGE = re.compile(r" (of|from|after) (the|an) (outage|incident|downtime)", re.IGNORECASE)
_STEP = re.compile(
    r"(?:(?P<over>more than|at least|over) )?(?<![\w.])(?P<hours>\d{1,4}(?:\.\d+)?)"
    r"(?(over) hours?|(?: hours? or (?:more|longer)|\+ hours))[^\d%]{1,60}"
    r"(?P<percent>\d{1,3}(?:\.\d+)?) ?%"
)


def misfits(statement: Statement, policy: Policy) -> Iterator[Misfit]:
    for found in _PERIOD.finditer(statement.text):
        before, after = statement.text[: found.start()], statement.text[found.end() :]
        if not _RANGE.search(before[-12:]) and (allowed := _meant(statement, found, before, after, policy)):
            key, days = next(iter(allowed.items()))
            if not any(_is_as_long(found, each) for each in allowed.values()):
                yield Misfit(found[0], key, f"{days} {'day' if days == 1 else 'days'}")
    if policy.credits.outage and statement.is_about(_OUTAGE):
        yield from _outage_steps(statement.text, policy)


def _is_as_long(period: re.Match[str], days: int) -> bool:
    count, unit = _COUNTS.get(period["count"].lower()) or int(period["count"]), period["unit"].lower()
    if unit == "month":
        return 28 * count <= days <= 31 * count
    return count * {"hour": 1, "day": 24, "week": 168}[unit] == days * 24


def _meant(statement: Statement, period: re.Match[str], before: str, after: str, policy: Policy) -> dict[str, int]:
    """The policy's figures that this one may stand for, by key."""
    text = statement.text
    if statement.is_about(_TRIAL) and _AT_MOST.search(before) and not statement.is_about(_REFUND):
        is_of_trials = _TRIAL.search(f"{statement.earlier} {text}") or _EXTEND.search(text)
        if is_of_trials and (period["more"] or _EXTENDED_BY.search(before)):
            return {"subscriptions.max_trial_extension_days": policy.subscriptions.max_trial_extension_days}
    is_extended_by = _EXTEND.search(before) and before.endswith(" by ")
    if _TRIAL.search(text) and (is_extended_by or before.endswith(" an extra ")):
        return {"subscriptions.max_trial_extension_days": policy.subscriptions.max_trial_extension_days}
    if _CLAIM.search(text) and _WITHIN.search(before) and _SINCE_THE_OUTAGE.match(after):
        return {"credits.claim_within_days": policy.credits.claim_within_days}
    if _DUPLICATE.search(text):
        is_the_gap = _SAME_CHARGE.search(text) and before.endswith("within ") and not _REFUND.search(before)
        return {"refunds.duplicate_within_days": policy.refunds.duplicate_within_days} if is_the_gap else {}
    if statement.is_about(_REFUND) and _is_a_refund_window(statement, before, after):
        return _windows(statement, period, policy)
    return {}


def _is_a_refund_window(statement: Statement, before: str, after: str) -> bool:
    if _NAMES_THE_WINDOW.match(after) or _WINDOW_IS.search(before):
        return True
    clause = " ".join((_OTHER_CLAUSE.split(before)[-1], _OTHER_CLAUSE.split(after)[0]))
    if _ARRIVAL.search(clause):
        return False
    is_since_the_charge = bool(_SINCE_THE_CHARGE.match(after))
    if not _REFUND.search(clause):  # Only the heading says so.
        return is_since_the_charge and before.endswith((": ", " have "))
    if before.endswith("older than ") or (is_since_the_charge and (before.endswith(": ") or _WITHIN.search(before))):
        return True
    if _MAY_BE_REFUNDED.search(before) or _NOT_AFTER.search(before):
        return is_since_the_charge or not re.match(r" (of|from|after) ", after)
    # As in "within 14 days of the charge, or within 30 days for a yearly plan".
    return bool(_YEARLY.search(after) and re.search(r"\b(or|and) (within )?$|\($", before))


def _windows(statement: Statement, period: re.Match[str], policy: Policy) -> dict[str, int]:
    refunds = policy.refunds
    usual = {"refunds.window_days": refunds.window_days}
    if refunds.yearly_window_days is None:
        return usual
    yearly = {"refunds.yearly_window_days": refunds.yearly_window_days}
    clause = " ".join(clause_around(statement.text, *period.span(), _BREAK))
    is_alone = len(_PERIOD.findall(statement.text)) == 1
    for place in (clause, statement.text, statement.heading) if is_alone else (clause,):
        if _YEARLY.search(place) or _MONTHLY.search(place):
            return (usual if _MONTHLY.search(place) else {}) | (yearly if _YEARLY.search(place) else {})
    return usual | yearly if _YEARLY.search(f"{statement.earlier} {statement.title}") else usual


def _outage_steps(text: str, policy: Policy) -> Iterator[Misfit]:
    for found in _STEP.finditer(text):
        hours = Decimal(found["hours"])
        steps = [step for step in policy.credits.outage if step.from_hours == hours]
        if all(step.percent != Decimal(found["percent"]) for step in steps):
            expected = f"{steps[0].percent}%" if steps else "no step"
            yield Misfit(f"{found['percent']}% from {hours} hours", "credits.outage", f"{expected} from {hours} hours")
