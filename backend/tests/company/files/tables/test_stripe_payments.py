from datetime import UTC, datetime

import pytest

from countersign.company.files.tables.records import BillingRecord
from tests.company_folders import POLICY, only_problem, read_folder, records_of

PAYMENT = {
    "id": "ch_1",
    "Created date (UTC)": "2026-07-10 18:37:41",
    "Amount": '"1,234.50"',
    "Amount Refunded": "0.00",
    "Currency": "eur",
    "Captured": "true",
    "Converted Amount": "1400.00",
    "Description": "Subscription update",
    "Refunded date (UTC)": "",
    "Status": "Paid",
    "Customer ID": "1",
    "Dispute Status": "",
    "PaymentIntent ID": "pi_1",
}


def export(*changes):
    return "\n".join(",".join(cells) for cells in (PAYMENT, *((PAYMENT | change).values() for change in changes)))


def test_a_refunded_amount_becomes_a_refund_of_that_charge_and_times_stay_in_utc(tmp_path):
    billing = export({"Amount Refunded": "34.50", "Refunded date (UTC)": "2026-07-12 08:00:00"})
    paid, refunded = datetime(2026, 7, 10, 18, 37, 41, tzinfo=UTC), datetime(2026, 7, 12, 8, tzinfo=UTC)
    assert records_of(BillingRecord, tmp_path, POLICY + "[csv]\ntime_zone = 'Asia/Tokyo'", billing=billing) == [
        BillingRecord("ch_1", "1", "charge", "completed", 123450, "EUR", "Subscription update", paid, None, False),
        BillingRecord(
            "ch_1-refund", "1", "refund", "completed", 3450, "EUR", "Refund of ch_1", refunded, "ch_1", False
        ),
    ]


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({"Status": "Failed", "Captured": "false"}, "failed"),
        ({"Captured": "FALSE"}, "pending"),
        ({"Status": "Refunded", "Amount Refunded": "1234.50", "Captured": "false"}, "failed"),
        ({"Dispute Status": "needs_response"}, "disputed"),
        ({"Dispute Status": "lost"}, "disputed"),
        ({"Dispute Status": "won"}, "completed"),
        ({"id": "", "Status": "requires_payment_method"}, "failed"),
    ],
)
def test_only_money_that_was_taken_and_kept_is_a_completed_charge(tmp_path, change, status):
    (charge,) = records_of(BillingRecord, tmp_path, billing=export(change))
    assert charge.status == status


def test_payments_of_guests_and_deleted_customers_are_left_out_and_counted(tmp_path):
    records, problems = read_folder(tmp_path, billing=export({}, *[{"Customer ID": name} for name in ("", "x", "y")]))
    assert [record.id for record in records if isinstance(record, BillingRecord)] == ["ch_1"]
    assert problems.notes == [
        "billing.csv: a payment that belongs to no customer is left out.",
        "billing.csv: a payment of someone who is not in customers.csv is left out. (2 rows)",
    ]


@pytest.mark.parametrize(
    ("billing", "expected"),
    [
        (export({"Customer ID": "cus_X"}), "none of these customers is in customers.csv"),
        (export({"Status": "Refunded"}), "the status tells of a refund, but there is none here"),
        (export({"Currency": ""}), "the currency is blank"),
        (export({}).replace("Amount Refunded", "Fee"), "there is no column amount_refunded"),
    ],
)
def test_an_export_that_could_hide_money_is_refused(tmp_path, billing, expected):
    assert expected in only_problem(tmp_path, billing=billing)
