"""An account as it stood at a past moment, and what its records cannot say of then."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import Literal

from countersign.domain.facts import Facts
from countersign.domain.invoices import Invoice
from countersign.domain.ledger import Account, Incident, Standing
from countersign.domain.requests import CHANGES, Request, RequestKind
from countersign.domain.subscriptions import Period, Subscription

Unknown = Literal["standing", "period", "pending_change", "dispute", "invoice", "facts"]

_ABOUT_THE_STANDING: tuple[RequestKind, ...] = (
    *CHANGES,
    *("trial_extension", "suspend", "reactivate", "cancel", "keep_subscription", "account_query", "outage_credit"),
)
_ABOUT_PAYMENTS: tuple[RequestKind, ...] = ("duplicate", "refund", "refund_status", "charge_query")


def rewound(facts: Facts, moment: datetime) -> Facts:
    """Without what is dated later. What has no date stays as it is today."""
    account = facts.account
    paid_later = {each.invoice_id for each in account.charges if each.occurred_at > moment and each.status != "failed"}
    paid_later -= {
        each.invoice_id for each in account.charges if each.occurred_at <= moment and each.status != "failed"
    }
    then = replace(
        account,
        customer=replace(account.customer, standing=_standing_at(account, moment)),
        entries=tuple(each for each in account.entries if each.occurred_at <= moment),
        invoices=tuple(
            replace(each, status="open") if each.id in paid_later else each
            for each in account.invoices
            if each.issued_at <= moment
        ),
    )
    incidents = facts.incidents and tuple(
        _outage_at(each, moment) for each in facts.incidents if each.started_at <= moment
    )
    return replace(facts, account=then, incidents=incidents, now=moment, asked_at=moment)


def _outage_at(incident: Incident, moment: datetime) -> Incident:
    return replace(incident, ended_at=None) if incident.ended_at and incident.ended_at > moment else incident


def _standing_at(account: Account, moment: datetime) -> Standing:
    today = account.customer.standing
    begun = [each for each in today.subscriptions if not _began_later(each, account.invoices, moment)]
    plans = {None, *(each.id for each in begun)}
    subscriptions = tuple(_subscription_at(each, moment) for each in begun if each.parent_id in plans)
    running = [each.item.plan for each in subscriptions if not each.has_ended and each.parent_id is None]
    has_left_since = today.status == "cancelled" and running and not today.running
    return replace(
        today,
        plan=running[0] if running and today.plan not in running else today.plan,
        status="active" if has_left_since else today.status,
        subscriptions=subscriptions,
    )


def _began_later(subscription: Subscription, invoices: tuple[Invoice, ...], moment: datetime) -> bool:
    """An export may leave old invoices out, so a late first one counts only beside earlier ones for others."""
    if subscription.period.start <= moment:
        return False
    if subscription.status == "trialing":
        return True
    earlier = {each.subscription_id for each in invoices if each.issued_at <= moment}
    is_invoiced = any(each.subscription_id == subscription.id for each in invoices)
    return is_invoiced and bool(earlier - {None}) and subscription.id not in earlier


def _subscription_at(today: Subscription, moment: datetime) -> Subscription:
    then = today
    if today.has_ended and (today.cancel_at or today.period.start) > moment:
        then = replace(then, status="active", cancel_at=None)
    if then.has_ended or today.period.start <= moment:
        return then
    # What waits for the end of a later period was not asked for yet, and a later invoice was not overdue.
    status = "active" if then.status == "past_due" else then.status
    then = replace(then, status=status, period=today.period_around(moment), cancel_at=None, scheduled=None)
    if then.trial_end and then.trial_end > moment:
        return replace(then, status="trialing", period=Period(then.period.start, then.trial_end))
    return then


def unknown_at(today: Facts, moment: datetime, request: Request) -> Iterator[Unknown]:
    """What this request may turn on, and the records show only as it is today."""
    account, subscriptions = today.account, today.standing.subscriptions
    if request.kind in _ABOUT_THE_STANDING:
        yield "standing"
    if request.kind in (*_ABOUT_THE_STANDING, *_ABOUT_PAYMENTS):
        if any(each.period.start > moment for each in subscriptions):
            yield "period"
        if any(each.scheduled or (each.cancel_at and each.cancel_at > moment) for each in subscriptions):
            yield "pending_change"
    if request.kind in _ABOUT_PAYMENTS:
        if any(each.status == "disputed" and each.occurred_at <= moment for each in account.charges):
            yield "dispute"
        if any(each.status != "paid" and each.issued_at <= moment for each in account.invoices):
            yield "invoice"
    if request.question == "fact":
        yield "facts"
