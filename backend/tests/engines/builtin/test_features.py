import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from countersign.engines.builtin.features import ADDON, PLAN, mask, passages, terms

PLANS = dict.fromkeys(["free", "team", "plus", "team plus", "pro+"], PLAN) | {"backups": ADDON}


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("move us to team", f"move us to {PLAN}"),
        ("We want Plus, please", f"We want {PLAN}, please"),
        ("the free plan is enough", f"the {PLAN} plan is enough"),
        ("from Team Plus to Pro+", f"from {PLAN} to {PLAN}"),
        ("we never use backups", f"we never use {ADDON}"),
    ],
)
def test_a_plan_name_is_masked(sentence, expected):
    assert mask(sentence, PLANS) == expected


@pytest.mark.parametrize("sentence", ["my team gets it for free", "Plus, it is slow", "ask the Support Team"])
def test_a_plan_name_used_as_an_ordinary_word_stays(sentence):
    assert mask(sentence, PLANS) == sentence


@pytest.mark.parametrize(
    "variants",
    [
        ["$49.00", "79,00 €", "GBP 1,200", "15 euros"],
        ["#41", "INV-2024-17", "cus_9f3K2", "7712045"],
        ["ana@acme.example", "j.doe+billing@mail.co.example"],
    ],
    ids=["amounts", "ids", "addresses"],
)
def test_details_that_change_no_request_look_alike(variants):
    assert len({mask(f"It is {variant} here.", {}) for variant in variants}) == 1


def test_a_count_after_the_word_add_is_no_sum_of_money():
    assert mask("Add 3 seats for AUD 30", {}) == "Add 3 seats for $20"


def test_a_list_is_read_without_its_bullets():
    assert passages("Two things:\n1. Add a seat\n- Send the bill") == ["Two things:", "Add a seat", "Send the bill"]


def test_a_negation_reaches_to_the_end_of_its_clause():
    found = terms("Don’t cancel, refund it")
    assert "not:cancel" in found
    assert "not:refund" not in found


def test_a_long_text_keeps_every_sentence():
    found = passages("First. " + "Middle. " * 500 + "Last.")
    assert (len(found), found[0], found[-1]) == (502, "First.", "Last.")


def test_a_text_with_no_stops_keeps_its_end():
    assert passages("and so on " * 200 + "refund me")[-1].endswith("refund me")


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(), st.lists(st.text(max_size=5), max_size=3))
def test_any_text_and_plan_names_give_terms_that_the_weights_file_can_hold(text, plan_names):
    assert not any(
        "\n" in term for passage in passages(text) for term in terms(mask(passage, dict.fromkeys(plan_names, PLAN)))
    )
