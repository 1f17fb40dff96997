"""The header block of a message or a part, and the syntax that its fields share."""

import binascii
import re
from collections.abc import Iterator
from dataclasses import dataclass
from email.errors import HeaderParseError
from email.header import decode_header
from urllib.parse import unquote_to_bytes

from countersign.channels.mail.client.charsets import decode

_LONGEST_PHRASE = 8000
_ENCODED_WORDS = re.compile(r"(?:=\?[\w*.:-]++\?[bq]\?[ ->@-~]*+\?=(?:\s++(?==\?))?)+", re.IGNORECASE | re.ASCII)
_LANGUAGE = re.compile(r"\*.*")
_PIECE = re.compile(r'"(?:[^"\\]|\\.)*"|[^"(]++|.', re.DOTALL)
_IN_COMMENT = re.compile(r"\\.|[()]", re.DOTALL)
_PARAMETER = re.compile(rb'[;\s]([\w-]++)(?:\*(\d{1,3}))?(\*)?\s*+=\s*+(?:"((?:[^"\\]|\\.)*)"?|([^;]*+))')


@dataclass(frozen=True)
class Headers:
    fields: dict[str, list[bytes]]  # By name in lower case: unfolded, topmost first.
    charset: str | None = None  # The likeliest one for raw 8-bit values.

    def __contains__(self, name: str) -> bool:
        return name in self.fields

    def all(self, name: str) -> list[str]:
        return [self._text(value) for value in self.fields.get(name, ())]

    def first(self, name: str) -> str:
        return self._text(self.fields.get(name, [b""])[0])

    def keyword(self, name: str) -> str:
        return keyword_of(self.first(name))

    def parameter(self, name: str, parameter: str) -> str:
        """A parameter of a MIME header, put together from its pieces if RFC 2231 has split it."""
        plain, charset = b"", None
        pieces: dict[int, bytes] = {}
        for found in _PARAMETER.finditer(self.fields.get(name, [b""])[0]):
            key, number, escaped, quoted, bare = found.groups()
            if key.lower() != parameter.encode():
                continue
            value = bare.strip() if quoted is None else re.sub(rb'\\(["\\])', rb"\1", quoted)
            if number is None and not escaped:
                plain = plain or value
                continue
            if escaped and not int(number or 0) and value.count(b"'") >= 2:
                label, _, value = value.split(b"'", 2)
                charset = label.decode("latin-1")
            pieces[int(number or 0)] = unquote_to_bytes(value) if escaped else value
        return decode(b"".join(pieces[number] for number in sorted(pieces)) or plain, charset)

    def _text(self, value: bytes) -> str:
        """A body in UTF-7 or UTF-16 says nothing of its headers."""
        unrelated = value.isascii() or "utf" in (self.charset or "").lower()
        return decode(value, None if unrelated else self.charset).strip()


def keyword_of(value: str) -> str:
    """The first word in lower case, without comments and parameters."""
    words = "".join(piece for piece in pieces_of(value) if piece[0] != "(").partition(";")[0].split()
    return words[0].strip('"').lower() if words else ""


def phrase(value: str) -> str:
    """A subject or a name on one line, with the encoded words of RFC 2047 decoded."""
    return " ".join(_ENCODED_WORDS.sub(_decoded_words, value[:_LONGEST_PHRASE]).split())


def pieces_of(value: str) -> Iterator[str]:
    """Quoted strings, comments and the runs between them. A quote or bracket that is never closed comes alone."""
    position = 0
    while found := _PIECE.match(value, position):
        end = _end_of_comment(value, position) if found[0] == "(" else found.end()
        if end is None or found[0] == '"':
            yield found[0]
            yield from filter(None, [re.sub(r'["(]', " ", value[found.end() :])])
            return
        yield value[position:end]
        position = end


def _end_of_comment(value: str, start: int) -> int | None:
    depth = 0
    for mark in _IN_COMMENT.finditer(value, start):
        depth += {"(": 1, ")": -1}.get(mark[0], 0)
        if not depth:
            return mark.end()
    return None


def _decoded_words(words: re.Match[str]) -> str:
    """Neighbours are decoded together, since clients split a character between two."""
    try:
        return "".join(
            decode(data, _LANGUAGE.sub("", label or "")) if isinstance(data, bytes) else data
            for data, label in decode_header(words[0])
        )
    except (HeaderParseError, binascii.Error):
        return words[0]
