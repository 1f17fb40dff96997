import contextlib
from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from countersign.company.files.tables.cells import BadCell
from countersign.company.files.tables.times import TimeReader
from tests.company_folders import NOW

BERLIN = ZoneInfo("Europe/Berlin")
moments = st.datetimes(
    datetime.fromisoformat("2000-01-01"), datetime.fromisoformat("2027-01-01"), timezones=st.just(UTC)
)


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3 days ago", "2026-11-28 12:00"),
        ("in 12 days", "2026-12-13 12:00"),
        ("In 1 hour", "2026-12-01 13:00"),
        ("in 11 months", "2027-11-01 12:00"),
        ("1 year ago", "2025-12-01 12:00"),
        ("1.5 Hours ago", "2026-12-01 10:30"),
        ("2026-03-04", "2026-03-04"),
        ("2026/3/4 9:05", "2026-03-04 09:05"),
        ("2026-03-04 15:30:00+01", "2026-03-04 14:30"),
        ("2026-03-04 15:30 GMT-5", "2026-03-04 20:30"),
        ("20260304T153000Z", "2026-03-04 15:30"),
        ("25.03.26", "2026-03-25"),
        ("3/25/2026 12:10 AM", "2026-03-25 00:10"),
        ("04/04/2026", "2026-04-04"),
        ("4-Mar-26", "2026-03-04"),
        ("March 4th, 2026 at 3 p.m.", "2026-03-04 15:00"),
        ("Wed, 04 Mar 2026 15:30:00 +0000", "2026-03-04 15:30"),
        ("4. März 2026", "2026-03-04"),
        ("mar. 7 avr. 2026", "2026-04-07"),
        ("2026年3月4日", "2026-03-04"),
        ("46085.5", "2026-03-04 12:00"),
        ("1772638200", "2026-03-04 15:30"),
    ],
)
def test_a_time_is_read_in_its_common_spellings(text, expected):
    assert TimeReader(NOW).parse(text) == utc(expected)


@given(moments, st.integers(-720, 840), st.sampled_from("T "))
def test_iso_8601_is_read_to_the_microsecond_in_any_offset(moment, minutes, separator):
    text = moment.astimezone(timezone(timedelta(minutes=minutes))).isoformat(separator)
    assert TimeReader(NOW).parse(text, BERLIN) == moment


@given(
    st.lists(moments, min_size=1, max_size=4),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m/%d/%y", "%d/%m/%y", "%y-%m-%d", "%d %b %Y"]),
)
def test_a_file_in_one_spelling_is_read_rightly_or_names_the_setting(times, spelling):
    texts = [f"{moment:{spelling} %I:%M:%S.%f %p}" for moment in times]
    reader = TimeReader(NOW, others=lambda: texts)
    try:
        outcome = [reader.parse(text) for text in texts]
    except BadCell as error:
        outcome = str(error)
    assert outcome == times or "Set date_order" in outcome


@pytest.mark.parametrize(
    "others", [[], ["05/06/2026"], ["25/03/2026", "03/25/2026"]], ids=["alone", "no help", "at odds"]
)
def test_an_unsettled_date_gives_both_meanings_and_the_setting(others):
    with pytest.raises(BadCell, match=r'may be 3 April 2026 or 4 March 2026.*date_order = "dmy" or "mdy"'):
        TimeReader(NOW, others=lambda: others).parse("03/04/2026")


@pytest.mark.parametrize(
    ("order", "other", "expected"), [("dmy", "25/03/2026", "2026-04-03"), ("mdy", "03/25/2026", "2026-03-04")]
)
def test_another_row_or_the_setting_settles_a_date(order, other, expected):
    assert TimeReader(NOW, others=lambda: [other]).parse("03/04/2026") == utc(expected)
    assert TimeReader(NOW, order).parse("03/04/2026") == utc(expected)


def test_a_date_that_contradicts_the_setting_is_refused():
    with pytest.raises(BadCell, match="does not fit date_order"):
        TimeReader(NOW, "mdy").parse("25/03/2026")


def test_a_time_with_no_zone_is_in_the_one_given():
    assert TimeReader(NOW).parse("2026-07-01 12:00", BERLIN) == utc("2026-07-01 10:00")


@pytest.mark.parametrize("text", ["2026-03-29 02:30", "2026-10-25 02:30"])
def test_a_time_in_the_hour_when_clocks_change_needs_its_offset(text):
    with pytest.raises(BadCell, match="clocks changed"):
        TimeReader(NOW).parse(text, BERLIN)


@pytest.mark.parametrize(
    "text",
    ["", "2026", "March 2026", "4 March", "2026-02-30", "2026-03-04 15:30 CST", "2026-03-04 15:30 pm", "1970-01-01"],
)
def test_a_partial_or_impossible_time_is_refused(text):
    with pytest.raises(BadCell, match="is not a time"):
        TimeReader(NOW).parse(text)


@given(
    st.text("0123456789-/.: TZ+apm", max_size=25) | st.from_regex(r"[0-9]{1,12} weeks ago", fullmatch=True) | st.text()
)
def test_any_text_gives_a_time_or_a_message(text):
    with contextlib.suppress(BadCell):
        assert TimeReader(NOW).parse(text).tzinfo is UTC
