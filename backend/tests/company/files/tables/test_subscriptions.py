from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest

from countersign.company.files.tables.records import SubscriptionRecord
from tests.company_folders import NOW, POLICY, only_problem, read_folder, records_of

WITH_AN_ADDON = POLICY + '[plans.backup]\nprice = "5"\naddon = true\n'
PLAN = {
    **{"id": "s1", "customer_id": "1", "plan": "pro", "status": "active", "interval": "month"},
    **{"period_start": "2 days ago", "period_end": "in 28 days"},
    **dict.fromkeys(("quantity", "unit_amount", "currency", "discount_percent", "trial_end", "cancel_at"), ""),
    "parent_id": "",
}
ADDON = PLAN | {"id": "s2", "plan": "backup", "parent_id": "s1"}
MARCH, APRIL = datetime(2026, 3, 4, tzinfo=UTC), datetime(2026, 4, 4, tzinfo=UTC)


def table(*rows):
    return "".join(";".join(cells) + "\n" for cells in (rows[0], *(row.values() for row in rows)))


def read(folder, text, **tables):
    return records_of(SubscriptionRecord, folder, WITH_AN_ADDON, subscriptions=text, **tables)


def test_blank_cells_take_their_defaults(tmp_path):
    period = NOW - timedelta(days=2), NOW + timedelta(days=28)
    assert read(tmp_path, table(PLAN)) == [
        SubscriptionRecord("s1", "1", "Pro", "active", "month", *period, 1, None, "USD", Decimal(0), None, None, None)
    ]


def test_an_addon_may_stand_above_its_plan(tmp_path):
    assert [each.parent_id for each in read(tmp_path, table(ADDON, PLAN))] == ["s1", None]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"id": "s1"}, "id: 's1' is also the id on line 2"),
        ({"customer_id": "9"}, "customer_id: '9' is not in customers.csv"),
        ({"plan": "gold"}, "plan: 'gold' is not a plan"),
        ({"plan": ""}, "plan: there is no plan"),
        ({"status": "future"}, "status: 'future' is not a subscription's status"),
        ({"interval": "quarterly"}, "interval: 'quarterly' is not an interval"),
        ({"interval": ""}, "interval: '' is not an interval"),
        ({"period_end": "3 days ago"}, "period_end: the period ends before it starts"),
        ({"period_end": ""}, "period_end: '' is not a time"),
        ({"quantity": "2.5"}, "quantity: '2.5' is not a quantity"),
        ({"quantity": "-1"}, "quantity: '-1' is not a quantity"),
        ({"unit_amount": "-5"}, "unit_amount: '-5' is negative"),
        ({"unit_amount": "500"}, "unit_amount: this looks like the list price in minor units. Write 5.00"),
        ({"discount_percent": "120"}, "discount_percent: '120' is not a percentage"),
        ({"discount_percent": "0.2"}, "discount_percent: '0.2' may be 20% or 0.2%"),
        ({"status": "trialing", "trial_end": "in 3 days"}, "trial_end: on a trial, this is also the period's end"),
        ({"parent_id": ""}, "parent_id: backup is an add-on, and has no plan"),
        ({"parent_id": "s9"}, "parent_id: 's9' is not in this file"),
        ({"parent_id": "s2"}, "parent_id: 's2' is an add-on itself"),
        ({"customer_id": "2"}, "parent_id: 's1' is a subscription of customer 1"),
        ({"currency": "EUR"}, "parent_id: 's1' is a subscription in USD"),
    ],
)
def test_a_row_that_is_wrong_or_disagrees_is_named(tmp_path, cells, expected):
    problem = only_problem(tmp_path, WITH_AN_ADDON, subscriptions=table(PLAN, ADDON | cells))
    assert problem.startswith(f"subscriptions.csv, line 3, column {expected}")


def test_an_addon_cannot_outlive_its_plan(tmp_path):
    ended = {"status": "canceled"}
    assert "is cancelled, and this" in only_problem(tmp_path, WITH_AN_ADDON, subscriptions=table(PLAN | ended, ADDON))
    assert len(read(tmp_path, table(PLAN | ended, ADDON | ended))) == 2


def test_a_cancelled_one_may_be_to_a_plan_that_is_no_longer_sold(tmp_path):
    (ended,) = read(tmp_path, table(PLAN | {"plan": "gold", "status": "cancelled"}))
    assert ended.plan == "gold"


def test_a_trial_ends_with_its_period(tmp_path):
    (trial,) = read(tmp_path, table(PLAN | {"status": "trialing"}))
    assert trial.trial_end == trial.period_end == NOW + timedelta(days=28)


def test_a_blank_currency_is_the_customers(tmp_path):
    customers = "id,name,email,plan,status,monthly_amount,currency\n1,Al,,pro,active,44,EUR\n"
    (found,) = read(tmp_path, table(PLAN | {"unit_amount": "44"}), customers=customers)
    assert (found.unit_minor, found.currency) == (4400, "EUR")


def test_a_price_that_is_neither_given_nor_listed_is_noted(tmp_path):
    _, problems = read_folder(tmp_path, subscriptions=table(PLAN | {"interval": "year"}))
    assert any("no list price" in note for note in problems.notes)


def test_a_spreadsheet_in_german(tmp_path):
    cells = {"interval": "Monthly", "period_start": "04.03.26", "period_end": "04.04.26", "cancel_at": "25.03.29"}
    cells |= {"quantity": "1.200", "unit_amount": "12,50 €", "currency": "EUR", "discount_percent": "12,5 %"}
    (found,) = read(tmp_path, table(PLAN | cells))
    assert (found.period_start, found.period_end, found.cancel_at.year) == (MARCH, APRIL, 2029)
    assert (found.quantity, found.unit_minor, found.discount_percent) == (1200, 1250, Decimal("12.5"))


STRIPE = (
    "id,Customer ID,Customer Email,Plan,Quantity,Currency,Interval,Amount,Status,Created (UTC),Start (UTC),"
    "Current Period Start (UTC),Current Period End (UTC),Trial End (UTC),Canceled At (UTC),Cancel At Period End\n"
    "s1,1,zoe@a.example,pro,1,usd,year,40.00,active,2025-01-01 10:00,2025-01-01 10:00,"
    "2026-03-04 00:00,2026-04-04 00:00,,2026-03-10 09:00,true\n"
)
CHARGEBEE = (
    "subscriptions.id,customers.id,subscriptions.plan_id,subscriptions.plan_quantity,subscriptions.plan_unit_price,"
    "subscriptions.plan_amount,subscriptions.status,subscriptions.billing_period,subscriptions.billing_period_unit,"
    "subscriptions.current_term_start,subscriptions.current_term_end,subscriptions.next_billing_at\n"
    "s1,1,pro,1,40.00,40.00,Non Renewing,12,month,04-Mar-2026 00:00,04-Apr-2026 00:00,\n"
)
PADDLE = (
    "subscription_id,customer_id,product_name,status,billing_cycle_interval,billing_cycle_frequency,Seats,unit_price,"
    "currency_code,current_billing_period_starts_at,current_billing_period_ends_at,next_billed_at,cancels_at\n"
    "s1,1,Team Plan,active,annual,1,1,40,USD,2026-03-04T00:00:00.000Z,2026-04-04T00:00:00.000Z,,2026-04-04\n"
)


@pytest.mark.parametrize("export", [STRIPE, CHARGEBEE, PADDLE], ids=["stripe", "chargebee", "paddle"])
def test_a_billing_systems_export_of_one_that_is_due_to_end(tmp_path, export):
    assert read(tmp_path, export) == [
        SubscriptionRecord("s1", "1", "Pro", "active", "year", MARCH, APRIL, 1, 4000, "USD", 0, None, APRIL, None)
    ]


@pytest.mark.parametrize(
    ("export", "expected"),
    [
        (STRIPE.replace("pro,1", "pro,3"), "column Amount: this may be for one unit or for all"),
        (CHARGEBEE.replace(",12,", ",3,"), "a period of 3 months is neither a month nor a year"),
        (PADDLE.replace("Seats", "Quantiy"), "'Quantiy' looks like quantity"),
    ],
)
def test_an_export_that_could_be_misread_is_refused(tmp_path, export, expected):
    assert expected in only_problem(tmp_path, subscriptions=export)


def test_exports_give_no_period_to_a_trial_or_to_what_has_ended(tmp_path):
    export = (
        "id,customer,plan,status,interval,Current Term Start,Current Term End,Trial Start,Trial End,Cancelled At\n"
        "s1,1,pro,in_trial,month,,,2026-03-04,2026-04-04,\ns2,2,pro,canceled,month,,,,,2026-03-04\n"
    )
    trial, ended = read(tmp_path, export)
    assert (trial.status, trial.period_start, trial.period_end) == ("trialing", MARCH, APRIL)
    assert (ended.status, ended.period_end, ended.cancel_at) == ("cancelled", MARCH, MARCH)
