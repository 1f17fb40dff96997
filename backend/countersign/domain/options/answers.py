"""Answers a question about the account from its tables, with the figures."""

import calendar
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from countersign.domain.amounts import find_numbers
from countersign.domain.facts import Facts
from countersign.domain.invoices import Invoice, Line
from countersign.domain.options import statements
from countersign.domain.options.base import Options, answered, for_a_person
from countersign.domain.requests import AccountQuestion, Request
from countersign.domain.sentences import Sentence

# With no subscriptions or invoices, the ledger alone can still answer these.
_IN_THE_LEDGER: tuple[AccountQuestion, ...] = ("plan", "invoice_lines", "failed_payment")
_MOST_SENTENCES = 40
_FEWEST_DIGITS_OF_A_NUMBER = 3


def options_on(request: Request, facts: Facts, *, otherwise: Options) -> Options:
    """`otherwise` is for an engine, where the tables do not hold the answer."""
    assert request.question, "Only a question that was recognised is answered by code."
    if request.question != "fact" and (unsound := [each for each in facts.account.invoices if not each.adds_up]):
        return for_a_person(f"The lines of invoice {unsound[-1].name} do not add up to its total.")
    says = _answer(request.question, request, facts)
    if 0 < len(says) <= _MOST_SENTENCES:
        return answered(f"Answered from the account's records: {request.question.replace('_', ' ')}.", *says)
    has_tables = bool(facts.standing.subscriptions or facts.account.invoices)
    return replace(otherwise, needs_a_model=has_tables or request.question not in _IN_THE_LEDGER)


def _answer(question: AccountQuestion, request: Request, facts: Facts) -> list[Sentence]:
    """Empty if the tables do not hold it."""
    match question:
        case "renewal_date" | "trial_end" | "next_amount" | "plan" | "seats":
            return _about_subscriptions(question, request.about, facts)
        case "invoice_link" | "invoice_lines" | "invoice_difference":
            invoice = _invoice_meant(request, facts)
            return _about_an_invoice(question, invoice, facts) if invoice else []
        case "failed_payment":
            return _about_payment(facts)
        case _:
            label = (request.fact or "").casefold()
            public = [fact for fact in facts.account.facts if fact.is_public and fact.label.casefold() == label]
            return [Sentence("about.fact", {"label": fact.label, "value": fact.value}) for fact in public]


def _about_subscriptions(question: AccountQuestion, about: str | None, facts: Facts) -> list[Sentence]:
    standing = facts.standing
    named = [each for each in standing.subscriptions if about in (None, each.item.plan)]
    families = {standing.plan_of(each).id for each in named if not each.has_ended}
    running = [each for each in standing.running if standing.plan_of(each).id in families]
    if not running:
        return [statements.state_of(statements.last_to_end(named))] if named and question != "trial_end" else []
    if question == "renewal_date" and any(each.renews_before_it_ends for each in running):
        return []  # Either of its two dates may be meant.
    # A trial or a pause whose date has passed has a row that is out of date.
    if any(each.period.end <= facts.now and each.status != "paused" for each in running):
        return []
    by_the_seat = {name for name, plan in facts.policy.plans.items() if plan.per_seat}
    # Whoever has no seats is counting something else.
    if question == "seats" and not any(each.item.quantity > 1 or each.item.plan in by_the_seat for each in running):
        return []
    if question == "trial_end" and not any(each.status == "trialing" for each in running):
        return []

    states = [statements.state_of(each) for each in running if each.parent_id is None or each.cancel_at]
    held, renewals = statements.holdings(running), statements.renewals(running)
    if not held or renewals is None:
        return states if question in ("renewal_date", "trial_end") and not any(e.unsupported for e in running) else []
    if question in ("plan", "seats"):
        return [*held, *states]
    amounts = [Sentence("about.next_amount", {"date": date, "amount": amount}) for date, amount in renewals]
    unpaid = [says for invoice in facts.account.unpaid_invoices for says in statements.invoice_with_link(invoice)]
    return [*states, *amounts, *([Sentence("about.on_top")] if amounts else []), *unpaid]


def _invoice_meant(request: Request, facts: Facts) -> Invoice | None:
    invoices = facts.account.invoices
    if request.about:
        ids = {
            facts.standing.plan_of(each).id for each in facts.standing.subscriptions if each.item.plan == request.about
        }
        invoices = tuple(each for each in invoices if each.subscription_id in ids)
    if request.invoice is None:
        return next((each for each in reversed(invoices) if each.status != "void"), None)
    fitting = _named_by(request.invoice, invoices)
    return fitting[0] if len(fitting) == 1 else None


def _named_by(words: str, invoices: Sequence[Invoice]) -> list[Invoice]:
    """By its number, or else by its month, or else the latest with that total."""
    tokens = set(re.findall(r"\w+(?:[-/]\w+)*", words.casefold()))
    if by_name := [each for each in invoices if {each.name.casefold(), each.id.casefold()} & tokens]:
        return by_name
    if months := {month for month in range(1, 13) if {calendar.month_name[month].casefold()} & tokens}:
        years = {int(token) for token in tokens if re.fullmatch("20[0-9]{2}", token)}
        in_month = [each for each in invoices if each.issued_at.month in months and each.status != "void"]
        years = years or {each.issued_at.year for each in in_month[-1:]}
        return [each for each in in_month if each.issued_at.year in years]
    sums = {reading for number in find_numbers(words) for reading in number.readings}
    digits = {token for token in tokens if token.isdigit() and len(token) >= _FEWEST_DIGITS_OF_A_NUMBER}
    by_number = [each for each in invoices if re.split(r"\D", each.name)[-1] in digits]
    # Renewals repeat their total.
    return by_number or [each for each in invoices if each.total.major in sums and each.status != "void"][-1:]


def _about_an_invoice(question: AccountQuestion, invoice: Invoice, facts: Facts) -> list[Sentence]:
    state, *link = statements.invoice_with_link(invoice)
    if question == "invoice_link":
        return [state, *link] if link else []
    if not invoice.lines:
        return []
    if question == "invoice_lines":
        return [state, Sentence("invoice.lines"), *statements.lines(invoice.lines), *link]

    earlier = facts.account.invoices[: facts.account.invoices.index(invoice)]
    alike = [each for each in earlier if each.subscription_id == invoice.subscription_id and each.status != "void"]
    before = next((each for each in reversed(alike) if each.is_for_a_period), None)
    if before is None or not before.lines or before.total == invoice.total:
        return []
    says = [state, Sentence("invoice.before", statements.invoice_state(before).values)]
    for key, one, other in (("invoice.only_now", invoice, before), ("invoice.only_before", before, invoice)):
        if differing := _lines_not_on(other, one.lines):
            says += [Sentence(key), *statements.lines(differing)]
    return [*says, *link]


def _lines_not_on(invoice: Invoice, lines: Sequence[Line]) -> list[Line]:
    """By kind and sum, since a description often holds its period."""
    unmatched = Counter((line.kind, line.amount, line.units) for line in invoice.lines)
    found = []
    for line in lines:
        unmatched[line.kind, line.amount, line.units] -= 1
        if unmatched[line.kind, line.amount, line.units] < 0:
            found.append(line)
    return found


def _about_payment(facts: Facts) -> list[Sentence]:
    account = facts.account
    if not account.unpaid_invoices:
        # A failed charge that no paid invoice has made good is not explained by these tables.
        last, latest = account.charges[-1:], [each for each in account.invoices if each.status == "paid"][-1:]
        if not latest or any(charge.status != "completed" for charge in last):
            return []
        return [Sentence("invoice.none_unpaid"), *statements.invoice_with_link(latest[0])]
    return [says for invoice in account.unpaid_invoices for says in statements.why_unpaid(invoice, facts.now)]
