"""What a customer's records leave open, most often because the key may not read something."""

from collections.abc import Iterator
from itertools import pairwise

from countersign.integrations.source_rows import Doubt, Stops
from countersign.integrations.stripe_source.billing_rows import hold_is_released, is_described_generically
from countersign.integrations.stripe_source.invoice_rows import adds_up
from countersign.integrations.stripe_source.records import Records, is_a_hold

_DAY = 86_400
_FOR_NOTES = "Invoices and Credit notes"


def doubts_in(records: Records, duplicate_within_days: int) -> Iterator[Doubt]:
    paid = [charge for charge in records.charges if charge["status"] == "succeeded" and charge["captured"]]
    if records.invoices is None and (invoiced := list(filter(is_described_generically, paid))):
        invoiced.sort(key=lambda charge: (charge["currency"], charge["amount"], charge["created"]))
        alike = [
            charge["id"]
            for first, second in pairwise(invoiced)
            if (first["currency"], first["amount"]) == (second["currency"], second["amount"])
            and second["created"] - first["created"] <= duplicate_within_days * _DAY
            for charge in (first, second)
        ]
        if alike:
            yield _unread(f"Only their invoices show whether {_some(alike)} are duplicates", "Invoices", "refunds")
        yield _unread("A credit note may have returned this money outside Stripe", _FOR_NOTES, "nothing")
    overpaid = [each["id"] for each in records.balance_transactions if each["type"] == "invoice_overpaid"]
    if records.invoices is None and overpaid:
        yield _unread(f"An overpayment went to the balance ({_some(overpaid)})", "Invoices", "refunds")
    if records.credit_notes is None:
        noted = [each["id"] for each in records.invoices or () if each["post_payment_credit_notes_amount"]]
        noted = noted or [each["id"] for each in records.balance_transactions if each["type"] == "credit_note"]
        if noted:
            yield _unread(f"A credit note has returned money ({_some(noted)})", _FOR_NOTES, "refunds")
    # These two charges are never refunded as they stand, so only what is said of them could be wrong.
    if disputed := [each["id"] for each in paid if each["disputed"] and each["id"] not in records.disputes]:
        yield _unread(f"The dispute of {_some(disputed)} may be over", "Disputes", "answers")
    holds = filter(is_a_hold, records.charges)
    if held := [each["id"] for each in holds if hold_is_released(records, each) is None]:
        yield _unread(f"The hold {_some(held)} may have been released", "PaymentIntents", "answers")
    if lowered := [each["id"] for each in records.invoices or () if each["pre_payment_credit_notes_amount"]]:
        why = f"A credit note lowered {_some(lowered)} before it was paid. Check in Stripe which lines it covered."
        yield Doubt(why, "nothing")
    if odd := [each["id"] for each in records.invoices or () if not adds_up(each)]:
        yield Doubt(f"The lines of {_some(odd)} do not add up to the total. Look in Stripe.", "refunds")


def _unread(what: str, permission: str, stops: Stops) -> Doubt:
    return Doubt(f"{what}. Look in Stripe, or let the Stripe key read {permission}.", stops)


def _some(ids: list[str]) -> str:
    return ", ".join(list(dict.fromkeys(ids))[-4:])
