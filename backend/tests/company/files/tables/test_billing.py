import pytest

from countersign.company.files.tables.records import BillingRecord
from tests.company_folders import BILLING, CHARGE, only_problem, read_folder, records_of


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
        ("b2,1,charge,completed,-5,USD,,1 day ago,", "amount: '-5' is negative"),
        ("b2,1,refund,completed,--5,USD,,1 day ago,b1", "amount: '--5' is not an amount"),
        ("b2,1,refund,completed,(5,USD,,1 day ago,b1", "amount: '(5' is not an amount"),
        ("b2,1,refund,completed,-€5,USD,,1 day ago,b1", "amount: '€' does not stand for USD"),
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


NEGATIVES = [
    *("-12.50", "−12.50", "–12.50", "—12.50", "－12.50", "- 12.50", "'-12.50", "12.50-", "12,50 -", "▲12.50"),
    *("-$12.50", "$-12.50", "USD -12.50", "-12.50 USD", "12.50- USD", "12.50 CR", "12.50Cr"),
    *("(12.50)", "($12.50)", "$ (12.50)", "(12.50 USD)", "(12.50) USD", "( 12.50 )", "<12.50>"),
]


@pytest.mark.parametrize("amount", NEGATIVES)
def test_a_refund_or_a_credit_may_be_negative_and_a_charge_may_not(tmp_path, amount):
    row = f'b2,1,{{}},completed,"{amount}",USD,,1 day ago,\n'
    for kind in ("refund", "credit"):
        (entry,) = records_of(BillingRecord, tmp_path, billing=BILLING + row.format(kind))
        assert (entry.kind, entry.amount_minor) == (kind, 1250)
    assert "is negative" in only_problem(tmp_path, billing=BILLING + row.format("charge"))


@pytest.mark.parametrize("amount", ["(5 EUR)", "EUR -5", "-EUR 5"])
def test_a_negative_amount_may_name_its_currency(tmp_path, amount):
    (credit,) = records_of(BillingRecord, tmp_path, billing=f"{BILLING}b1,1,credit,completed,{amount},,,1 day ago,")
    assert (credit.amount_minor, credit.currency) == (500, "EUR")


@pytest.mark.parametrize(("other", "is_noted"), [("-7", False), ("7", True)])
def test_refunds_of_both_signs_are_noted(tmp_path, other, is_noted):
    rows = f"r1,1,refund,completed,-5,USD,,1 day ago,\nr2,1,refund,completed,{other},USD,,1 day ago,\n"
    _, problems = read_folder(tmp_path, billing=BILLING + CHARGE + rows)
    assert any("some refunds are negative" in note for note in problems.notes) is is_noted
