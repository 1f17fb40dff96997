"""Opens a text file in whichever encoding an editor or a spreadsheet saved it."""

import codecs
import re
from collections.abc import Generator
from pathlib import Path

from countersign.errors import SetupError

# UTF-32 comes first, since its little-endian mark starts with that of UTF-16.
_BYTE_ORDER_MARKS = {
    (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE): "utf-32",
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "utf-16",
    (codecs.BOM_UTF8,): "utf-8",
}
_UTF16_BY_ZERO_BYTES: dict[tuple[int, ...], str] = {(1, 3): "utf-16-le", (0, 2): "utf-16-be"}
_NOT_TEXT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"\x1f\x8b", b"{\\rtf")
_UNDECODED = re.compile("[\udc80-\udcff]")
# Western words never have this many accented letters in a row. Cyrillic, Greek and Japanese ones do.
_NOT_WESTERN = re.compile("[\udca1-\udcff]{5}")


def read_lines(path: Path, name: str, encoding: str) -> Generator[str]:
    """The file's lines, with `\\n` ends and without NUL or byte-order marks. Messages call the file `name`."""
    try:
        with path.open(encoding=encoding, errors="surrogateescape") as file:
            for number, line in enumerate(file, start=1):
                if not line.isascii() and _UNDECODED.search(line):
                    raise _undecodable(name, number, f"this is not {encoding} text")
                yield line.replace("\0", "").replace("\ufeff", "").replace("\x1a", "")
    except UnicodeError:
        raise SetupError(f"{name} is cut short, or is not {encoding} text. Save it again as UTF-8.") from None
    except OSError as error:
        raise _unreadable(name, error) from None


def encoding_of(path: Path, name: str, stated: str | None = None) -> str:
    """Decided by rule. Statistical detectors misread short files, even ones that are valid UTF-8."""
    try:
        with path.open("rb") as file:
            start = file.read(4)
        if start.startswith(_NOT_TEXT):
            raise SetupError(f"{name} is a workbook, document or archive, not text. Export it as UTF-8 text or CSV.")
        for marks, encoding in _BYTE_ORDER_MARKS.items():
            if start.startswith(marks):
                return encoding
        if unmarked := _UTF16_BY_ZERO_BYTES.get(tuple(place for place, byte in enumerate(start) if not byte)):
            return unmarked
        return stated or _utf8_or_western(path, name)
    except OSError as error:
        raise _unreadable(name, error) from None


def _utf8_or_western(path: Path, name: str) -> str:
    has_utf8, first_other = False, 0
    with path.open(encoding="utf-8", errors="surrogateescape") as file:
        for number, line in enumerate(file, start=1):
            if line.isascii():
                continue
            if _NOT_WESTERN.search(line):
                raise _undecodable(name, number, "this is neither UTF-8 nor Windows-1252")
            if _UNDECODED.search(line):
                first_other = first_other or number
            else:
                has_utf8 = True
    if has_utf8 and first_other:
        raise _undecodable(name, first_other, "this is not UTF-8, though other lines are")
    return "windows-1252" if first_other else "utf-8"


def _undecodable(name: str, line: int, cause: str) -> SetupError:
    setting = ", or set encoding under [csv] in policy.toml" if name.lower().endswith(".csv") else ""
    return SetupError(f"{name}, line {line}: {cause}. Save the file as UTF-8{setting}.")


def _unreadable(name: str, error: OSError) -> SetupError:
    return SetupError(f"{name} cannot be read: {error.strerror}. Make it a file that this user may read.")
