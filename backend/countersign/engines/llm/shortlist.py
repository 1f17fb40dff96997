"""Picks the options and records that fit in a prompt, from an account that may have thousands."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from countersign.domain.actions import MoneyAction, Option
from countersign.domain.facts import Facts
from countersign.domain.invoices import Invoice
from countersign.domain.ledger import Entry, Incident
from countersign.domain.requests import GENERAL
from countersign.engines.interface import Brief, T
from countersign.engines.llm.text import numbers_in

_MAX_OPEN_OPTIONS, _MAX_REFUSED_OPTIONS = 12, 6
_MAX_ENTRIES = 15
_MAX_RELATED_ENTRIES = 40
_MAX_INCIDENTS = 4
_MAX_INVOICES = 4
_MAX_ENTRIES_BESIDE_A_QUESTION = 4


@dataclass(frozen=True)
class Shortlist:
    open: tuple[Option, ...] = ()
    refused: tuple[Option, ...] = ()
    entries: tuple[Entry, ...] = ()  # Newest first, as all of these are.
    incidents: tuple[Incident, ...] = ()
    invoices: tuple[Invoice, ...] = ()

    @classmethod
    def of(cls, brief: Brief) -> Self:
        if (facts := brief.facts) is None:
            return cls()
        clues = _Clues(brief.ticket)
        incidents = sorted(facts.incidents or (), key=lambda incident: incident.started_at, reverse=True)
        incidents_by_id = {incident.id: incident for incident in incidents}

        def fit(option: Option) -> int:
            if charge := _charge_of(option, facts):
                return clues.fit_of_entry(charge)
            incident = incidents_by_id.get(option.action.subject)
            return clues.fit_of_incident(incident) if incident else 0

        open_ones = _best(brief.options.open, fit, _MAX_OPEN_OPTIONS)
        refused = _best([option for option in brief.options.assessed if option.obstacle], fit, _MAX_REFUSED_OPTIONS)
        shown = (*open_ones, *refused)

        entries = facts.account.entries[::-1]
        related = [*_entries_behind(shown, facts), *brief.options.refunds_on_file[:_MAX_REFUSED_OPTIONS]]
        is_general = brief.request.kind in GENERAL
        most = _MAX_ENTRIES_BESIDE_A_QUESTION if is_general else _MAX_ENTRIES
        kept = {*related[:_MAX_RELATED_ENTRIES], *_best(entries, clues.fit_of_entry, most)}
        outages = {option.action.subject for option in shown}
        if brief.request.kind == "fault":
            outages |= {incident.id for incident in _best(incidents, clues.fit_of_incident, _MAX_INCIDENTS)}
        return cls(
            open_ones,
            refused,
            tuple(entry for entry in entries if entry in kept),
            tuple(incident for incident in incidents if incident.id in outages),
            () if is_general else _invoices(facts, open_ones, clues),
        )


def _best(newest_first: Sequence[T], fit: Callable[[T], int], limit: int) -> tuple[T, ...]:
    """The newest few, which most tickets are about, and then those that the ticket points to. In the same order."""
    always = limit // 3
    others = sorted(range(always, len(newest_first)), key=lambda place: -fit(newest_first[place]))
    return (*newest_first[:always], *(newest_first[place] for place in sorted(others[: limit - always])))


def _charge_of(option: Option, facts: Facts) -> Entry | None:
    return facts.account.entry(option.action.entry_id, "charge") if isinstance(option.action, MoneyAction) else None


def _invoices(facts: Facts, offered: Iterable[Option], clues: "_Clues") -> tuple[Invoice, ...]:
    paid_by_an_option = {charge.invoice_id for option in offered if (charge := _charge_of(option, facts))}

    def fit(invoice: Invoice) -> int:
        return 6 * (invoice.id in paid_by_an_option or invoice.is_unpaid) + clues.fit_of_invoice(invoice)

    return _best(facts.account.invoices[::-1], fit, _MAX_INVOICES)


def _entries_behind(options: Iterable[Option], facts: Facts) -> Iterator[Entry]:
    for option in options:
        if charge := _charge_of(option, facts):
            yield from filter(None, (charge, facts.original_of(charge), *facts.account.refunds_of(charge)[-2:]))


class _Clues:
    """How strongly a ticket points to a record: by its id, then its date, its amount and its words."""

    def __init__(self, ticket: str) -> None:
        self._words = _words(ticket)
        self._numbers = numbers_in(ticket)

    def fit_of_entry(self, entry: Entry) -> int:
        by_amount = 3 * (entry.amount.major in self._numbers)
        return by_amount + self._fit(entry.id, entry.occurred_at, entry.description)

    def fit_of_invoice(self, invoice: Invoice) -> int:
        return 3 * (invoice.total.major in self._numbers) + self._fit(invoice.name, invoice.issued_at, "")

    def fit_of_incident(self, incident: Incident) -> int:
        return self._fit(incident.id, incident.started_at, incident.title)

    def _fit(self, record_id: str, when: datetime, description: str) -> int:
        in_month = not self._words.isdisjoint(f"{when:%B %b}".casefold().split())
        on_day = f"{when:%Y-%m-%d}" in self._words or (in_month and when.day in self._numbers)
        shared = sum(len(word) > 3 for word in _words(description) & self._words)
        return 12 * (record_id.casefold() in self._words) + 4 * on_day + in_month + min(shared, 3)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+(?:-\w+)*", text.casefold()))
