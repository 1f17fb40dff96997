"""Writes out what a proposal may rest on, each part in a block of its own."""

import json
from collections.abc import Iterator, Sequence, Set

from countersign.company.docs.passages import Passage
from countersign.company.scoped_query import Attempt
from countersign.domain.facts import Facts
from countersign.domain.invoices import Invoice
from countersign.domain.ledger import Entry, Incident
from countersign.domain.options.statements import renewals
from countersign.domain.subscriptions import Subscription
from countersign.engines.interface import WITHHELD, Brief
from countersign.engines.llm.shortlist import Shortlist
from countersign.engines.llm.text import clipped, fenced, one_line
from countersign.guard.secrets import redact

_MAX_CELL_LENGTH, _MAX_URL_LENGTH = 120, 400
_MAX_SUBSCRIPTIONS, _MAX_LINES, _MAX_FACTS = 8, 10, 12
_MAX_PASSAGE_LENGTH, _MAX_LENGTH_OF_ALL_PASSAGES = 2000, 4200
# The options decide an action, and its policy, which comes first, only helps to word the reply.
_MAX_LENGTH_OF_PASSAGES_BESIDE_AN_ACTION = 2300
_MAX_QUERY_LENGTH, _MAX_LENGTH_OF_ALL_ROWS = 300, 900


def evidence(brief: Brief, shortlist: Shortlist) -> Iterator[str]:
    room = _MAX_LENGTH_OF_PASSAGES_BESIDE_AN_ACTION if brief.options.assessed else _MAX_LENGTH_OF_ALL_PASSAGES
    yield from _passages(brief.articles or brief.passages, room)
    if brief.facts is None:
        yield "No account can be seen for this writer."
        return
    yield _account(brief.facts, brief.withheld)
    yield _ledger(shortlist.entries, len(brief.facts.account.entries), brief.withheld)
    if shortlist.invoices:
        rows = (row for invoice in shortlist.invoices for row in _invoice(invoice, brief.withheld))
        yield fenced("invoices", "\n".join(rows))
    if shortlist.incidents:
        yield fenced("incidents", "\n".join(map(_incident, shortlist.incidents)))
    if brief.query and brief.query.rows:
        yield _rows(brief.query)


def _passages(passages: Sequence[Passage], room: int) -> Iterator[str]:
    for passage in passages:
        title = " / ".join(filter(None, (passage.title, passage.heading)))
        tag = "public_doc" if passage.public else "internal_doc_never_quote"
        link = f"\nLink: {passage.url}" if passage.public and passage.url else ""
        block = fenced(tag, clipped(f"{title}\n{passage.text}", _MAX_PASSAGE_LENGTH) + link)
        if len(block) <= room:
            room -= len(block)
            yield block


def _account(facts: Facts, withheld: Set[str]) -> str:
    customer, standing = facts.account.customer, facts.standing
    subscriptions = (standing.running or standing.subscriptions)[-_MAX_SUBSCRIPTIONS:]
    public = [fact for fact in facts.account.facts if fact.is_public][:_MAX_FACTS]
    flat_price = f"Plan {facts.policy.title_of(standing.plan)} at {facts.price_in_words} a month"
    lines = [
        f"Name {_quoted(customer.name, withheld)}, company {_quoted(customer.company, withheld)}",
        f"Status {standing.status}",
        *(map(_subscription, subscriptions) if subscriptions else [flat_price]),
        *(f"Next invoice on {on:%Y-%m-%d}: {amount} before tax" for on, amount in renewals(standing.running) or ()),
        *(f"{_quoted(fact.label, withheld)}: {_quoted(fact.value, withheld)}" for fact in public),
        f"Now: {facts.now:%A %Y-%m-%d %H:%M %Z}",
    ]
    return fenced("account", "\n".join(lines))


def _subscription(each: Subscription) -> str:
    cells = [
        f"{'Add-on' if each.parent_id else 'Plan'} {each.in_words()} before tax",
        f"after {each.discount_percent.normalize():f}% off" if each.discount_percent else "",
        f"{each.status}, period to {each.period.end:%Y-%m-%d}",
        f"ends {each.cancel_at:%Y-%m-%d}" if each.cancel_at else "",
        f"then {each.in_words(each.scheduled)}" if each.scheduled else "",
    ]
    return one_line("; ".join(filter(None, cells)), 3 * _MAX_CELL_LENGTH)


def _invoice(invoice: Invoice, withheld: Set[str]) -> Iterator[str]:
    cells = [
        f"{_quoted(invoice.name, withheld)} | {invoice.issued_at:%Y-%m-%d} | {invoice.status} | {invoice.total}",
        _quoted(invoice.url, withheld, _MAX_URL_LENGTH) if invoice.url else "",
        f"failed: {_quoted(invoice.failure_reason, withheld)}" if invoice.failure_reason else "",
        f"next try {invoice.next_attempt_at:%Y-%m-%d}" if invoice.next_attempt_at else "",
    ]
    yield " | ".join(filter(None, cells))
    for line in invoice.lines[:_MAX_LINES]:
        name, description = one_line(line.id, _MAX_CELL_LENGTH), _quoted(line.description, withheld)
        yield f"  line {name} | {line.kind} | {description} x{line.units} | {line.amount.decimal}"
    if len(invoice.lines) > _MAX_LINES:
        yield f"  {len(invoice.lines) - _MAX_LINES} more lines are not shown."


def _ledger(entries: Sequence[Entry], total: int, withheld: Set[str]) -> str:
    lines = ["id | date | kind | status | amount | description", *(_entry(entry, withheld) for entry in entries)]
    if total > len(entries):
        lines.append(f"{total - len(entries)} more rows are not shown.")
    return fenced("ledger", "\n".join(lines) if entries else "No rows.")


def _entry(entry: Entry, withheld: Set[str]) -> str:
    kind = f"{entry.kind} of {entry.refunds_id}" if entry.refunds_id else entry.kind
    status = "NEVER PAID" if entry.paid_nobody else entry.status
    cells = (entry.id, f"{entry.occurred_at:%Y-%m-%d}", kind, status, str(entry.amount))
    return " | ".join((*(one_line(cell, _MAX_CELL_LENGTH) for cell in cells), _quoted(entry.description, withheld)))


def _incident(incident: Incident) -> str:
    until = f"{incident.ended_at:%Y-%m-%d %H:%M}" if incident.ended_at else "now, and not over"
    return f"{incident.id} | {incident.started_at:%A %Y-%m-%d %H:%M} to {until} | {_quoted(incident.title)}"


def _rows(query: Attempt) -> str:
    lines, room = (
        [one_line(query.sql, _MAX_QUERY_LENGTH), one_line(" | ".join(query.columns), _MAX_QUERY_LENGTH)],
        _MAX_LENGTH_OF_ALL_ROWS,
    )
    for shown, row in enumerate(query.rows):
        if room <= 0:
            lines.append(f"{len(query.rows) - shown} more rows are not shown.")
            break
        lines.append(clipped(json.dumps(row, ensure_ascii=False), _MAX_LENGTH_OF_ALL_ROWS))
        room -= len(lines[-1])
    return fenced("rows", "\n".join(lines))


def _quoted(text: str, withheld: Set[str] = frozenset(), limit: int = _MAX_CELL_LENGTH) -> str:
    """Words that a customer may have chosen, written so that they cannot pass for another cell or row."""
    return WITHHELD if text in withheld else json.dumps(one_line(redact(text).text, limit), ensure_ascii=False)
