import pytest
from hypothesis import given
from hypothesis import strategies as st

from countersign.company.files.tables.cells import BadCell, parse_email, parse_id


@given(st.from_regex(r"[A-Za-z0-9][A-Za-z0-9_-]{0,40}", fullmatch=True))
def test_an_id_is_kept_as_written(text):
    assert parse_id(text) == text


@pytest.mark.parametrize(("text", "expected"), [("'007", "007"), ("8.0", "8"), ("v1.0", "v1.0")])
def test_what_tools_add_to_an_id_is_removed(text, expected):
    assert parse_id(text) == expected


@pytest.mark.parametrize("text", ["", "1.23E+11", "1,23E+11", "#REF!", "a\nb", "x" * 129])
def test_a_blank_or_damaged_id_is_refused(text):
    with pytest.raises(BadCell):
        parse_id(text)


@given(st.emails(), st.sampled_from(["{}", "mailto:{}", "Li, Bo <{}>"]))
def test_an_address_is_taken_out_of_its_wrapping(address, wrapping):
    assert parse_email(wrapping.format(address)) == address


@pytest.mark.parametrize("text", ["Bo Li", "bo @a.example", "a@a.example; b@a.example"])
def test_anything_but_one_address_is_refused(text):
    with pytest.raises(BadCell):
        parse_email(text)
