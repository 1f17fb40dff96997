"""Turn HTML into the lines that a reader sees, with `>` before the quoted ones as in plain mail."""

import re
from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from countersign.channels.mail.client.markup import TagAllowance, parse_html
from countersign.channels.mail.client.styles import Look, Sheet

_BLOCKS = frozenset(
    "address article aside blockquote caption center dd details div dl dt fieldset figcaption figure footer form"
    " h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section summary table tr ul".split()
)
_SPACED = frozenset("h1 h2 h3 h4 h5 h6 hr p".split())
_QUOTE_CLASSES = frozenset("gmail_attr yahoo_quoted protonmail_quote moz-forward-container zmail_extra".split())
_QUOTE_IDS = frozenset("mail-editor-reference-message-container olk_src_body_section".split())
_STARTS_OF_HISTORY = frozenset(["divrplyfwdmsg"])  # Outlook closes it before the message that it introduces.
_DEEPEST_MARKED_QUOTE = 10
_SPACES = re.compile(r"[ \t\r\n\f]+")
_CONTROLS = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ufeff]")  # An entity can spell them.
_OFFICE_DESCRIPTION = re.compile(r"automatically generated|AI-generated content|Image removed by sender")
_FEWEST_WORDS_OF_A_DESCRIPTION = 3


@dataclass(frozen=True)
class Hidden:
    """Text that no reader sees."""

    line: int
    text: str
    quoted: bool


@dataclass
class Body:
    lines: list[str] = field(default_factory=list)
    hidden: list[Hidden] = field(default_factory=list)

    def extend(self, other: "Body") -> None:
        self.hidden += [Hidden(len(self.lines) + one.line, one.text, one.quoted) for one in other.hidden]
        self.lines += other.lines


@dataclass(frozen=True)
class _Context:
    look: Look
    quote_depth: int = 0
    preformatted: bool = False


@dataclass(frozen=True)
class _Closing:
    breaks: int
    link: str
    pieces_before: int


def render(source: str, tags: TagAllowance) -> Body:
    document, css = parse_html(source, tags)
    page = _Page(Sheet(css))
    root = document.root and (document.root.parent or document.root)
    # A stack, since HTML may nest deeper than Python recurses.
    pending: list[tuple[LexborNode | _Closing, _Context]] = [(root, _Context(Look()))] if root else []
    while pending:
        node, context = pending.pop()
        if isinstance(node, _Closing):
            page.close(node, context)
        elif node.is_text_node:
            page.write(node.text_content or "", context)
        elif node.is_comment_node:
            page.aside(node.comment_content or "", context)
        elif node.tag != "title":
            closing, inner = page.open(node, context)
            pending.append((closing, inner))
            pending.extend((child, inner) for child in reversed(list(node.iter(include_text=True))))
    return page.finished()


class _Page:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._body = Body()
        self._line: list[str] = []
        self._line_depth = 0
        self._concealed: list[str] = []
        self._concealed_in_quote = False
        self._in_history = False
        self._pieces, self._last_piece = 0, ""

    def open(self, node: LexborNode, outer: _Context) -> tuple[_Closing, _Context]:
        tag = (node.tag or "").removeprefix("x-")
        attributes = {name: value or "" for name, value in node.attributes.items()} if node.is_element_node else {}
        style = self._sheet.style_of(tag, attributes)
        inner = _Context(
            outer.look.under(style),
            outer.quote_depth + _is_quote(tag, attributes, node),
            outer.preformatted or tag == "pre" or style.get("white-space", "").startswith("pre"),
        )
        if not outer.quote_depth and attributes.get("id", "").lower().removeprefix("x_") in _STARTS_OF_HISTORY:
            self._in_history = True
        # Outlook writes each line as a paragraph without margins.
        spaced = tag in _SPACED and "mso" not in attributes.get("class", "").lower()
        breaks = 2 if spaced else int(tag in _BLOCKS)
        self._break(breaks, inner)
        if tag == "br" and not inner.look.removed:
            self._end_line(inner)
        elif tag in ("td", "th", "br"):
            self.write(" ", inner)
        elif tag == "img" and _describes(attributes.get("alt", "")):
            self.aside(attributes["alt"], inner)
        link = attributes.get("href", "").strip() if tag == "a" else ""
        return _Closing(breaks, link, self._pieces), inner

    def close(self, closing: _Closing, context: _Context) -> None:
        labelled = self._pieces > closing.pieces_before
        if labelled and re.fullmatch(r"https?://\S+", closing.link) and not _shows(self._last_piece, closing.link):
            self.write(f" <{closing.link}>", context)
        self._break(closing.breaks, context)

    def write(self, text: str, context: _Context) -> None:
        text = _CONTROLS.sub("", text)
        if context.look.hides:
            self._concealed.append(text)
            self._concealed_in_quote = bool(self._depth(context))
            if text.strip():
                return
        elif text.strip():
            self._end_concealed()
            self._pieces, self._last_piece = self._pieces + 1, text
        elif self._concealed:
            self._concealed.append(" ")
        if context.look.removed:
            return
        first, *others = text.split("\n") if context.preformatted else [_SPACES.sub(" ", text)]
        self._append(first, context)
        for line in others:
            self._end_line(context)
            self._append(line, context)

    def aside(self, text: str, context: _Context) -> None:
        self._body.hidden.append(Hidden(len(self._body.lines), _CONTROLS.sub("", text), bool(self._depth(context))))

    def finished(self) -> Body:
        self._break(1, _Context(Look()))
        self._end_concealed()
        return self._body

    def _depth(self, context: _Context) -> int:
        return min(context.quote_depth + self._in_history, _DEEPEST_MARKED_QUOTE)

    def _append(self, text: str, context: _Context) -> None:
        if not context.preformatted and (not self._line or self._line[-1].endswith(" ")):
            text = text.lstrip(" ")
        if not text:
            return
        if self._line and self._line_depth != self._depth(context):
            self._end_line(context)
        self._line.append(text)
        self._line_depth = self._depth(context)

    def _break(self, breaks: int, context: _Context) -> None:
        """One ends the line, and two leave an empty one as well."""
        if breaks and self._concealed:
            self._concealed.append("\n")
        if not breaks or context.look.removed:
            return
        if self._line:
            self._end_line(context)
        if breaks == 2 and self._body.lines and self._body.lines[-1].strip("> "):
            self._end_line(context)

    def _end_line(self, context: _Context) -> None:
        depth = self._line_depth if self._line else self._depth(context)
        line = "".join(self._line).replace("\xa0", " ")
        self._body.lines.append((f"{'>' * depth} {line}" if depth else line).rstrip())
        self._line = []

    def _end_concealed(self) -> None:
        if self._concealed:
            self._body.hidden.append(Hidden(len(self._body.lines), "".join(self._concealed), self._concealed_in_quote))
            self._concealed = []


def _is_quote(tag: str, attributes: dict[str, str], node: LexborNode) -> bool:
    classes = {name.removeprefix("x_") for name in attributes.get("class", "").lower().split()}
    if tag == "blockquote":
        # Gmail's button for indenting makes one with no border.
        style = attributes.get("style", "").lower().replace(" ", "")
        return bool(classes or "type" in attributes or "border:none" not in style or "border-left" in style)
    if "gmail_quote" in classes:
        # In a reply it also holds the answers between the quotes. In a forward it holds no quote of its own.
        return not any(child.tag == "blockquote" for child in node.iter())
    return bool(classes & _QUOTE_CLASSES) or attributes.get("id", "").lower().removeprefix("x_") in _QUOTE_IDS


def _describes(alt: str) -> bool:
    return len(alt.split()) >= _FEWEST_WORDS_OF_A_DESCRIPTION and not _OFFICE_DESCRIPTION.search(alt)


def _shows(label: str, link: str) -> bool:
    return label.strip().rstrip("/").endswith(link.partition("//")[2].rstrip("/").removeprefix("www."))
