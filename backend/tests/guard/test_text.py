from hypothesis import given, settings
from hypothesis import strategies as st

from countersign.guard.text import storable


def test_nul_and_lone_surrogates_are_removed():
    assert storable("a\x00b\ud83dc") == "abc"


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\x00")))
def test_every_other_character_is_kept(text):
    assert storable(text) == text
