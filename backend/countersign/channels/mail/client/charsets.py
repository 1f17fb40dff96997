"""Turn bytes into text when the label on them may be missing, unknown or wrong."""

import codecs
import re

import chardet
from chardet.registry import lookup_encoding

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
    "iso2022_jp": "iso2022_jp_2",
}
_WITHOUT_A_LABEL = (
    "utf-8 utf-16 iso2022_jp_2 cp1252 cp1251 koi8-r cp1253 cp1255 cp1256 cp932 euc_jp gb18030 cp950 cp949"
)
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufeff]")


def decode(data: bytes, label: str | None) -> str:
    """The text, with no NUL, other stray control character or lone surrogate."""
    codec = _codec(label)
    # Programs write "utf-8" and "us-ascii" on anything, and another label on what is really UTF-8.
    candidates = _WITHOUT_A_LABEL.split() if codec in (None, "utf-8", "ascii") else ["utf-8", codec]
    found = chardet.detect(data, include_encodings=candidates, no_match_encoding=None, compat_names=False)
    return _UNPRINTABLE.sub("", data.decode(found["encoding"] or codec or "utf-8", "replace"))


def _codec(label: str | None) -> str | None:
    name = (label or "").strip(" \"'").lower().removeprefix("x-")[:40]
    try:
        codec = codecs.lookup(_LABELS.get(name, name)).name
    except (LookupError, ValueError):
        return None
    # Python's codecs include some that are no charset, such as `punycode` and `unicode_escape`.
    return lookup_encoding(_SUPERSETS.get(codec, codec))
