import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from countersign.company.files.tables.records import BillingRecord, InvoiceRecord, LineRecord
from countersign.domain.money import Money
from tests.company_folders import BILLING, CHARGE, INVOICES, LINES, SUBSCRIPTIONS, only_problem, read_folder, records_of

PAID = f"{BILLING.strip()},invoice_id\n{CHARGE.strip()},i1\n"
TABLES = {"subscriptions": SUBSCRIPTIONS, "invoices": INVOICES, "invoice_lines": LINES, "billing": PAID}


@pytest.mark.parametrize(
    ("name", "row", "expected"),
    [
        ("invoices", "i1,1,paid,1 day ago,5,,", "3, column id: 'i1' is also the id on line 2"),
        ("invoices", "i2,9,paid,1 day ago,5,,", "3, column customer_id: '9' is not in customers.csv"),
        ("invoices", "i2,1,late,1 day ago,5,,", "3, column status: 'late' is not an invoice's status"),
        ("invoices", "i2,1,paid,1 day ago,5,s9,", "3, column subscription_id: 's9' is not in subscriptions.csv"),
        ("invoices", "i2,2,paid,1 day ago,5,s1,", "3, column subscription_id: 's1' belongs to customer 1"),
        ("invoices", "i2,1,paid,1 day ago,5,s1,EUR", "3, column subscription_id: 's1' is in USD, and this row in EUR"),
        ("invoice_lines", "l3,i9,tax,VAT,1,", "4, column invoice_id: 'i9' is not in invoices.csv"),
        ("invoice_lines", "l2,i1,tax,VAT,9,", "4, column id: 'l2' is also the id on line 3"),
        ("invoice_lines", "l3,i1,gift,,0,", "4, column kind: 'gift' is not a kind of line"),
        ("invoice_lines", "l3,i1,other,,five,", "4, column amount: 'five' is not an amount"),
        ("invoice_lines", "l3,i1,other,,5 EUR,", "4, column invoice_id: 'i1' is in USD, and this row in EUR"),
        (
            "invoice_lines",
            "l3,i1,discount,,0.01,",
            "2, column amount: the lines of 'i1' add up to 49.01 USD, but its total on line 2 of invoices.csv is 49.00",
        ),
        ("billing", "b2,1,charge,paid,5,USD,,1 day ago,,i9", "3, column invoice_id: 'i9' is not in invoices.csv"),
        ("billing", "b2,2,charge,paid,5,USD,,1 day ago,,i1", "3, column invoice_id: 'i1' belongs to customer 1"),
        ("billing", "b2,1,charge,paid,5,EUR,,1 day ago,,i1", "3, column invoice_id: 'i1' is in USD, and this row in"),
    ],
)
def test_a_row_that_is_wrong_or_disagrees_is_named(tmp_path, name, row, expected):
    assert only_problem(tmp_path, **TABLES | {name: TABLES[name] + row}).startswith(f"{name}.csv, line {expected}")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("1 day ago,2 days ago,", "period_end: the period ends before it starts"),
        ("1 day ago,,", "period_end: the period has only one of its two times"),
        (",,javascript:alert(1)", "url: 'javascript:alert(1)' is not a link"),
    ],
)
def test_a_bad_period_or_link_is_named(tmp_path, cells, expected):
    invoices = f"id,customer_id,status,issued_at,total,period_start,period_end,url\ni1,1,open,1 day ago,5,{cells}\n"
    assert only_problem(tmp_path, invoices=invoices).startswith(f"invoices.csv, line 2, column {expected}")


def test_lines_need_their_invoices(tmp_path):
    assert "there is no invoices.csv" in only_problem(tmp_path, invoice_lines=LINES)


@pytest.mark.parametrize("amount", ["-12.50", "−12,50", "12.50-", "(12.50)", "-$12.50", "$ (12.50)", "12.50 CR"])
def test_a_negative_amount_keeps_its_sign(tmp_path, amount):
    tables = {
        "invoices": f'id,customer_id,status,issued_at,total\ni1,1,paid,1 day ago,"{amount}"\n',
        "invoice_lines": f'id,invoice_id,kind,description,amount,quantity\n1,i1,proration,Unused,"{amount}",-1\n',
    }
    assert [each.total_minor for each in records_of(InvoiceRecord, tmp_path, **tables)] == [-1250]
    assert records_of(LineRecord, tmp_path, **tables) == [LineRecord("i1", "1", "proration", "Unused", -1250, None)]


def test_an_invoice_takes_its_subscriptions_currency_and_a_line_its_invoices(tmp_path):
    tables = {
        "subscriptions": SUBSCRIPTIONS.replace("USD", "JPY"),
        "invoices": INVOICES.replace("USD", ""),
        "invoice_lines": LINES,
    }
    assert [each.currency for each in records_of(InvoiceRecord, tmp_path, **tables)] == ["JPY"]
    assert [each.amount_minor for each in records_of(LineRecord, tmp_path, **tables)] == [40, 9]


def test_a_draft_is_left_out_with_its_lines(tmp_path):
    tables = TABLES | {"invoices": INVOICES + "i2,1,Draft,,5,,\n", "invoice_lines": LINES + "l1,i2,plan,Pro,4,\n"}
    assert {each.invoice_id for each in records_of(LineRecord, tmp_path, **tables)} == {"i1"}
    assert "'i2' is a draft" in only_problem(tmp_path, **tables | {"billing": PAID.replace("i1", "i2")})


def test_stripes_export_of_invoices_is_read_without_its_periods(tmp_path):
    export = (
        "id,Amount Due,Customer,Date (UTC),Due Date (UTC),Ending Balance,Number,Period Start (UTC),Period End (UTC),"
        "Subscription,Subtotal,Total,Currency,Status\n"
        "in_1,49.00,1,2026-03-04 10:00,,0.00,A-0001,2026-02-04 10:00,2026-03-04 10:00,s1,40.00,49.00,usd,paid\n"
    )
    (found,) = records_of(InvoiceRecord, tmp_path, invoices=export)
    assert (found.id, found.number, found.subscription_id, found.total_minor) == ("in_1", "A-0001", "s1", 4900)
    assert found.period_start is found.period_end is None


def test_an_invoices_number_stands_in_for_its_id(tmp_path):
    export = "Invoice Number,Customer Id,Invoice Date,Status,Amount\n1042,1,04-Mar-2026 10:00,Payment Due,49\n"
    (found,) = records_of(InvoiceRecord, tmp_path, invoices=export)
    assert (found.id, found.number, found.status) == ("1042", "1042", "open")


def test_the_columns_of_the_new_files_mean_nothing_in_an_old_one(tmp_path):
    extra = "Invoice,Invoice No,invoice_id,period_end,quantity,total,unit_amount"
    billing = f'{BILLING.strip()},{extra}\nb1,1,charge,paid,"1,200.00",USD,,25/03/2026,,a,b,c,3/25/2026,x,"1,5",y\n'
    (charge,) = records_of(BillingRecord, tmp_path, billing=billing)
    assert (charge.amount_minor, charge.occurred_at.day, charge.invoice_id) == (120_000, 25, None)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(st.sampled_from("ab"), st.integers(-(10**14), 10**14)), max_size=8), st.integers(-1, 1))
def test_lines_in_any_order_pass_exactly_when_they_add_up(tmp_path_factory, lines, error):
    sums = {name: sum(minor for of, minor in lines if of == name) for name in "ab"}
    sums["b"] += error
    invoices = "id,customer_id,status,issued_at,total\n" + "".join(
        f"{name},1,paid,1 day ago,{Money(total, 'USD').decimal}\n" for name, total in sums.items()
    )
    text = "id,invoice_id,kind,description,amount\n" + "".join(
        f"{number},{name},other,,{Money(minor, 'USD').decimal}\n" for number, (name, minor) in enumerate(lines)
    )
    _, problems = read_folder(tmp_path_factory.mktemp("sums"), invoices=invoices, invoice_lines=text)
    assert problems.count == bool(error and "b" in dict(lines))
