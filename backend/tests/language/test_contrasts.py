import pytest

from countersign.language.contrasts import asks_less, has_a_condition, negates_otherwise, says_the_opposite


@pytest.mark.parametrize(
    ("known", "new", "differs"),
    [
        ("Wind us down.", "Don’t wind us down.", True),
        ("Don't renew us.", "Renew us.", True),
        ("We have no budget, so wind us down.", "We have budget, so do not shut us off.", True),
        ("Don't renew us.", "Please do not renew our plan.", False),
        ("Wind us down.", "Wind us down, no rush.", False),
    ],
)
def test_negations(known, new, differs):
    assert negates_otherwise(known, new) is differs


def test_a_courtesy_is_no_condition():
    assert all(map(has_a_condition, ["Park us if it rains.", "Park us once we have paid.", "Park us until then."]))
    assert not any(map(has_a_condition, ["Park us at once, if possible.", "Park us if you can."]))


def test_to_speak_of_a_deed_is_not_to_ask_for_it():
    for new in ("How would you park us?", "We might have you park us.", "Did you park us?", "My client wants parking."):
        assert asks_less("Park us.", new)
    assert not asks_less("Park us.", "Could you park us?")


def test_opposites():
    assert says_the_opposite("How do I import a list?", "How do I export a list?")
    assert says_the_opposite("Archive the map.", "Unarchive the map.")
    assert not says_the_opposite("How do I import a list?", "Where do I upload a list?")
