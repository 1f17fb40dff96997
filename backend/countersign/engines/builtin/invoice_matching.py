"""Finds the invoice, or the line of one, that a request means."""

import calendar
import re

from countersign.domain.amounts import find_amounts
from countersign.domain.facts import Facts
from countersign.domain.invoices import Invoice, Line
from countersign.engines.builtin.ledger_matching import (
    SEVERAL_CHARGES,
    best_described,
    in_time,
    names_the_id,
)
from countersign.engines.builtin.plans_and_amounts import plans_named
from countersign.language.cleaning import sentences_about
from countersign.language.times import age_in_days, find_spans

_RECENT_INVOICES = 4
_AN_INVOICES_NUMBER = re.compile(
    r"\b(?:invoice|receipt|inv)[ #-]*(?:no\.? |number )?[a-z]{0,6}-?[0-9]{3}", re.IGNORECASE
)
_ABOUT_AN_INVOICE = re.compile(r"invoice|receipt|bill|charge|payment|paid|renew", re.IGNORECASE)
# Every line may name its period, so these words tell none from another.
_ABOUT_A_PERIOD = re.compile(rf"\b(?:month\w*|year\w*|annual\w*|{'|'.join(calendar.month_name[1:])})\b", re.IGNORECASE)
_SEVERAL_INVOICES = re.compile(r"\b(?:invoices|receipts|bills)\b", re.IGNORECASE)


def invoices_meant(text: str, facts: Facts, *, any_time: bool) -> list[Invoice]:
    """Those that fit all that the text says, likeliest first. None if it asks for several."""
    invoices, lowered = facts.account.invoices[::-1], text.lower()
    if named := [each for each in invoices if each.name.lower() in lowered and names_the_id(text, each.name)]:
        return named[:1] if any_time or len(named) == 1 else []
    if _AN_INVOICES_NUMBER.search(text):
        return []
    fitting = [invoice for invoice in invoices if invoice.status != "void"]
    if any_time:
        return fitting
    if SEVERAL_CHARGES.search(text) or (_SEVERAL_INVOICES.search(text) and len(fitting) > 1):
        return []
    if sums := find_amounts(text):
        fitting = [each for each in fitting if any(found.can_be(each.total) for found in sums)] or [
            each for each in fitting if any(found.can_be(line.amount) for found in sums for line in each.lines)
        ]
    if spans := find_spans(sentences_about(text, _ABOUT_AN_INVOICE), facts.now):
        return in_time(spans, fitting, lambda each: [age_in_days(each.issued_at, facts.now)])
    return fitting


def lines_described(text: str, facts: Facts) -> list[Line]:
    """The lines of recent invoices that the text describes best, with the newest of those that recur."""
    lines = [line for invoice in facts.account.invoices[-_RECENT_INVOICES:] for line in invoice.lines]
    lines = [line for line in lines if line.is_a_purchase and line.amount.minor > 0]
    # An add-on may be called by an alias, and its line by its title.
    addons = [plan for plan in plans_named(text, facts.policy) if facts.policy.plans[plan].addon]
    of_addons = [line for line in lines if set(addons).intersection(plans_named(line.description, facts.policy))]
    described = of_addons or best_described(_ABOUT_A_PERIOD.sub(" ", text), lines, lambda line: line.description)
    return list({(line.kind, *plans_named(line.description, facts.policy)): line for line in described}.values())
