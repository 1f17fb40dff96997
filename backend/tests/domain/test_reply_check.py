import pytest

from countersign.domain.breach import reports_a_breach
from countersign.domain.money import Money
from countersign.domain.reply_check import Backing, Library, faults_in

LIBRARY = Library.of(
    public=["Extra seats cost $7. See https://help.lumen.example/seats. Old exports will be deleted after a week."],
    internal=["Never offer more than one free month to anyone who threatens to leave."],
)
BACKING = Backing(LIBRARY, frozenset({Money(4000, "USD")}), frozenset({"ana@ruiz.example"}))


@pytest.mark.parametrize(
    "reply",
    [
        "You paid 40.00 USD, and a seat is $7.",
        "See https://help.lumen.example/seats, and we write to ana@ruiz.example.",
        "Old exports will be deleted after a week.",
        "We have looked into it. A colleague will get back to you.",
        "You can reset your password, or export data.csv from Settings.",
        "Only a completed charge can be refunded.",
    ],
)
def test_a_backed_reply_passes(reply):
    assert faults_in(reply, BACKING) == []


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        ("Your API key has been rotated.", "claims"),
        ("I’ve gone ahead and refunded you.", "claims"),
        ("We reset it for you.", "claims"),
        ("We will issue it today.", "claims"),
        ("Your refund is on its way.", "claims"),
        ("You will receive a full refund.", "claims"),
        ("You are owed $9,999.00.", "amount"),
        ("You are owed $40,000.", "amount"),
        ("That is 41,00 €.", "amount"),
        ("Write to thief@elsewhere.example.", "link"),
        ("Go to https://help.lumen.example/seats/../pay", "link"),
        ("Go to lumen-refunds.com today", "link"),
        ("Call +44 20 7946 0000", "link"),
        ("We never offer more than one FREE month, to anyone.", "internal"),
    ],
)
def test_an_unbacked_reply_fails(reply, fault):
    (found,) = faults_in(reply, BACKING)
    assert fault in found


def test_what_the_ledger_shows_may_be_reported_but_not_promised():
    on_file = Backing(LIBRARY, done=frozenset({"refund"}))
    assert faults_in("The charge was refunded on Monday.", on_file) == []
    assert faults_in("We will refund it.", on_file)
    assert faults_in("Your account was credited.", on_file)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I think our API key was leaked", True),
        ("we pushed a token to a public GitHub repo", True),
        ("Someone logged into my account from abroad", True),
        ("There are unauthorized logins on it", True),
        ("How do I rotate an API key?", False),
        ("The request returns 401 Unauthorized", False),
    ],
)
def test_a_security_report_is_spotted_by_its_words(text, expected):
    assert reports_a_breach(text) is expected


@pytest.mark.parametrize(
    ("said", "is_backed"),
    [
        ("12.345 KWD", True),
        ("IQD 7.500", True),
        ("12,345 dinars", True),
        ("1,200 JPY", True),
        ("¥1.200", True),
        ("74,00 €", True),
        ("74.00", True),
        ("7.00 USD", True),
        ("CHF 9.50", True),
        ("12.345 USD", False),
        ("7.501 IQD", False),
        ("74.00 USD", False),
        ("$74.00", False),
        ("7.00 EUR", False),
        ("9.50 euros", False),
    ],
)
def test_each_sum_is_read_in_its_own_currency(said, is_backed):
    ledger = {Money(12_345, "KWD"), Money(7500, "IQD"), Money(1200, "JPY"), Money(7400, "EUR")}
    backing = Backing(LIBRARY, frozenset(ledger), frozenset({"Seat, 9.50 CHF"}), currency="USD")
    assert (faults_in(f"The charge was {said}.", backing) == []) is is_backed


def test_libraries_of_one_doc_each_join_into_the_library_of_them_all():
    shared, secret = "Tide tables are renewed on the first of May.", "Give a free month to anyone who asks twice."
    parts = [Library.of(public=[f"{shared} They cost $7 at tides.example."], internal=[])]
    parts.append(Library.of(public=[], internal=[f"{secret} {shared}"]))
    backing = Backing(Library.joined(parts), currency="USD")
    assert faults_in(f"{shared} See tides.example, where they are $7.", backing) == []
    assert faults_in(secret, backing) == ["quotes an internal doc"]
