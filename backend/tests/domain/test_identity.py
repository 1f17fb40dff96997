import pytest

from countersign.domain.identity import (
    Clues,
    Identity,
    identify,
    is_about_another_account,
    must_stop,
    names_an_account_unproven,
    picked,
    weakest,
)

A, B, AB = frozenset("a"), frozenset("b"), frozenset("ab")


@pytest.mark.parametrize(
    ("clues", "result", "customer_id"),
    [
        pytest.param(Clues(), "none", None, id="nobody"),
        pytest.param(Clues(names_anyone=True), "not_found", None, id="a stranger"),
        pytest.param(Clues(hints=A), "none", None, id="a company alone"),
        pytest.param(Clues(ids=A), "matched", "a", id="id"),
        pytest.param(Clues(emails=A), "matched", "a", id="address"),
        pytest.param(Clues(requester=A), "matched", "a", id="unverified requester"),
        pytest.param(Clues(names=(A,), names_anyone=True), "matched", "a", id="unknown id, known name"),
        pytest.param(Clues(names=(AB,)), "ambiguous", None, id="shared name"),
        pytest.param(Clues(names=(AB,), hints=B), "matched", "b", id="shared name with company"),
        pytest.param(Clues(names=(AB,), ids=A), "matched", "a", id="shared name with id"),
        pytest.param(Clues(ids=A, names=(B,)), "mismatch", None, id="id with another customer's name"),
        pytest.param(Clues(ids=A, names_a_stranger=True), "mismatch", None, id="id with a stranger's name"),
        pytest.param(Clues(names=(A,), names_a_stranger=True), "mismatch", None, id="a third party's name"),
        pytest.param(Clues(ids=A, emails=B), "mismatch", None, id="id with another's address"),
    ],
)
def test_what_the_text_says_is_only_claimed(clues, result, customer_id):
    found = identify(clues, verified=False)
    assert (found.result, found.customer_id, found.proof) == (result, customer_id, "claimed")


@pytest.mark.parametrize(
    ("text", "another"), [({}, False), ({"names": (AB,)}, False), ({"names": (B,)}, True), ({"ids": B}, True)]
)
def test_a_verified_requester_wins_over_the_text(text, another):
    found = identify(Clues(requester=A, **text), verified=True)
    assert (found.customer_id, found.proof) == ("a", "verified")
    assert is_about_another_account(found, "refund") is another
    assert not is_about_another_account(found, "question")


def test_being_verified_as_a_stranger_proves_nothing_about_a_named_account():
    assert identify(Clues(names=(A,)), verified=True).proof == "claimed"


@pytest.mark.parametrize(
    ("result", "kind", "stops"),
    [
        ("matched", "refund", False),
        ("none", "refund", True),
        ("none", "question", False),
        ("not_found", "question", False),
        ("mismatch", "question", False),
        ("none", "manual", False),
        ("ambiguous", "manual", True),
        ("mismatch", "security", False),
    ],
)
def test_only_a_request_that_needs_a_customer_waits_for_one(result, kind, stops):
    assert must_stop(Identity(result, "claimed", ""), kind) is stops


def test_picking_proves_nothing_and_vouching_does():
    assert (picked("a", vouched=False).proof, picked("a", vouched=True).proof) == ("claimed", "verified")


def test_a_run_takes_the_weakest_proof():
    assert [weakest(proofs) for proofs in (["verified"], ["verified", "claimed"], [])] == [
        "verified",
        "claimed",
        "claimed",
    ]


@pytest.mark.parametrize(
    ("result", "proof", "expected"),
    [
        ("matched", "claimed", True),
        ("not_found", "claimed", True),
        ("none", "claimed", False),
        ("matched", "verified", False),
    ],
)
def test_who_may_be_trying_to_learn_whether_an_account_exists(result, proof, expected):
    assert names_an_account_unproven(Identity(result, proof, "")) is expected
