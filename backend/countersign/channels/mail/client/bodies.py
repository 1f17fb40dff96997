"""Choose which parts are the body of a message, and read them. The others are its attachments."""

import re

from countersign.channels.mail.client import mime, quoting, signed, tnef
from countersign.channels.mail.client.attachments import attachment_of, given_name
from countersign.channels.mail.client.charsets import decode
from countersign.channels.mail.client.letter import Attachment, Unreadable
from countersign.channels.mail.client.limits import MAX_BODY_BYTES, MAX_LINES, Allowance
from countersign.channels.mail.client.markup import TagAllowance
from countersign.channels.mail.client.mime import Part
from countersign.channels.mail.client.rendering import Body, Hidden, render

_TNEF = ("application/ms-tnef", "application/vnd.ms-tnef")
_MOST_WRAPPERS = 3
_SIGNATURES = {"application/pkcs7-signature", "application/x-pkcs7-signature", "application/pgp-signature"}
_LINE_END = re.compile("\r\n|[\n\r\x0b\x0c\x85\u2028\u2029]")
_EMBEDDED_IMAGE = re.compile(rb"""(?<=["'(=])data:image/[\w.+-]++;base64,[\w+/=\r\n]++(?=["')>])""")
_META_CHARSET = re.compile(rb"""<meta[^<>]{1,200}charset=["']?([\w-]++)""", re.IGNORECASE)
_STARTS_AS_HTML = re.compile(rb"\s*+<(?:!doctype html|html[\s>])", re.IGNORECASE)
_POINTS_TO_HTML = re.compile(r"html|browser|(?:plain.|no )text|mime", re.IGNORECASE)
_LONGEST_STUB = 500
_MARKER = re.compile(r"\W*+[a-z0-9_-]{0,30}\W*+", re.IGNORECASE)  # As in <!--StartFragment-->, or mere padding.


def contents_of(message: Part) -> tuple[Body, tuple[Attachment, ...]]:
    is_sealed = message.media_type in signed.SMIME_TYPES and not signed.signed_content(message)
    if is_sealed or message.media_type == "multipart/encrypted":
        raise Unreadable("The message is encrypted, or its signed content is damaged.")
    reader = _Reader()
    return reader.read(message), tuple(reader.attachments)


class _Reader:
    def __init__(self) -> None:
        self.attachments: list[Attachment] = []
        self._bytes = Allowance(MAX_BODY_BYTES, "bytes of text")
        self._lines = Allowance(MAX_LINES, "lines of text")
        self._tags = TagAllowance()
        self._wrappers = 0

    def read(self, part: Part) -> Body:
        if part.media_type == "multipart/alternative":
            return self._best_of(part.children)
        if signed.is_smime(part) and self._may_unwrap() and (content := signed.signed_content(part)):
            return self.read(mime.parse(content))
        if _is_tnef(part):
            return self._packed(part)
        body = Body()
        for child in part.children:
            if _is_tnef(child):
                # Outlook mostly repeats the text outside the file.
                packed = self._packed(child)
                body = packed if 2 * len(_words(body)) < len(_words(packed)) else body
            elif not (part.media_type == "multipart/signed" and child.media_type in _SIGNATURES):
                body.extend(self.read(child))
        if _is_text(part):
            body = self._text(part)
        elif not part.children:
            self.attachments.append(attachment_of(part))
        return body

    def _may_unwrap(self) -> bool:
        self._wrappers += 1
        return self._wrappers <= _MOST_WRAPPERS

    def _packed(self, part: Part) -> Body:
        """The file is kept too, since it can hold more than text and attachments."""
        self.attachments.append(attachment_of(part))
        content = tnef.as_mime(part.content()) if self._may_unwrap() else None
        return self.read(mime.parse(content)) if content else Body()

    def _best_of(self, alternatives: tuple[Part, ...]) -> Body:
        plain, rich = Body(), Body()
        for alternative in alternatives:
            body = self.read(alternative)
            if alternative.media_type == "text/plain" and not _words(plain):
                plain = body
            elif _words(body) or body.hidden:
                rich = body
        if not _words(rich):
            return Body(plain.lines, [Hidden(0, one.text, one.quoted) for one in rich.hidden])
        # A plain part that was made from the HTML shows its hidden text, and may lack the marks of a quote.
        return rich if rich.hidden or _is_stub(plain, rich) or _misses_a_quote(plain, rich) else plain

    def _text(self, part: Part) -> Body:
        data = part.content()
        if part.media_type == "text/html" or _STARTS_AS_HTML.match(data):
            return self._html(data, part.charset)
        self._bytes.spend(len(data))
        lines = _LINE_END.split(decode(data, part.charset).rstrip(), maxsplit=MAX_LINES)
        self._lines.spend(len(lines))
        if part.headers.parameter("content-type", "format").lower() == "flowed":
            lines = _unflowed(lines, part.headers.parameter("content-type", "delsp").lower() == "yes")
        return Body([line.replace("\ufffc", "").rstrip() for line in lines])  # Apple's mark for an attachment's place.

    def _html(self, data: bytes, charset: str) -> Body:
        data = _EMBEDDED_IMAGE.sub(b"", data)
        self._bytes.spend(len(data))
        meta = _META_CHARSET.search(data, 0, 4096)
        body = render(decode(data, charset or (meta[1].decode() if meta else None)), self._tags)
        self._lines.spend(len(body.lines))
        return Body(body.lines, [hidden for hidden in body.hidden if not _MARKER.fullmatch(hidden.text)])


def _is_tnef(part: Part) -> bool:
    return part.media_type in _TNEF or given_name(part).lower() == "winmail.dat"


def _is_text(part: Part) -> bool:
    attached = part.headers.keyword("content-disposition") == "attachment" or given_name(part)
    return part.media_type in ("text/plain", "text/html") and not attached


def _words(body: Body) -> str:
    return " ".join(" ".join(body.lines).split())


def _is_stub(plain: Body, rich: Body) -> bool:
    """Empty, or a note that the message is in the HTML."""
    words = _words(plain)
    return len(words) <= _LONGEST_STUB and bool(_POINTS_TO_HTML.search(words) or 3 * len(words) < len(_words(rich)))


def _misses_a_quote(plain: Body, rich: Body) -> bool:
    return any(quoting.quoted_lines(rich.lines)) and not any(quoting.quoted_lines(plain.lines))


def _unflowed(lines: list[str], delete_space: bool) -> list[str]:
    """RFC 3676: a line that ends in a space goes on in the next, if that is quoted as deeply."""
    paragraphs: list[list[str]] = []
    open_depth = None
    for line in lines:
        depth = len(line) - len(line.lstrip(">"))
        words = line[depth:].removeprefix(" ")
        if depth != open_depth or words == "-- " or not words:
            paragraphs.append([f"{'>' * depth} " if depth else ""])
        flows = words.endswith(" ") and words != "-- "
        paragraphs[-1].append(words[:-1] if flows and delete_space else words)
        open_depth = depth if flows else None
    return ["".join(paragraph) for paragraph in paragraphs]
