"""Opens a text file in whichever encoding an editor or a spreadsheet saved it."""

import json
import re
from collections.abc import Generator
from itertools import islice
from pathlib import Path

import chardet

from countersign.errors import SetupError

_LINES_SAMPLED = 1000
_CONTROLS_AS_SPACES = bytes.maketrans(bytes(range(32)), b" " * 32)  # chardet takes a few of them for binary data.
_NOT_TEXT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"\x1f\x8b", b"{\\rtf")
_UNDECODED = re.compile("[\udc80-\udcff]")
# Nearly any bytes pass for Windows-1252. These are a word of another script, or the accents and quotes of UTF-8.
_NOT_WESTERN = re.compile(rb"[\xa1-\xff]{5}|\xc3[\xa1-\xba\xbc]|\xe2\x80")
# These pass for it too. With three different accents or signs, neither ranked over 1.8 times as high on Windows-1252
# files of names in 16 languages. With fewer, the ranking is chance.
_LOOKALIKES = ("windows-1250", "mac-roman")
_CLEARLY_BETTER, _FEWEST_ACCENTS = 2, 3


def read_lines(path: Path, name: str, encoding: str) -> Generator[str]:
    """The file's lines, with `\\n` ends and without NUL or byte-order marks. Messages call the file `name`."""
    try:
        with path.open(encoding=encoding, errors="surrogateescape") as file:
            for number, line in enumerate(file, start=1):
                if not line.isascii() and _UNDECODED.search(line):
                    raise _undecodable(name, number, f"this is not {encoding} text")
                yield without_marks(line)
    except UnicodeError:
        raise SetupError(f"{name} is cut short, or is not {encoding} text. Save it again as UTF-8.") from None
    except OSError as error:
        raise _unreadable(name, error) from None


def without_marks(text: str) -> str:
    return text.replace("\0", "").replace("\ufeff", "").replace("\x1a", "")


def encoding_of(path: Path, name: str, stated: str | None = None) -> str:
    """UTF-8 if none of the accepted encodings fits, so that `read_lines` names the line that is not."""
    try:
        with path.open("rb") as file:
            start = file.read(4)
    except OSError as error:
        raise _unreadable(name, error) from None
    if start.startswith(_NOT_TEXT):
        raise SetupError(f"{name} is a workbook, document or archive, not text. Export it as UTF-8 text or CSV.")
    # This reads byte-order marks and zero bytes. chardet misses UTF-16 that has no mark and few Latin letters.
    if (marked := json.detect_encoding(start)) != "utf-8":
        return marked
    return stated or _utf8_or_western(path, name)


def _utf8_or_western(path: Path, name: str) -> str:
    # A large file may have its only accent near the end.
    accented = (line for line in read_lines(path, name, "latin-1") if not line.isascii())
    sample = "".join(islice(accented, _LINES_SAMPLED)).encode("latin-1").translate(_CONTROLS_AS_SPACES)
    found = chardet.detect(sample, include_encodings=["utf-8", "windows-1252"])["encoding"]
    if not found or _NOT_WESTERN.search(sample):
        return "utf-8"
    if found.lower() == "windows-1252" and name.lower().endswith(".csv"):
        _refuse_a_lookalike(sample, name)
    return found.lower()


def _refuse_a_lookalike(sample: bytes, name: str) -> None:
    if sum(byte > 127 for byte in set(sample)) < _FEWEST_ACCENTS:
        return
    ranking = chardet.detect_all(sample, ignore_threshold=True, include_encodings=["windows-1252", *_LOOKALIKES])
    fit = {each["encoding"].lower(): each["confidence"] for each in ranking if each["encoding"]}
    best = max(fit, key=fit.__getitem__, default="windows-1252")
    is_clearly_better = fit.get(best, 0) > _CLEARLY_BETTER * fit.get("windows-1252", 1)
    if is_clearly_better and sample.decode(best, "replace") != sample.decode("windows-1252", "replace"):
        raise SetupError(
            f"{name} looks like {best} text. Save it as UTF-8, or name its encoding with csv.encoding in policy.toml."
        )


def _undecodable(name: str, line: int, cause: str) -> SetupError:
    setting = ", or set encoding under [csv] in policy.toml" if name.lower().endswith(".csv") else ""
    return SetupError(f"{name}, line {line}: {cause}. Save the file as UTF-8{setting}.")


def _unreadable(name: str, error: OSError) -> SetupError:
    return SetupError(f"{name} cannot be read: {error.strerror}. Make it a file that this user may read.")
