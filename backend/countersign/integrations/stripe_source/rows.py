"""Turns one customer's records into the rows that any source gives."""

from countersign.domain.policy import Policy
from countersign.integrations.source_rows import DOUBTS, UNREADABLE, Row
from countersign.integrations.stripe_source.billing_rows import billing_rows
from countersign.integrations.stripe_source.doubts import doubts_in
from countersign.integrations.stripe_source.invoice_rows import InvoiceRows
from countersign.integrations.stripe_source.records import Plans, Records, TooFine
from countersign.integrations.stripe_source.subscription_rows import customer_row, subscription_rows


def rows_of(records: Records, plans: Plans, policy: Policy) -> dict[str, list[Row]]:
    """By table."""
    subscriptions = subscription_rows(records, plans)
    account = {"customers": [customer_row(records, plans)], "subscriptions": subscriptions}
    invoices = InvoiceRows(records, plans, subscriptions)
    try:
        return account | {
            "billing": billing_rows(records),
            "invoices": invoices.invoices(),
            "invoice_lines": invoices.lines(),
            DOUBTS: [doubt._asdict() for doubt in doubts_in(records, policy.refunds.duplicate_within_days)],
        }
    except TooFine as error:
        return account | {"billing": [{UNREADABLE: str(error)}]}
