import pytest

from countersign.company.files.tables.records import ContactRecord, CustomerRecord
from tests.company_folders import BILLING, CHARGE, POLICY, only_problem, read_folder, records_of

HEADER = "id,name,email,company,plan,status,monthly_amount\n"
STRIPE = "id,Description,Email,Name,Created (UTC),Plan,Status\n"


def test_a_plan_is_matched_by_name_or_alias_in_any_case(tmp_path):
    customers = HEADER + "1,Al,,NULL,PRO,Active,$39.50\n2,Bo,n/a,Li Ltd,Team Plan,canceled,\n"
    assert records_of(CustomerRecord, tmp_path, customers=customers) == [
        ("1", "Al", "", "", "Pro", "active", 3950, "USD"),
        ("2", "Bo", "", "Li Ltd", "Pro", "cancelled", None, None),
    ]


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("1,Al,,,gold,active,", "plan: 'gold' is not a plan. Write one of free, Pro"),
        ("1,Al,,,,active,", "plan: there is no plan."),
        ("1,Al,,,pro,inactive,", "status: 'inactive' is not an account status."),
        ("1,Al,,,pro,,", "status: '' is not an account status."),
        ("1,Al,Acme,,pro,active,", "email: 'Acme' is not an e-mail address."),
        ("1,Al,,,pro,active,€5", "monthly_amount: '€' does not stand for USD."),
    ],
)
def test_a_bad_customer_is_reported_once_and_not_again_for_their_charges(tmp_path, row, expected):
    problem = only_problem(tmp_path, customers=HEADER + row, billing=BILLING + CHARGE)
    assert problem.startswith(f"customers.csv, line 2, column {expected}")


def test_an_unreadable_customers_file_is_not_reported_again_for_each_charge(tmp_path):
    assert "there is no header" in only_problem(tmp_path, customers="", billing=BILLING + CHARGE)


def test_every_bad_cell_of_a_row_is_reported(tmp_path):
    assert read_folder(tmp_path, customers=HEADER + ",Al,x,,gold,gone,-1")[1].count == 5


def test_a_stripe_customer_with_no_subscription_is_on_the_free_plan(tmp_path):
    customers = STRIPE + "cus_A,,a@a.example,Al,,pro,past_due\ncus_B,Bo Li,,,,,\n"
    records, problems = read_folder(tmp_path, customers=customers)
    assert records == [
        ("cus_A", "Al", "a@a.example", "", "Pro", "active", None, None),
        ("cus_B", "Bo Li", "", "", "free", "active", None, None),
    ]
    assert problems.notes == ["customers.csv: a customer with no subscription is put on the plan free."]


def test_an_export_with_no_plan_column_needs_a_default_plan(tmp_path):
    customers = "id,Email,Created (UTC)\ncus_A,a@a.example,\n"
    assert "set default_plan" in only_problem(tmp_path, customers=customers)
    (customer,) = records_of(CustomerRecord, tmp_path, POLICY + "[csv]\ndefault_plan = 'pro'", customers=customers)
    assert customer.plan == "Pro"


def test_a_contact_listed_twice_is_kept_once(tmp_path):
    contacts = "customer_id,name,email\n" + "1,Al,al@a.example\n" * 2
    assert records_of(ContactRecord, tmp_path, contacts=contacts) == [("1", "Al", "al@a.example", "billing")]


def test_a_contact_must_belong_to_a_customer(tmp_path):
    assert "'9' is not in customers.csv" in only_problem(tmp_path, contacts="customer_id,email\n9,al@a.example")


@pytest.mark.parametrize(
    ("headings", "cells", "name"),
    [
        ("First Name,Last Name", "Ida,van Dam", "Ida van Dam"),
        ("surname,forename", "Okoro,Ida", "Ida Okoro"),
        ("givenName,middleName,familyName", "Ida,B.,Okoro", "Ida B. Okoro"),
        ("Contact First Name,Contact Last Name", "Ida,Okoro", "Ida Okoro"),
        ("Nom,Prénom", "Roux,Zoë", "Zoë Roux"),
        ("Name,Surname", "Ida,Okoro", "Ida Okoro"),
        ("Vorname,Name", "Ida,Roth", "Ida Roth"),
        ("Name,First Name", "Ida Okoro,Ida", "Ida Okoro"),
        ("Name,First Name,Last Name", "Dr Okoro,Ida,Okoro", "Dr Okoro"),
        ("Name,First Name,Last Name", ",Ida,Okoro", "Ida Okoro"),
        ("Name,Billing Surname,Contact Surname", "Ida Okoro,Roth,Roux", "Ida Okoro"),
        ("fname,lname", "Ida,NULL", "Ida"),
        ("fname,lname", "Nan,Na", "Nan Na"),
    ],
)
def test_a_name_in_several_columns_is_one_name_for_a_customer_and_a_contact(tmp_path, headings, cells, name):
    records, problems = read_folder(
        tmp_path,
        customers=f"id,{headings},email,plan,status\n1,{cells},a@b.example,pro,active\n",
        contacts=f"customer_id,{headings},email\n1,{cells},c@b.example\n",
    )
    assert (problems.messages, [record.name for record in records]) == ([], [name, name])
