import pytest

from countersign.company.files.additions import load_additions
from countersign.company.files.load import load_company
from countersign.company.files.policy_file import parse_policy
from tests.company_folders import BILLING, CHARGE, CUSTOMERS, INVOICES, LINES, POLICY, SUBSCRIPTIONS, rows, write_folder

ACME = parse_policy(POLICY)
CONTACTS = "customer_id,name,email{}\n1,Al Ng,al@a.example{}\n"
INCIDENTS = "id,title,started_at,ended_at{}\nI1,Down,2 days ago,1 day ago{}\n"
OLD = {"billing": BILLING + CHARGE, "contacts": CONTACTS.format("", ""), "incidents": INCIDENTS.format("", "")}
NEW = {
    "billing": f"{BILLING.strip()},invoice_id\n{CHARGE.strip()},i1\n",
    "contacts": CONTACTS.format(",role", ",member"),
    "incidents": INCIDENTS.format(",only_for", ",Region=EU"),
    "subscriptions": SUBSCRIPTIONS,
    "invoices": INVOICES,
    "invoice_lines": LINES,
    "facts": "customer_id,label,value,audience\n1,Region,EU,public\n",
}
STATE = """
    SELECT lists_subscriptions, (SELECT count(*) FROM subscriptions) AS subscriptions,
           (SELECT count(*) FROM invoices) AS invoices, (SELECT count(*) FROM invoice_lines) AS lines,
           (SELECT count(*) FROM facts) AS facts, (SELECT invoice_id FROM billing), (SELECT role FROM contacts),
           (SELECT only_for FROM incidents)
    FROM company
"""
BEFORE = [(False, 0, 0, 0, 0, None, "billing", None)]
AFTER = [(True, 1, 1, 2, 1, "i1", "member", "Region=EU")]


@pytest.fixture
async def running(owner, tmp_path):
    await load_company(owner, write_folder(tmp_path, **OLD), ACME)
    return owner


async def test_a_first_start_loads_every_file_and_a_later_one_changes_nothing(owner, tmp_path, capsys):
    await load_company(owner, write_folder(tmp_path, **NEW), ACME)
    assert await rows(owner, STATE) == AFTER
    await owner.execute("UPDATE contacts SET role = 'billing'")
    await load_additions(owner, tmp_path, ACME)
    assert await rows(owner, "SELECT role FROM contacts") == [("billing",)]
    assert capsys.readouterr().err == ""


async def test_a_company_that_added_nothing_hears_nothing(running, tmp_path, capsys):
    await load_additions(running, tmp_path, ACME)
    assert await rows(running, STATE) == BEFORE
    assert capsys.readouterr().err == ""


async def test_added_files_and_columns_are_loaded_once(running, tmp_path, capsys):
    await load_additions(running, write_folder(tmp_path, **NEW), ACME)
    assert await rows(running, STATE) == AFTER
    assert "subscriptions.csv, invoices.csv" in capsys.readouterr().err

    edited = {"contacts": CONTACTS.format(",role", ",owner"), "facts": NEW["facts"] + "2,Region,US,\n"}
    await load_additions(running, write_folder(tmp_path, **NEW | edited), ACME)
    assert await rows(running, STATE) == AFTER


async def test_files_may_be_added_one_at_a_time_after_the_old_ones_are_gone(running, tmp_path):
    for path in tmp_path.glob("*.csv"):
        path.unlink()
    for name in ("subscriptions", "invoices", "invoice_lines", "billing", "facts", "incidents", "contacts"):
        (tmp_path / f"{name}.csv").write_text(NEW[name], encoding="utf-8")
        await load_additions(running, tmp_path, ACME)
    assert await rows(running, STATE) == AFTER


async def test_only_the_added_column_is_taken_from_an_old_file(running, tmp_path, capsys):
    billing = NEW["billing"].replace("49.00", "1.00") + "b2,1,charge,completed,5,USD,,1 day ago,,i1\n"
    await load_additions(running, write_folder(tmp_path, **NEW | {"billing": billing}), ACME)
    assert await rows(running, "SELECT id, amount_minor, invoice_id FROM billing") == [("b1", 4900, "i1")]
    assert "billing.csv: rows that were not there at the first start are left out (1)" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        ("subscriptions", "s1,1", "s1,9", "line 2, column customer_id: '9' is not in the customers that were loaded"),
        ("invoice_lines", "40.00", "41.00", "line 2, column amount: the lines of 'i1' add up to 50.00 USD"),
        ("billing", ",i1", ",i9", "line 2, column invoice_id: 'i9' is not among the invoices"),
        ("contacts", "member", "boss", "line 2, column role: 'boss' is not a role"),
        ("incidents", "Region=EU", "EU", "line 2, column only_for: 'EU' is not one fact"),
        ("facts", "label", "x", "line 1: there is no column label"),
    ],
)
async def test_a_problem_is_named_and_nothing_is_loaded_until_it_is_mended(
    running, tmp_path, capsys, name, old, new, expected
):
    await load_additions(running, write_folder(tmp_path, **NEW | {name: NEW[name].replace(old, new)}), ACME)
    assert f"{name}.csv, {expected}" in capsys.readouterr().err
    assert await rows(running, STATE) == BEFORE
    await load_additions(running, write_folder(tmp_path, **NEW), ACME)
    assert await rows(running, STATE) == AFTER


async def test_a_stored_charge_cannot_take_another_customers_invoice(running, tmp_path, capsys):
    invoices = INVOICES + "i2,2,paid,1 day ago,5,,USD\n"
    billing = NEW["billing"].replace(",i1", ",i2")
    await load_additions(running, write_folder(tmp_path, **NEW | {"invoices": invoices, "billing": billing}), ACME)
    assert "billing.csv, line 2, column invoice_id: 'i2' belongs to customer 2" in capsys.readouterr().err


async def test_the_rows_of_a_customer_who_came_since_the_first_start_are_left_out(running, tmp_path, capsys):
    newcomer = {
        "customers": CUSTOMERS + "3,Cy,,,pro,active\n",
        "subscriptions": SUBSCRIPTIONS + "s3,3,pro,active,month,1 day ago,in 29 days,USD\n",
        "invoices": INVOICES + "i3,3,paid,1 day ago,5,s3,USD\n",
        "invoice_lines": LINES + "l3,i3,plan,Pro,5,\n",
        "facts": NEW["facts"] + "3,Region,US,\n",
    }
    await load_additions(running, write_folder(tmp_path, **NEW | newcomer), ACME)
    assert await rows(running, STATE) == AFTER
    assert "invoices.csv: a row of a customer who was not there at the first start" in capsys.readouterr().err


async def test_what_was_erased_does_not_come_back(running, tmp_path):
    await running.execute("INSERT INTO erased_customers VALUES ('1')")
    invoices = "id,customer_id,status,issued_at,total,number,url\ni1,1,paid,1 day ago,49,ZOE-1,https://a.example/z\n"
    await load_additions(running, write_folder(tmp_path, **NEW | {"invoices": invoices}), ACME)
    assert await rows(running, "SELECT total_minor, number, url FROM invoices") == [(4900, None, None)]
    assert await rows(running, "SELECT description FROM invoice_lines UNION SELECT value FROM facts") == [("",)]
