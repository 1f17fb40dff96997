import pytest

from countersign.company.files.tables.records import ContactRecord, FactRecord, IncidentRecord
from tests.company_folders import only_problem, read_folder, records_of

FACTS = "customer_id,label,value,audience\n"
INCIDENT = "id,title,started_at,ended_at,only_for\nI1,Down,2 days ago,1 day ago,{}\n"
CONTACTS = "customer_id,name,email,role\n1,Al,al@a.example,{}\n"


@pytest.mark.parametrize(
    ("written", "audience"), [("Public", "public"), ("", "internal"), ("pubilc", "internal"), ("?", "internal")]
)
def test_a_fact_is_internal_unless_it_says_public(tmp_path, written, audience):
    facts = records_of(FactRecord, tmp_path, facts=f"{FACTS}1,Texts used,412 of 500,{written}\n")
    assert facts == [FactRecord("1", "Texts used", "412 of 500", audience)]


def test_a_value_stays_as_written_but_for_secrets(tmp_path):
    rows = "1,Region,NA,\n1,Backups,None,\n1,Notes,,\n1,Card,4242 4242 4242 4242,\n"
    region, backups, card = (fact.value for fact in records_of(FactRecord, tmp_path, facts=FACTS + rows))
    assert (region, backups) == ("NA", "None")
    assert "4242 4242" not in card


@pytest.mark.parametrize(("row", "expected"), [("9,Region,EU,", "customer_id: '9' is not in"), ("1,,EU,", "label")])
def test_a_bad_fact_is_named(tmp_path, row, expected):
    assert only_problem(tmp_path, facts=FACTS + row).startswith(f"facts.csv, line 2, column {expected}")


@pytest.mark.parametrize(("written", "read"), [("Region = EU", "Region=EU"), ("Region: EU", "Region=EU"), ("", None)])
def test_an_outage_may_be_only_for_accounts_with_a_fact(tmp_path, written, read):
    (incident,) = records_of(IncidentRecord, tmp_path, incidents=INCIDENT.format(written))
    assert incident.only_for == read


@pytest.mark.parametrize(("only_for", "is_noted"), [("region=eu", False), ("Regoin=EU", True)])
def test_an_outage_for_a_fact_that_nobody_has_is_noted(tmp_path, only_for, is_noted):
    _, problems = read_folder(tmp_path, facts=FACTS + "1,Region,EU,\n", incidents=INCIDENT.format(only_for))
    assert any("earns nobody a credit" in note for note in problems.notes) is is_noted


@pytest.mark.parametrize(("written", "role"), [("", "billing"), ("Owner", "owner"), ("Team member", "member")])
def test_a_contact_has_a_role(tmp_path, written, role):
    (contact,) = records_of(ContactRecord, tmp_path, contacts=CONTACTS.format(written))
    assert contact.role == role


def test_an_address_has_one_role_for_an_account(tmp_path):
    contacts = CONTACTS.format("member") + "2,Al,al@a.example,owner\n1,Al Ng,AL@a.example,\n"
    assert only_problem(tmp_path, contacts=contacts).startswith("contacts.csv, line 4, column role: a row above makes")
