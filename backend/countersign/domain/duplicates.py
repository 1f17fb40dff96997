"""Finds the charges that repeat another: by their invoices where those are known, and otherwise by their looks."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from datetime import timedelta
from itertools import pairwise

from countersign.domain.invoices import Invoice
from countersign.domain.ledger import Account, Entry
from countersign.domain.money import Money
from countersign.domain.series import gaps_in_a_series, pauses_before_a_series

_DUPLICATE_TAG = re.compile(r"[(\[]\s*(?:duplicate|dup)(?: charge| payment)?\s*[)\]]", re.IGNORECASE)
# Where a period is only inferred, two renewals can fall at its two ends. They lie further apart than this share of it.
_SAME_PERIOD_WITHIN = 0.8


def duplicates_in(account: Account, within_days: int) -> dict[str, Entry | None]:
    """The id of each duplicate charge, with the first charge that it repeats, where the ledger shows one."""
    paid = [charge for charge in account.charges if charge.status == "completed"]
    by_looks = _by_looks(paid, timedelta(days=within_days))
    if not account.invoices:
        return by_looks
    invoiced = {charge.id: invoice for charge in paid if (invoice := account.invoice_of(charge))}
    found = {
        charge_id: original
        for charge_id, original in by_looks.items()
        if original is None or charge_id not in invoiced or original.id not in invoiced
    }
    by_invoice = _by_invoice([(charge, invoiced[charge.id]) for charge in paid if charge.id in invoiced], account)
    # One of a pair must stand, even if the billing system has tagged the first.
    originals = {original.id for original in by_invoice.values()}
    return {charge_id: original for charge_id, original in found.items() if charge_id not in originals} | by_invoice


def _by_invoice(paid: Sequence[tuple[Entry, Invoice]], account: Account) -> dict[str, Entry]:
    found: dict[str, Entry] = {}
    paid_so_far: Counter[str] = Counter()
    first_on_invoice: dict[tuple[str, Money], Entry] = {}
    first_in_period: dict[Hashable, tuple[Entry, Invoice]] = {}
    for charge, invoice in paid:
        first = first_on_invoice.setdefault((invoice.id, charge.amount), charge)
        was_paid = paid_so_far[invoice.id]
        paid_so_far[invoice.id] += charge.amount.minor
        if first is not charge and was_paid + charge.amount.minor > invoice.total.minor:
            found[charge.id] = found.get(first.id, first)
        elif not invoice.is_a_proration and invoice.subscription_id and (period := account.period_of(invoice)):
            likeness = (invoice.subscription_id, period, charge.amount, invoice.total, _contents(invoice))
            twin, its_invoice = first_in_period.setdefault(likeness, (charge, invoice))
            apart = abs(invoice.issued_at - its_invoice.issued_at)
            is_certain = invoice.period is not None or apart < (period.end - period.start) * _SAME_PERIOD_WITHIN
            if its_invoice is not invoice and is_certain:
                found[charge.id] = twin
            elif its_invoice is not invoice:
                first_in_period[likeness] = (charge, invoice)
    return found


def _contents(invoice: Invoice) -> tuple[tuple[str, int, str], ...]:
    return tuple(sorted((line.kind, line.amount.minor, _words(line.description)) for line in invoice.lines))


def _words(description: str) -> str:
    return " ".join(_DUPLICATE_TAG.sub(" ", description).casefold().split())


def _by_looks(paid: Sequence[Entry], within: timedelta) -> dict[str, Entry | None]:
    alike: defaultdict[tuple[Money, str], list[Entry]] = defaultdict(list)
    for charge in paid:
        alike[charge.amount, _words(charge.description)].append(charge)
    return dict(pair for charges in alike.values() for pair in _duplicates_among(charges, within).items())


def _duplicates_among(alike: Sequence[Entry], within: timedelta) -> dict[str, Entry | None]:
    gaps = [later.occurred_at - earlier.occurred_at for earlier, later in pairwise(alike)]
    close = {place for place, gap in enumerate(gaps) if gap <= within}
    steady = gaps_in_a_series(gaps) if close else set()
    repeating = close - steady - pauses_before_a_series(gaps, steady)
    found: dict[str, Entry | None] = {}
    for place, charge in enumerate(alike):
        is_tagged = _DUPLICATE_TAG.search(charge.description)
        if place - 1 in repeating:
            twin = alike[place - 1]
            if twin.id in found and found[twin.id] is None:
                # The twin is tagged and repeats nothing, so the two are a pair. One of them must stand.
                if not is_tagged:
                    found[twin.id] = charge
                    continue
                del found[twin.id]
            found[charge.id] = found.get(twin.id) or twin
        elif is_tagged:
            found[charge.id] = None
    return found
