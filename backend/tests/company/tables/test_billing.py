import pytest

from countersign.company.tables.records import BillingRecord
from tests.company_folders import BILLING, CHARGE, only_problem, records_of


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (",1,charge,completed,5,USD,,1 day ago,", "id: the id is blank"),
        ("b2,9,charge,completed,5,USD,,1 day ago,", "customer_id: '9' is not in customers.csv"),
        ("b2,1,debit,completed,5,USD,,1 day ago,", "kind: 'debit' is not a kind"),
        ("b2,1,charge,done?,5,USD,,1 day ago,", "status: 'done?' is not a payment status"),
        ("b2,1,charge,refunded,5,USD,,1 day ago,", "status: 'refunded' is not a payment status. Write completed, and"),
        ("b2,1,charge,completed,5.5,JPY,,1 day ago,", "amount: 5.5 is finer than JPY"),
        ("b2,1,charge,completed,5,UDS,,1 day ago,", "currency: 'UDS' is not a currency code"),
        ("b2,1,charge,completed,5,USD,,1 day ago,b1", "refunds_id: a charge refunds nothing"),
        ("b2,1,refund,completed,5,USD,,1 day ago,b9", "refunds_id: 'b9' is not in this file"),
        ("b2,1,refund,completed,5,USD,,1 day ago,b2", "refunds_id: 'b2' is a refund"),
        ("b2,2,refund,completed,5,USD,,1 day ago,b1", "refunds_id: 'b1' is a charge of customer 1"),
        ("b2,1,refund,completed,5,EUR,,1 day ago,b1", "refunds_id: 'b1' is a charge in USD"),
        ("b2,1,refund,completed,-5,USD,,1 day ago,b1", "amount: '-5' is negative"),
    ],
)
def test_a_bad_row_is_reported_with_its_line_and_column(tmp_path, row, expected):
    assert only_problem(tmp_path, billing=BILLING + CHARGE + row).startswith(f"billing.csv, line 3, column {expected}")


def test_a_refund_may_stand_above_its_charge_and_exceed_it(tmp_path):
    billing = BILLING + "r1,1,refund,completed,500,USD,,1 day ago,b1\n" + CHARGE
    refund, _ = records_of(BillingRecord, tmp_path, billing=billing)
    assert (refund.amount_minor, refund.refunds_id) == (50000, "b1")


@pytest.mark.parametrize(("amount", "currency"), [("5", "USD"), ("5 EUR", "EUR")])
def test_a_row_with_no_currency_takes_that_of_its_amount_or_else_the_policys(tmp_path, amount, currency):
    (charge,) = records_of(BillingRecord, tmp_path, billing=f"{BILLING}b1,1,charge,completed,{amount},,,1 day ago,")
    assert charge.currency == currency
