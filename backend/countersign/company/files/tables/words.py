"""The words for subscriptions, invoices, facts and roles, with the other spellings that files and sources use."""

from typing import Literal

from countersign.company.files.tables.cells import Choice
from countersign.domain.invoices import InvoiceStatus, LineKind
from countersign.domain.subscriptions import Interval, SubscriptionStatus

SUBSCRIPTION_STATUS: Choice[SubscriptionStatus] = Choice(
    "a subscription's status",
    {
        "trialing": "trial, trialling, in trial",
        "active": "live",
        "past_due": "overdue",
        "paused": "suspended",
        "cancelled": "canceled, ended, expired",
    },
)
INTERVAL: Choice[Interval] = Choice("an interval", {"month": "monthly", "year": "yearly, annual, annually"})
INVOICE_STATUS: Choice[InvoiceStatus] = Choice(
    "an invoice's status",
    {"paid": "settled", "open": "unpaid, due, past due, overdue", "void": "voided", "uncollectible": "written off"},
)
LINE_KIND: Choice[LineKind] = Choice(
    "a kind of line",
    {
        "plan": "subscription",
        "addon": "extra",
        "usage": "metered, overage",
        "proration": "prorated",
        "discount": "coupon",
        "tax": "vat, gst, sales tax",
        "other": "misc",
    },
)
AUDIENCE: Choice[Literal["public", "internal"]] = Choice("an audience", {"public": "customer", "internal": "private"})
ROLE: Choice[Literal["owner", "billing", "member"]] = Choice(
    "a role", {"owner": "account owner", "billing": "billing contact", "member": "user"}
)
