import csv
import io
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from countersign.company.files.tables.records import BillingRecord
from tests.company_folders import BILLING, CHARGE, POLICY, only_problem, read_folder, records_of

CLEAN = BILLING + CHARGE
RECORD = BillingRecord("b1", "1", "charge", "completed", 4900, "USD", "Pro", datetime(2026, 3, 4, tzinfo=UTC), None)


@pytest.mark.parametrize(
    "saved",
    [
        pytest.param(CLEAN.replace(",", "\t").encode("utf-16"), id="Excel's Unicode text"),
        pytest.param(CLEAN.replace(",", ";").replace("49.00", "49,00"), id="semicolons and decimal commas"),
        pytest.param("sep=^\n" + CLEAN.replace(",", "^"), id="sep line"),
        pytest.param(f'Billing "report,,\n,,\n\n{BILLING},,,\n{CHARGE}\n', id="title and blank rows"),
        pytest.param(CLEAN + BILLING + "Total,,,,49.00\nMade by Books 4\n```\n", id="header again, total and footer"),
        pytest.param(CLEAN + 'Summe,,,3,"-1.049,00 €",,,12\n', id="a total of several columns"),
        pytest.param(CLEAN.replace(",", " , "), id="padding"),
        pytest.param(CLEAN.replace(",\n", "\n"), id="last empty cell dropped"),
        pytest.param(CLEAN.replace("b1,1", '="b1",1.0'), id="ids as tools write them"),
        pytest.param(
            "Date,Transaction ID,Customer,Type,STATUS,Amount (USD),Memo,Extra\n4 Mar 2026,b1,1,Payment,Paid,$49,Pro,x",
            id="other headings and words",
        ),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, saved):
    assert records_of(BillingRecord, tmp_path, billing=saved) == [RECORD]


@given(
    description=st.text("aé ,;|\t\"'\n", max_size=12).map(str.strip),
    delimiter=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_text_survives_every_delimiter_and_encoding(tmp_path_factory, description, delimiter, quoting, encoding):
    saved = io.StringIO()
    rows = [[description if cell == "Pro" else cell for cell in line.split(",")] for line in CLEAN.splitlines()]
    csv.writer(saved, delimiter=delimiter, quoting=quoting).writerows(rows)
    records = records_of(BillingRecord, tmp_path_factory.mktemp("saved"), billing=saved.getvalue().encode(encoding))
    assert records == [RECORD._replace(description=description)]


@given(st.integers(0, len(CLEAN)), st.integers(0, 9), st.binary(max_size=6))
def test_a_damaged_file_gives_records_or_problems_that_name_it(tmp_path_factory, start, length, inserted):
    damaged = CLEAN[:start].encode() + inserted + CLEAN[start + length :].encode()
    _, problems = read_folder(tmp_path_factory.mktemp("damaged"), billing=damaged)
    assert all(message.startswith("billing.csv") for message in problems.messages)


@pytest.mark.parametrize(
    ("saved", "expected"),
    [
        ("", "line 1: there is no header"),
        (CLEAN.replace("amount", "amout"), "line 1: there is no column amount. Rename 'amout'"),
        (CLEAN.replace("amount", "Amount (cents)"), "line 1: there is no column amount."),
        (CLEAN.replace("refunds_id", "refund_id"), "line 1: 'refund_id' looks like refunds_id"),
        (CLEAN.replace("occurred_at", "Date,Created"), "line 1: 'Date' and 'Created' could each be occurred_at"),
        (CLEAN.replace("Pro", "Pro,a,b"), "line 2: this row has more cells than the header"),
        (CLEAN.replace("Pro", '"Pro') + CHARGE, "line 2: a quote is out of place or never closed"),
        (CLEAN.replace("amount", "Amount (EUR)"), "line 2, column Amount (EUR): 'EUR' does not stand for USD"),
        (
            "Title\n" + CLEAN.replace("Pro", '"a\nb"') + "\n" + CHARGE,
            "line 6, column id: 'b1' is also the id on line 3",
        ),
    ],
)
def test_a_file_that_could_be_misread_is_refused_at_its_line(tmp_path, saved, expected):
    assert only_problem(tmp_path, billing=saved).startswith(f"billing.csv, {expected}")


def test_a_later_row_settles_an_earlier_one(tmp_path):
    rows = 'b1,1,charge,paid,"1,234",,,03/04/2026\nb2,1,charge,paid,9.50,,,25/04/2026\n'
    first, _ = records_of(BillingRecord, tmp_path, billing=BILLING + rows)
    assert (first.amount_minor, first.occurred_at) == (123400, datetime(2026, 4, 3, tzinfo=UTC))


def test_the_policys_settings_settle_what_the_file_does_not(tmp_path):
    policy = POLICY + '[csv]\ndate_order = "mdy"\ndecimal_mark = ","\ntime_zone = "Asia/Tokyo"\nencoding = "cp1250"\n'
    billing = (BILLING + "b1,1,charge,paid,1.234,,Łódź,03/04/2026 09:00\n").encode("cp1250")
    customers = "id,name,email,plan,status\n1,Bo,,pro,active"
    records = records_of(BillingRecord, tmp_path, policy, customers=customers, billing=billing)
    assert records == [RECORD._replace(amount_minor=123400, description="Łódź")]
