"""Writes out what a proposal may rest on, each part in a block of its own."""

import json
from collections.abc import Iterator, Sequence, Set

from countersign.company.docs.passages import Passage
from countersign.company.scoped_query import Attempt
from countersign.domain.facts import Facts
from countersign.domain.ledger import Entry, Incident
from countersign.engines.interface import WITHHELD, Brief
from countersign.engines.llm.shortlist import Shortlist
from countersign.engines.llm.text import clipped, fenced, one_line
from countersign.guard.secrets import redact

_MAX_CELL_LENGTH = 120
_MAX_PASSAGE_LENGTH, _MAX_LENGTH_OF_ALL_PASSAGES = 2000, 5000
_MAX_QUERY_LENGTH, _MAX_LENGTH_OF_ALL_ROWS = 300, 900


def evidence(brief: Brief, shortlist: Shortlist) -> Iterator[str]:
    yield from _passages(brief.passages)
    if brief.facts is None:
        yield "No customer is identified, so no account can be seen."
        return
    yield _account(brief.facts, brief.withheld)
    yield _ledger(shortlist.entries, len(brief.facts.account.entries), brief.withheld)
    if shortlist.incidents:
        yield fenced("incidents", "\n".join(map(_incident, shortlist.incidents)))
    if brief.query and brief.query.rows:
        yield _rows(brief.query)


def _passages(passages: Sequence[Passage]) -> Iterator[str]:
    room = _MAX_LENGTH_OF_ALL_PASSAGES
    for passage in passages:
        title = " / ".join(filter(None, (passage.title, passage.heading)))
        tag = "public_doc" if passage.public else "internal_doc_never_quote"
        block = fenced(tag, clipped(f"{title}\n{passage.text}", _MAX_PASSAGE_LENGTH))
        if len(block) <= room:
            room -= len(block)
            yield block


def _account(facts: Facts, withheld: Set[str]) -> str:
    customer, policy = facts.account.customer, facts.policy
    lines = [
        f"Name {_quoted(customer.name, withheld)}, company {_quoted(customer.company, withheld)}",
        f"Plan {customer.standing.plan} at {facts.price_in_words} a month, status {customer.standing.status}",
        f"List prices a month: {', '.join(f'{plan} {policy.price(plan)}' for plan in policy.plans)}",
        f"Now: {facts.now:%A %Y-%m-%d %H:%M %Z}",
    ]
    return fenced("account", "\n".join(lines))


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


def _quoted(text: str, withheld: Set[str] = frozenset()) -> str:
    """Words that a customer may have chosen, written so that they cannot pass for another cell or row."""
    return (
        WITHHELD if text in withheld else json.dumps(one_line(redact(text).text, _MAX_CELL_LENGTH), ensure_ascii=False)
    )
