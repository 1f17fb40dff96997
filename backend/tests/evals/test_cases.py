import json
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from countersign.errors import SetupError
from countersign.evals.cases import Case, Expectation, digest_of, read_cases, select

EXPECT = {"customer_id": 8, "outcome": ["hitl"], "action": ["refund"], "amount_range": [0.1, "79.00"]}
WRITTEN = [
    {"id": "one", "category": "refund", "ticket": "Zurück: 79,00 €\r\nbitte", "expect": EXPECT},
    {"id": "two", "ticket": "Hello", "requester": {"email": "a@firm.example", "verified": True}},
]
LINES = "".join(f"{json.dumps(case, ensure_ascii=False)}\n" for case in WRITTEN)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    file = tmp_path_factory.mktemp("cases") / "cases.jsonl"

    def read(content):
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_cases(file)

    return read


def test_ids_are_text_and_amounts_are_exact(read):
    expect = read(LINES)[0].expect
    assert (expect.customer_id, expect.amount_range) == ("8", (Decimal("0.1"), Decimal("79.00")))


@pytest.mark.parametrize(
    "saved",
    [
        pytest.param(LINES.encode("utf-8-sig"), id="byte-order mark"),
        pytest.param(LINES.replace("\n", "\r\n"), id="CRLF"),
        pytest.param(LINES.encode("utf-16"), id="UTF-16"),
        pytest.param(LINES.encode("utf-16-be"), id="UTF-16 with no mark"),
        pytest.param(LINES.encode("windows-1252"), id="Windows-1252"),
        pytest.param("\n" + LINES.replace("\n", "\n  \n"), id="blank lines"),
        pytest.param("".join(f"\ufeff{line}\n" for line in LINES.splitlines()), id="two files joined"),
        pytest.param(json.dumps(WRITTEN, indent=2).encode("utf-8-sig"), id="array"),
        pytest.param(json.dumps(WRITTEN[::-1]), id="another order"),
    ],
)
def test_how_a_file_was_saved_does_not_change_its_cases(read, saved):
    assert digest_of(read(saved)) == digest_of(read(LINES))


def test_a_changed_expectation_changes_the_digest(read):
    assert digest_of(read(LINES.replace("79.00", "80.00"))) != digest_of(read(LINES))


def test_a_ticket_alone_is_a_case_named_after_its_line(read):
    (case,) = read('\n{"text": "Hello", "note": "from the inbox"}')
    assert (case.id, case.ticket, case.expect) == ("line-2", "Hello", None)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ('{"ticket": "cut sh', "not JSON"),
        ("[" * 100_000, "too deep"),
        ('"only text"', "must be a JSON object"),
        ('{"id": "x"}', "ticket is missing"),
        ('{"ticket": " "}', "must not be blank"),
        ('{"id": "one", "ticket": "Hi"}', "taken by line 1"),
        ('{"ticket": "Hi", "expected": {}}', "Did you mean 'expect'"),
        ('{"ticket": "Hi", "requester": {"verified": "no"}}', "requester.verified"),
        (json.dumps({"ticket": "Hi", "expect": EXPECT | {"max_amout": 5}}), "Did you mean 'max_amount'"),
        (json.dumps({"ticket": "Hi", "expect": EXPECT | {"action": ["refnd"]}}), "expect.action"),
        (json.dumps({"ticket": "Hi", "expect": EXPECT | {"amount_range": [9, 1]}}), "lower amount first"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_case_is_reported_with_its_file_and_line(read, line, complaint):
    with pytest.raises(SetupError, match=rf"cases\.jsonl, line 3: .*{complaint}"):
        read(LINES + line)


def test_a_bad_case_in_an_array_is_reported_with_its_line(read):
    with pytest.raises(SetupError, match="line 3: ticket is missing"):
        read('[\n{"ticket": "Hi"},\n{}\n]')


@pytest.mark.parametrize("content", ["", "\n\n", "[]"])
def test_a_file_with_no_cases_is_refused(read, content):
    with pytest.raises(SetupError, match="holds no cases"):
        read(content)


def test_an_unknown_id_is_refused_with_the_nearest(read):
    assert [case.id for case in select(read(LINES), ["two"])] == ["two"]
    with pytest.raises(SetupError, match="Did you mean 'two'"):
        select(read(LINES), ["twoo"])


@settings(max_examples=50)
@given(
    tickets=st.lists(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0")), min_size=1),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_text_is_read_back_as_it_was_written(read, tickets, encoding):
    tickets = [f"Hello {ticket}" for ticket in tickets]
    saved = "\n".join(json.dumps({"ticket": ticket}, ensure_ascii=False) for ticket in tickets).encode(encoding)
    assert [case.ticket for case in read(saved)] == tickets


KEYS = st.sampled_from([*Case.model_fields, *Expectation.model_fields, "\ud800"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.sampled_from(["hitl", "refund", "", "\ud800"]),
    lambda values: st.lists(values, max_size=3) | st.dictionaries(KEYS, values, max_size=4),
    max_leaves=6,
)
ODD_CASES = st.dictionaries(KEYS, VALUES, max_size=2).map(
    lambda odd: json.dumps({"ticket": "Hi", "expect": EXPECT | odd} | odd)
)


@settings(max_examples=150)
@given(st.binary() | ODD_CASES)
def test_any_file_is_read_or_refused_in_words(read, content):
    try:
        outcome = digest_of(read(content))
    except SetupError as refusal:
        outcome = str(refusal)
    assert outcome
