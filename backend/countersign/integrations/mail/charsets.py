"""Turn bytes into text when the label on them may be missing, unknown or wrong."""

import codecs
import re
from contextlib import suppress

import charset_normalizer

_LABELS = {
    "windows-874": "cp874",
    "windows-31j": "cp932",
    "sjis": "cp932",
    "windows-949": "cp949",
    "euc": "euc_jp",
    "mac": "mac_roman",
    "iso-8859-8-i": "iso8859-8",
    "unicode-1-1-utf-7": "utf-7",
}
# Clients name the standard and send their vendor's extension of it.
_SUPERSETS = {
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "iso8859-11": "cp874",
    "tis-620": "cp874",
    "euc_kr": "cp949",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "cp950",
    "shift_jis": "cp932",
    "iso2022_jp": "iso2022_jp_ext",
}
# Python's codecs include some that are no charset, such as `punycode` and `unicode_escape`.
_CHARSET = re.compile(r"utf-|iso|cp\d|koi8|mac-|euc_|gb|big5|shift_jis|tis-|hz")
_MARKS = ((codecs.BOM_UTF8, "utf-8-sig"), (codecs.BOM_UTF16_LE, "utf-16"), (codecs.BOM_UTF16_BE, "utf-16"))
_GUESSES = ["cp1252", "cp1251", "koi8_r", "cp1253", "cp1255", "cp1256", "cp932", "euc_jp", "gb18030", "cp950", "cp949"]
_SAMPLE_BYTES = 4096
_NON_LATIN_WORD = re.compile(rb"[\x80-\xff]{4}|(?:[\x81-\x9f][\x40-\xfc]){4}")
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufeff]")


def decode(data: bytes, label: str | None) -> str:
    """The text, with no NUL, other stray control character or lone surrogate."""
    return _UNPRINTABLE.sub("", _decode(data, _codec(label)))


def _codec(label: str | None) -> str | None:
    name = (label or "").strip(" \"'").lower().removeprefix("x-")[:40]
    try:
        codec = codecs.lookup(_LABELS.get(name, name)).name
    except (LookupError, ValueError):
        return None
    return _SUPERSETS.get(codec, codec) if _CHARSET.match(codec) else None


def _decode(data: bytes, codec: str | None) -> str:
    for mark, marked_codec in _MARKS:
        if data.startswith(mark):
            return data.decode(marked_codec, "replace")
    if codec and codec.startswith(("utf-16", "utf-32")):
        return data.decode(codec, "replace")
    if data.isascii():
        return data.decode("iso2022_jp_ext" if b"\x1b$B" in data else codec or "ascii", "replace")
    # Text in another charset is hardly ever valid UTF-8 by chance, so that outranks the label.
    for candidate in ("utf-8", codec or "utf-8"):
        with suppress(UnicodeError):
            return data.decode(candidate)
    damaged = data.decode(codec or "utf-8", "replace")
    not_ascii = len(damaged) - len(damaged.encode("ascii", "ignore"))
    if damaged.count("\ufffd") * 2 <= not_ascii:
        return damaged
    return data.decode(_guess(data), "replace")


def _guess(data: bytes) -> str:
    """A few accents among ASCII are too little for statistics, and nearly always Windows-1252."""
    word = _NON_LATIN_WORD.search(data)
    if not word:
        return "cp1252"
    start = data.rfind(b"\n", 0, word.start()) + 1
    sample = data[start : start + _SAMPLE_BYTES]
    if len(sample) == _SAMPLE_BYTES:
        sample = sample.rpartition(b"\n")[0] or sample
    best = charset_normalizer.from_bytes(sample, cp_isolation=_GUESSES).best()
    return best.encoding if best else "cp1252"
