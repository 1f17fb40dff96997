import pytest
from hypothesis import given
from hypothesis import strategies as st

from countersign.company.files.decoding import encoding_of, read_lines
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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("cell", ["é", "€49", "£5", "ÉÈ", "“IRMÃ” – ja", "Åsa\x1bØdegård", "plain"])
def test_a_short_file_is_read_rightly_in_every_accepted_encoding(decode, encoding, cell):
    for text in (f"id,name\n1,{cell}", f"id,name\n1,{cell}\n" * 2):
        assert decode(text.encode(encoding)) == text


def test_a_character_that_straddles_the_end_of_the_sample_changes_nothing(decode):
    for padding in range(4):
        text = "a" * padding + "🙂é" * 50_000
        assert decode(text.encode()) == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_with_no_mark_and_few_latin_letters_is_recognised(decode, encoding):
    text = "# " + "ขอคืนเงิน" * 100
    assert decode(text.encode(encoding)) == text


def test_the_stated_encoding_is_used_unless_the_file_has_a_byte_order_mark(decode):
    assert decode("Łódź".encode("cp1250"), "windows-1250") == "Łódź"
    assert decode("Łódź".encode("utf-8-sig"), "windows-1250") == "Łódź"


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ("Zoë\n".encode() + "Zoë\n".encode("cp1252"), "line 2: this is not utf-8"),
        ("id\nСветлана\n".encode("cp1251"), "line 2: this is not utf-8.*set encoding"),
        (b"id\n\x81\n", "line 2: this is not windows-1252"),
        ("id\n".encode("utf-16")[:-1], "cut short"),
        (b"PK\x03\x04", "is a workbook"),
    ],
)
def test_bytes_that_would_be_misread_are_refused(decode, data, expected):
    with pytest.raises(SetupError, match=expected):
        decode(data)


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        ("Łukasz Wałęsa\nMałgorzata Dąbrowska", "windows-1250"),
        ("Jürgen Müller\nKäthe Schäfer\nSören Groß", "mac-roman"),
    ],
)
def test_a_file_that_another_encoding_fits_clearly_better_is_refused_until_that_is_named(decode, names, encoding):
    text = f"name\n{names}\n"
    with pytest.raises(SetupError, match=r"looks like .*csv\.encoding"):
        decode(text.encode(encoding))
    assert decode(text.encode(encoding), encoding) == text


@pytest.mark.parametrize("cell", ["Šimon Žagar", "Žiga", "Søren Kjær", "Iñigo Muñoz", "Hélène", "Þórður", "m³", "20°"])
def test_windows_1252_that_another_encoding_could_also_read_still_loads(decode, cell):
    for rows in (1, 20):
        text = "id,name,email\n" + f"1,{cell},a@firm.example\n" * rows
        assert decode(text.encode("cp1252")) == text
