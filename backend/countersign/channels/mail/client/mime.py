"""Split a message into its MIME parts.

The standard library's parser tests every line against every open boundary in Python, and cannot be stopped at a limit.
This one searches the bytes in place, and leaves an attached message as it came.
"""

import binascii
import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass

from countersign.channels.mail.client.headers import Headers
from countersign.channels.mail.client.letter import Unreadable
from countersign.channels.mail.client.limits import MAX_HEADER_BYTES, MAX_NESTING, MAX_PARTS, Allowance

_LEAD_IN = re.compile(rb"(?:\xef\xbb\xbf)?\s*+(?:>?From (?![ \t]*+:)[^\n]*+\n)?")
# A value goes on over indented lines, and over one that lost its indent if a well-known header comes next.
_FIELD = re.compile(
    rb"([!-9;-~]++)[ \t]*+:([^\n]*+(?:\n[ \t][^\n]*+"
    rb"|\n(?![!-9;-~]++[ \t]*+:)[^\r\n][^\n]*+(?=\n(?i:content-[\w-]++|mime-version|message-id|date|from|to):))*)\n?"
)
_LINE_BREAK = re.compile(rb"\r?\n")
_MEDIA_TYPE = re.compile(r"[a-z0-9.+-]{1,60}/[a-z0-9.+_-]{1,120}")
_LONGEST_BOUNDARY = 200
_FIRST_DELIMITER = re.compile(rb"\n--([!-~][ -~]{0,%d}?)[ \t]*+\r?\n(?i:content-)" % _LONGEST_BOUNDARY)
_STARTS_AS_BASE64 = re.compile(rb"\s*+(?:[A-Za-z0-9+/=]{40}|[A-Za-z0-9+/=]*+[ \t]*+(?:[\r\n]|\Z))")
_NOT_BASE64 = bytes(byte for byte in range(256) if not re.match(rb"[A-Za-z0-9+/=]", bytes([byte])))
_MOST_BASE64_RUNS = 1000


@dataclass(frozen=True)
class Part:
    headers: Headers
    media_type: str
    encoded: memoryview
    children: tuple["Part", ...] = ()

    @property
    def charset(self) -> str:
        return self.headers.parameter("content-type", "charset")

    def content(self) -> bytes:
        data = bytes(self.encoded)
        match self.headers.keyword("content-transfer-encoding"):
            case "base64" if _STARTS_AS_BASE64.match(data):
                return _from_base64(data)
            case "quoted-printable":
                # Some servers leave a space after the sign that joins two lines.
                return binascii.a2b_qp(data.replace(b"= \r\n", b"").replace(b"= \n", b""))
        return data

    def walk(self) -> Iterator["Part"]:
        yield self
        for child in self.children:
            yield from child.walk()


def parse(raw: bytes) -> Part:
    raw, start = _from_its_first_header(raw)
    return _Splitter(raw).part(start, len(raw), "text/plain", 0)


def without_its_body(raw: bytes) -> bytes:
    """The same headers above an empty text."""
    raw, start = _from_its_first_header(raw)
    headers, _ = _Splitter(raw).headers(start, len(raw))
    kept = {name: values for name, values in headers.fields.items() if not name.startswith("content-")}
    return b"".join(b"%s: %s\r\n" % (name.encode(), value) for name in kept for value in kept[name]) + b"\r\n"


def _from_its_first_header(raw: bytes) -> tuple[bytes, int]:
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raw = raw.decode("utf-16", "replace").encode()
    if b"\n" not in raw.rstrip():
        raw = raw.replace(b"\r", b"\n")
    lead_in = _LEAD_IN.match(raw)
    return raw, lead_in.end() if lead_in else 0


class _Splitter:
    def __init__(self, raw: bytes) -> None:
        self._raw = raw
        self._parts = Allowance(MAX_PARTS, "parts")
        self._header_bytes = Allowance(MAX_HEADER_BYTES, "bytes of headers")

    def part(self, start: int, end: int, default_type: str, depth: int) -> Part:
        if depth > MAX_NESTING:
            raise Unreadable(f"The message's parts are nested more than {MAX_NESTING} deep.")
        self._parts.spend(1)
        headers, start = self.headers(start, end)
        media_type = headers.keyword("content-type")
        if not _MEDIA_TYPE.fullmatch(media_type):
            media_type = default_type
        encoded = memoryview(self._raw)[start:end]
        if not media_type.startswith("multipart/"):
            return Part(headers, media_type, encoded)
        child_type = "message/rfc822" if media_type == "multipart/digest" else "text/plain"
        boundary = headers.parameter("content-type", "boundary").strip().encode()
        spans = self._spans(boundary, start, end) or self._spans(self._boundary_in_use(start, end), start, end)
        children = tuple(self.part(*span, child_type, depth + 1) for span in spans)
        return Part(headers, media_type if children else "text/plain", encoded, children)

    def headers(self, start: int, end: int) -> tuple[Headers, int]:
        """The headers, and where the body starts."""
        fields: dict[str, list[bytes]] = {}
        while field := _FIELD.match(self._raw, start, min(end, start + MAX_HEADER_BYTES + 1)):
            self._header_bytes.spend(field.end() - start)
            value = re.sub(rb"\n(?![ \t])|\r", b" ", field[2].replace(b"\r\n", b"\n")).replace(b"\n", b"")
            fields.setdefault(field[1].decode().lower(), []).append(value.strip())
            start = field.end()
        blank_line = _LINE_BREAK.match(self._raw, start, end)
        return Headers(fields), blank_line.end() if blank_line else start

    def _boundary_in_use(self, start: int, end: int) -> bytes:
        """For a multipart that names no boundary, or the wrong one."""
        delimiter = _FIRST_DELIMITER.search(self._raw, max(start - 1, 0), min(end, start + 4096))
        return delimiter[1] if delimiter else b""

    def _spans(self, boundary: bytes, start: int, end: int) -> list[tuple[int, int]]:
        if not 0 < len(boundary) <= _LONGEST_BOUNDARY:
            return []
        delimiters = re.compile(rb"\n--%s(--)?[ \t]*+\r?(?=\n|\Z)" % re.escape(boundary))
        spans: list[tuple[int, int]] = []
        opened: int | None = None
        for delimiter in delimiters.finditer(self._raw, max(start - 1, 0), end):
            if opened is not None:
                closed = delimiter.start() - (self._raw[delimiter.start() - 1] == ord("\r"))
                spans.append((opened, max(opened, closed)))
            if delimiter[1] or len(spans) > MAX_PARTS:
                return spans
            opened = min(delimiter.end() + 1, end)
        return spans if opened is None else [*spans, (opened, end)]


def _from_base64(data: bytes) -> bytes:
    """Some senders leave the padding out, and some pad in the middle."""
    runs = re.split(rb"=+", data.translate(None, _NOT_BASE64), maxsplit=_MOST_BASE64_RUNS)
    if len(runs) > _MOST_BASE64_RUNS:
        raise Unreadable("A part of the message is not valid base64.")
    return b"".join(binascii.a2b_base64((run[:-1] if len(run) % 4 == 1 else run) + b"==") for run in runs)
