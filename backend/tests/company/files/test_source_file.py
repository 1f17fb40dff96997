import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from countersign.company.files.candidate import Candidate
from countersign.company.files.checking import check_folder
from countersign.company.files.new_folder import write_starter
from countersign.company.files.source_file import parse_source
from countersign.company.files.source_selects import SHAPES
from countersign.company.handbook import digest_of
from countersign.errors import SetupError
from tests.company_folders import POLICY, write_folder
from tests.their_database import CUSTOMERS, SOURCE, WITH_SUBSCRIPTIONS


def test_a_folder_with_no_source_has_the_digest_of_its_other_files(tmp_path):
    handbook = Candidate.read(write_folder(tmp_path)).parse()
    assert (handbook.source, handbook.digest) == (None, digest_of({"policy.toml": POLICY}))


def test_the_starter_is_off_until_its_lines_are_uncommented(tmp_path):
    write_starter(tmp_path)
    assert check_folder(tmp_path).handbook.source is None
    path = tmp_path / "source.toml"
    path.write_text(re.sub(r"(?m)^# (?=[\[' ]|\w+ = )", "", path.read_text()))
    found = check_folder(tmp_path)
    assert list(found.handbook.source.origins) == [*SHAPES, "usage"]
    assert "billing.csv is not read, since source.toml takes its place." in found.notes


def test_a_source_needs_no_csv_file(tmp_path):
    (tmp_path / "policy.toml").write_text(POLICY)
    (tmp_path / "Source.TOML").write_bytes(SOURCE.replace("\n", "\r\n").encode("utf-16"))
    found = check_folder(tmp_path)
    assert found.handbook.source == parse_source(SOURCE)
    assert found.notes == [
        "source.toml, line 17, tables.usage.select: its syntax and columns could not be checked offline."
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("contacts =", "contact =", "line 7, postgres.contact: there is no such key. Did you mean contacts?"),
        ("AS refunds_id", "AS refund_id", "line 8, postgres.billing: it returns the unknown column 'refund_id'. Did"),
        (" mail AS email, firm", " firm", "line 3, postgres.customers: it does not return email."),
        ("cents AS amount_minor", "cents AS amount_minor, 1 AS amount", "exactly one of amount and amount_minor"),
        ("who AS name", "who AS name, who AS NAME", "it returns name twice"),
        ('"SELECT code', '"DELETE FROM x RETURNING code', "line 13, postgres.incidents: this is not a SELECT."),
        ("FROM outages", "FROM outages; SELECT 1", "more than one statement"),
        ("FROM outages", "FROM outages WHERE what = 'x", "is not closed"),
        ("FROM outages", "FROM outages)", "brackets do not pair up"),
        ("Europe/Berlin", "CEST+1", "line 2, postgres.time_zone:"),
        ("[tables.usage]", "[stripe]\nbilling = true\n[tables.usage]", "line 16, stripe.billing: [postgres] gives"),
        ("[tables.usage]", "[tables.tickets]", "line 15, tables.tickets: Countersign has a table of this name."),
        ("[tables.usage]", '[tables."My usage"]', "a query could not use this name"),
        ("day =", "select =", "line 18, tables.usage.columns.select: a query could not use this name"),
        ('"integer"', '"int"', "line 18, tables.usage.columns.calls: it must be 'text', 'integer'"),
        ('["address"]', '["adress"]', "line 19, tables.usage.sensitive: 'adress' is not among the columns."),
        ("time_zone = ", "time_zone =\xa0", "line 2: Invalid value. The line holds a non-breaking"),
        ('API, by day."', "API", "source.toml, line 16: "),
    ],
)
def test_a_mistake_is_the_one_problem_and_has_its_line(tmp_path, old, new, message):
    assert old in SOURCE
    (tmp_path / "policy.toml").write_text(POLICY)
    (tmp_path / "source.toml").write_text(SOURCE.replace(old, new))
    with pytest.raises(SetupError, match=f"has 1 problem.\n.*{re.escape(message)}"):
        check_folder(tmp_path)


def test_customers_and_billing_must_both_come_from_the_source():
    with pytest.raises(SetupError, match="line 1, postgres: nothing gives the billing"):
        parse_source(CUSTOMERS)
    with pytest.raises(SetupError, match="it does not return stripe_id"):
        parse_source(CUSTOMERS.replace(", stripe AS stripe_id", "") + "[stripe]\nbilling = true")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("seats AS quantity", "seats AS quantities", "postgres.subscriptions: it returns the unknown column"),
        ("seats AS quantity", "1 AS unit_amount_minor", "exactly one of unit_amount and unit_amount_minor"),
        ("cents AS total_minor,", "", "postgres.invoices: it must return exactly one of total and total_minor"),
        ("bill AS invoice_id, what", "what", "postgres.invoice_lines: it does not return invoice_id"),
        ("said AS value, ", "", "postgres.facts: it does not return value"),
    ],
)
def test_the_selects_of_subscriptions_are_checked_too(old, new, message):
    assert old in WITH_SUBSCRIPTIONS
    with pytest.raises(SetupError, match=message):
        parse_source(WITH_SUBSCRIPTIONS.replace(old, new))


def test_subscriptions_invoices_and_lines_come_from_where_they_can_be_joined():
    lines = "invoice_lines = 'SELECT * FROM items'\n"
    stripe = "[stripe]\nbilling = true\nsubscriptions = true\n"
    from_stripe = {table for table, origin in parse_source(CUSTOMERS + stripe).origins.items() if origin == "Stripe"}
    assert from_stripe == {"billing", "subscriptions", "invoices", "invoice_lines"}
    for text, message in {
        CUSTOMERS + lines + stripe: r"stripe.subscriptions: \[postgres\] gives the invoice_lines too",
        CUSTOMERS + lines + "[stripe]\nbilling = true": "Write a SELECT as invoices too",
        SOURCE + "[stripe]\nsubscriptions = true": "stripe.subscriptions: Stripe's invoices need its payments",
    }.items():
        with pytest.raises(SetupError, match=message):
            parse_source(text)


def test_a_file_with_a_credential_is_not_even_stored(tmp_path):
    (write_folder(tmp_path) / "source.toml").write_text('[postgres]\nurl = "postgresql://ro:s3cretPw9@db.example/app"')
    found = Candidate.read(tmp_path)
    assert "source.toml, line 2: this looks like a password" in found.unreadable
    assert "s3cretPw9" not in repr(found)


@given(st.integers(0, len(SOURCE)), st.integers(0, 20), st.text("\"'[](){};=,.*-/$\\\n aS1", max_size=4))
def test_a_damaged_file_is_read_or_refused_with_a_line(at, cut, put):
    try:
        source = parse_source(SOURCE[:at] + put + SOURCE[at + cut :])
    except SetupError as error:
        assert str(error).startswith("source.toml, line ")  # noqa: PT017
    else:
        assert {"customers", "billing"} <= source.selects.keys()
