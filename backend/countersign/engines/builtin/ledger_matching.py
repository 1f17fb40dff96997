"""Finds the ledger row or the outage that a ticket means: by its id, amount, description or date."""

import re
from collections.abc import Callable, Sequence
from datetime import datetime
from decimal import Decimal
from typing import TypeVar

from countersign.domain.amounts import find_amounts
from countersign.domain.facts import Facts
from countersign.domain.ledger import Entry, Incident
from countersign.language.cleaning import sentences_about
from countersign.language.outages import ABOUT_AN_OUTAGE
from countersign.language.times import Span, age_in_days, find_hours, find_spans
from countersign.language.words import words

T = TypeVar("T")

_ABOUT_MONEY = re.compile(
    r"charg|pay|paid|bill|took|taken|renew|invoice|refund|bought|buy|purchas|debit|order|money|\bback\b", re.IGNORECASE
)
ASKS_FOR_MONEY = re.compile(r"refund|reimburs|revers|return|\bback\b", re.IGNORECASE)
SEVERAL_CHARGES = re.compile(
    r"\b(?:both|all(?: of)?(?: my| our| the| those| these)?|every|each"
    r"|(?:last|past) (?:[2-9]|two|three|four|five|six|few))"
    r" (?:\w+ )?(?:charges?|payments?|months|invoices?)\b|\brefund (?:them|both|everything)\b",
    re.IGNORECASE,
)
_LATEST = re.compile(r"\b(?:last|latest|recent|newest|just)\b(?! (?:week|month|year))", re.IGNORECASE)
_RULED_OUT = re.compile(
    r"(?:^|(?<=[.,;:(!?-])|\band|\bbut) ?not (?:the|our|my|this|that|last)\b(?:[^.,;!?\n)]|[.,](?=[0-9]))*",
    re.IGNORECASE | re.MULTILINE,
)
_STATUS_WORDS = {
    "completed": r"(?:went|gone|go|got) through|succe",
    "failed": r"fail|declin|bounced",
    "pending": r"pending",
    "disputed": r"disput|charge-?back",
    "approved": r"approved",
}
# Words that any description or title may hold, and so tell nothing apart.
_COMMON = frozenset(
    "the and for not plan fee charg payme dupli refun credi outag incid servi with from per one".split()
)


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s")[:5] for word in words(text) if len(word) > 2 and not word.isdigit()} - _COMMON


def names_the_id(text: str, record_id: str) -> bool:
    # A plain number is an id only after a word that says so.
    lead = (
        r"(?:charge|payment|transaction|invoice|incident|outage) (?:id |no\.? |number )?#?"
        if record_id.isdigit()
        else ""
    )
    return re.search(rf"(?<![\w-]){lead}{re.escape(record_id)}(?![\w-]|[.,][0-9])", text, re.IGNORECASE) is not None


def best_described(text: str, among: Sequence[T], description: Callable[[T], str]) -> list[T]:
    """Those that the text describes best. None, if it uses no word that tells one from another."""
    stems = {each: _stems(each) for each in set(map(description, among))}
    telling = _stems(text) - (set.intersection(*stems.values()) if stems else set())
    scores = {each: len(own & telling) for each, own in stems.items()}
    best = max(scores.values(), default=0)
    return [each for each in among if best and scores[description(each)] == best]


def in_time(spans: Sequence[Span], among: Sequence[T], ages: Callable[[T], Sequence[float]]) -> list[T]:
    """Those inside a span. The narrowest span that holds any decides, and the nearest to its middle comes first."""
    for span in sorted(spans, key=lambda span: span.oldest - span.youngest):
        distances = [
            (min(found), place)
            for place, each in enumerate(among)
            if (found := [distance for age in ages(each) if (distance := span.distance(age)) is not None])
        ]
        if distances:
            # "This month" means the newest in it, not the one nearest to the 15th.
            return [among[place] for _, place in sorted(distances, key=lambda pair: pair[span.youngest == 0])]
    return []


def entries_meant(
    text: str, among: Sequence[Entry], facts: Facts, *, part: Decimal | None = None, any_time: bool = False
) -> list[Entry]:
    """The rows that fit all that the ticket says, likeliest first. `among` is newest first.

    `part` is a sum that the writer asks for, which need not be the amount of any row.
    """
    text = _RULED_OUT.sub(" ", text)
    lowered = text.lower()
    # The first test spares a long ledger the compiling of a pattern for each row.
    if named := [entry for entry in among if entry.id.lower() in lowered and names_the_id(text, entry.id)]:
        return named
    fitting = list(among)

    sums = [found.readings for found in find_amounts(text)]
    mentioned = frozenset[Decimal]().union(*sums)
    by_amount = [entry for entry in fitting if not mentioned.isdisjoint(_amounts_of(entry, facts))]
    if not by_amount and any(part not in readings for readings in sums):
        return []
    fitting = [entry for entry in by_amount if entry.amount.major == part] or by_amount or fitting

    # The sentence that asks counts for more than the background around it.
    for passage in (sentences_about(text, ASKS_FOR_MONEY), sentences_about(text, _ABOUT_MONEY), text):
        if described := best_described(passage, fitting, lambda entry: entry.description):
            fitting = described
            break

    about_money = sentences_about(text, _ABOUT_MONEY)
    for passage in (sentences_about(text, ASKS_FOR_MONEY).lower(), text.lower()):
        statuses = {status for status, said in _STATUS_WORDS.items() if re.search(said, passage)}
        if by_status := [entry for entry in fitting if entry.status in statuses]:
            fitting = by_status
            break
    if spans := [] if any_time else find_spans(about_money, facts.now):
        timely = in_time(spans, fitting, lambda entry: [age_in_days(entry.occurred_at, facts.now)])
        # A date that fits nothing is forgiven only where there is nothing else to mean.
        fitting = timely or (
            fitting if len({(entry.description, entry.occurred_at.month) for entry in fitting}) == 1 else []
        )
    return fitting[:1] if _LATEST.search(about_money) and not spans else fitting


def _amounts_of(entry: Entry, facts: Facts) -> set[Decimal]:
    if entry.kind != "charge":
        return {entry.amount.major}
    amounts = {entry.amount.major, facts.account.left(entry).major, facts.account.refunded(entry).major}
    if invoice := facts.account.invoice_of(entry):
        amounts |= {line.amount.major for line in invoice.lines}
    # "You took 98.00" from someone who was charged 49.00 twice.
    return amounts | {2 * entry.amount.major} if entry.id in facts.duplicates else amounts


def incident_meant(text: str, incidents: Sequence[Incident], now: datetime) -> Incident | None:
    """The one outage that fits. `incidents` is newest first."""
    if named := [incident for incident in incidents if names_the_id(text, incident.id)]:
        return named[0] if len(named) == 1 else None
    prefixes = {prefix[0].lower() for incident in incidents if (prefix := re.match(r"[^\W\d]+[-_]", incident.id))}
    if any(re.search(rf"\b{re.escape(prefix)}[0-9]", text.lower()) for prefix in prefixes):
        return None

    fitting = list(incidents)
    if spans := find_spans(sentences_about(text, ABOUT_AN_OUTAGE) or text, now) or find_spans(text, now):
        fitting = in_time(
            spans, fitting, lambda each: [age_in_days(each.started_at, now), age_in_days(each.ended_at or now, now)]
        )
    lengths = find_hours(text)
    # People overstate how long it was, so a length chooses among outages but rules none out that the date fits.
    by_length = [
        incident
        for incident in fitting
        if incident.hours and any(abs(incident.hours - hours) <= max(Decimal("0.6"), hours / 5) for hours in lengths)
    ]
    described = best_described(text, by_length or fitting, lambda incident: incident.title)
    if lengths and not (by_length or spans or described):
        return None
    fitting = described or by_length or fitting
    return fitting[0] if len(fitting) == 1 or (fitting and _LATEST.search(text) and not spans) else None
