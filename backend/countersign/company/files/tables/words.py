"""The cells of subscriptions, invoices, facts and contacts that hold one of a few words. A source reads them too."""

from typing import Literal

from countersign.company.files.tables.cells import Choice
from countersign.domain.invoices import InvoiceStatus, LineKind
from countersign.domain.policy import ContactRole
from countersign.domain.subscriptions import Interval, SubscriptionStatus

SUBSCRIPTION_STATUS: Choice[SubscriptionStatus] = Choice(
    "a subscription's status",
    {
        "trialing": "trial, trialling, in trial, on trial, free trial",
        "active": "live",
        "past_due": "overdue, unpaid, in dunning",
        "paused": "suspended, on hold, incomplete",
        "cancelled": "canceled, ended, expired, deleted, closed, churned, incomplete expired",
    },
)
INTERVAL: Choice[Interval] = Choice(
    "an interval",
    {
        "month": "monthly, months, mo, mth, 1 month, per month, every month, every 1 month, P1M",
        "year": "yearly, years, yr, annual, annually, 1 year, 12 months, per year, per annum, every year, "
        "every 1 year, every 12 months, P1Y",
    },
)
INVOICE_STATUS: Choice[InvoiceStatus] = Choice(
    "an invoice's status",
    {
        "paid": "completed, settled",
        "open": "unpaid, not paid, due, payment due, past due, overdue, outstanding, pending, posted, billed, sent",
        "void": "voided, cancelled, canceled",
        "uncollectible": "uncollectable, written off, bad debt",
    },
)
LINE_KIND: Choice[LineKind] = Choice(
    "a kind of line",
    {
        "plan": "subscription, seat, seats, plan item price",
        "addon": "addons, extra, addon item price",
        "usage": "metered, overage",
        "proration": "prorated, prorate, pro rata",
        "discount": "coupon, promotion",
        "tax": "taxes, vat, gst, sales tax",
        "other": "misc, one time, one off, adhoc, fee, setup, setup fee, plan setup, charge item price, invoice item",
    },
)
ROLE: Choice[ContactRole] = Choice(
    "a role",
    {
        "owner": "account owner, account holder",
        "billing": "billing contact, billing admin, billing manager",
        "member": "team member, user, staff, viewer, guest",
    },
)
AUDIENCE: Choice[Literal["public", "internal"]] = Choice("an audience", {"public": "", "internal": "private, staff"})
YES_OR_NO = Choice("true or false", {"true": "yes, 1, wahr, vrai", "false": "no, 0, falsch, faux"})
