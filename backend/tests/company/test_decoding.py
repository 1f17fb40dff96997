import pytest
from hypothesis import given
from hypothesis import strategies as st

from countersign.company.decoding import encoding_of, read_lines
from countersign.errors import SetupError


@pytest.fixture(scope="module")
def decode(tmp_path_factory):
    path = tmp_path_factory.mktemp("decoding") / "a.csv"

    def decode(data, stated=None):
        path.write_bytes(data)
        return "".join(read_lines(path, "a.csv", encoding_of(path, "a.csv", stated)))

    return decode


@given(
    text=st.text(st.characters(codec="utf-8", exclude_characters="\0\r\x1a\ufeff")),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_unicode_is_read_back_whatever_its_encoding_and_line_ends(decode, text, encoding, line_end):
    assert decode(f"id\n{text}".replace("\n", line_end).encode(encoding)) == f"id\n{text}"


def test_windows_1252_is_recognised_from_one_late_character(decode):
    text = "plain\n" * 50_000 + "€49\n"
    assert decode(text.encode("cp1252")) == text


def test_the_stated_encoding_is_used_unless_the_file_has_a_byte_order_mark(decode):
    assert decode("Łódź".encode("cp1250"), "windows-1250") == "Łódź"
    assert decode("Łódź".encode("utf-8-sig"), "windows-1250") == "Łódź"


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ("Zoë\n".encode() + "Zoë\n".encode("cp1252"), "line 2: this is not UTF-8, though other lines are"),
        ("id\nСветлана\n".encode("cp1251"), "line 2: this is neither UTF-8 nor Windows-1252.*set encoding"),
        (b"id\n\x81\n", "line 2: this is not windows-1252"),
        ("id\n".encode("utf-16")[:-1], "cut short"),
        (b"PK\x03\x04", "is a workbook"),
    ],
)
def test_bytes_that_would_be_misread_are_refused(decode, data, expected):
    with pytest.raises(SetupError, match=expected):
        decode(data)
