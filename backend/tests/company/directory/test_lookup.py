import pytest
from hypothesis import given
from hypothesis import strategies as st

from countersign.company.directory import contacts
from countersign.company.directory.lookup import find_customer, search_customers
from countersign.company.directory.mentions import find_mentions
from countersign.domain.identity import Requester

PEOPLE = {
    "8": ("Henrike Sørensen", "Fjord & Field ApS"),
    "cus_Nf3k": ("Robert Vandermolen", "PixelPlay Studio"),
    "cus_nF3K": ("Ada Lindqvist", "St Anne's Choir"),
    "Q-10442": ("Noor Haddad", "Cedar Dental"),
    "Q-10443": ("Noor Haddad", "Oakline Tours"),
    "30": ("William Strand", "Cedar Peak Outfitters"),
    "31": ("Ana María Ferreira Lobo", ""),
    "32": ("Ana Maria", ""),
    "40": ("Piet Okafor", "Okafor Roofing"),
    "41": ("Piet Okafor", "Tern Cycles"),
}


@pytest.fixture(scope="module")
async def directory(manual):
    for customer_id, (name, company) in PEOPLE.items():
        await manual.app.customer(id=customer_id, name=name, company=company)
    await contacts.add(manual.app.db, "8", "Tomasz Wróbel", "books@fjord.example")
    async with manual.investigator.pool.connection() as conn:
        yield conn


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Customer #8 wants a refund", "8"),
        ("my account number is 8.", "8"),
        ("Customer #8 Henrike Sorensen was charged twice", "8"),
        ("Account 8 (Fjord and Field) here", "8"),
        ("refund pls. cus_Nf3k", "cus_Nf3k"),
        ("ref q10442", "Q-10442"),
        ("customer 10443", "Q-10443"),
        ("I signed up as BOOKS@fjord.example.", "8"),
        ("this is henrike sorensen", "8"),
        ("It is about Henrike Sørensen's invoice", "8"),
        ("Help.\n\nThanks,\nHenrike Soerensen", "8"),
        ("hi its robert vandermoeln, help", "cus_Nf3k"),
        ("Regards, Bob Vandermolen", "cus_Nf3k"),
        ("Regards, Lindqvist Ada", "cus_nF3K"),
        ("bob from pixel play studio here", "cus_Nf3k"),
        ("its robert at pixelpaly", "cus_Nf3k"),
        ("Help.\n\nTomasz\nFjord & Field", "8"),
        ("Noor Haddad, Oakline Tours", "Q-10443"),
        ("noor from cedar dental", "Q-10442"),
        ("I am Ana Maria Ferreira Lobo", "31"),
        ("Customer #999 Ada Lindqvist", "cus_nF3K"),
        ("Customer #8 Ada Lindqvist wants a refund", "mismatch"),
        ("Customer #8 Gregor Samsa wants a refund", "mismatch"),
        ("My name is Noor Haddad", "ambiguous"),
        ("My name is Piet Okafor", "ambiguous"),
        ("Piet Okafor, Okafor Roofing", "40"),
        ("Piet Okafor, Tern Cycles", "41"),
        ("Customer #999 wants a refund", "not_found"),
        ("My name is Gregor Samsa", "not_found"),
        ("This is Robert", "not_found"),
        ("Gregor from PixelPlay Studio", "none"),
        ("I opened my account 8 days ago and paid invoice #8 for 8 seats", "none"),
        ("Please refund me", "none"),
        ("Re: [#10442] invoice number #8", "none"),
        ("I was charged twice on the bill for our Cedar Rapids office", "none"),
        ("This is Bill at Cedar Peak Outfitters, about the bill", "30"),
        ("Ada, from St Anne's Choir", "cus_nF3K"),
        ("Noor Haddad (#10443)", "Q-10443"),
        ("My name is Joan Nobody. Ada Lindqvist recommended you.", "mismatch"),
    ],
)
async def test_who_a_ticket_is_about(directory, text, expected):
    identity = await find_customer(directory, text, Requester())
    assert (identity.customer_id or identity.result, identity.proof) == (expected, "claimed")


async def test_a_verified_contact_wins_over_a_name_in_the_text(directory):
    identity = await find_customer(directory, "Refund Ada Lindqvist", Requester("books@fjord.example", verified=True))
    assert (identity.customer_id, identity.proof, identity.mentions_another_account) == ("8", "verified", True)


@pytest.mark.parametrize(("company", "another"), [("Oakline Tours", True), ("Cedar Dental", False)])
async def test_another_customers_company_is_another_account(directory, company, another):
    identity = await find_customer(directory, f"Suspend the {company} account", Requester(None, "Q-10442", True))
    assert identity.mentions_another_account is another


@pytest.fixture(scope="module")
async def bookkeeper(manual):
    for customer_id, company in {"W1": "Harbour Yoga", "W2": "Harbour Yoga Leeds", "W3": "Second Wind Ltd"}.items():
        await manual.app.customer(id=customer_id, company=company)
        await contacts.add(manual.app.db, customer_id, "Ida Brandt", "ida@books.example")
    return Requester("ida@books.example", verified=True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("please cancel the leeds account", "W2"),
        ("When does Harbour Yoga Leeds renew?", "W2"),
        ("When does harbour yoga renew?", "W1"),
        ("Invoice for second wind please\n\nIda Brandt", "W3"),
        ("This is the second time that I ask. I am in Leeds today.", "ambiguous"),
        ("Cancel the Leeds one.\n\nIda\nSecond Wind Ltd", "ambiguous"),
        ("Customer W3, not the Leeds account", "W3"),
    ],
)
async def test_a_workspaces_name_settles_which_of_a_persons_accounts_is_meant(directory, bookkeeper, text, expected):
    identity = await find_customer(directory, text, bookkeeper)
    assert (identity.customer_id or identity.result, identity.proof) == (expected, "verified")


async def test_a_name_that_very_many_share_still_agrees_with_its_id(manual, directory):
    for customer in [await manual.app.customer(name="John Smith") for _ in range(55)]:
        assert (
            await find_customer(directory, f"John Smith, customer id {customer}", Requester())
        ).customer_id == customer


async def test_a_callers_id_must_be_exact(directory):
    assert (await find_customer(directory, "Help", Requester(customer_id="10442", verified=True))).result == "not_found"


async def test_a_name_from_an_engine_counts_only_if_it_is_in_the_ticket(directory):
    assert (await find_customer(directory, "Help", Requester(), ["Ada Lindqvist"])).result == "none"


@pytest.mark.parametrize("term", ["8", "henr", "sorensne", "Fjord", "books@fj", "wrobel"])
async def test_staff_find_a_customer_by_a_part_or_with_a_typo(directory, term):
    assert (await search_customers(directory, term))[0].id == "8"


@given(st.text(), st.from_regex(r"[A-Z]{1,3}-[0-9]{1,6}", fullmatch=True))
def test_an_id_is_found_after_any_text(noise, customer_id):
    assert customer_id in find_mentions(f"{noise}\n\nMy customer id is {customer_id}.").ids
