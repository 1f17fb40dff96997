"""Turn Markdown into sections of plain text that can go in an e-mail. The marks go; the words stay as they are."""

import html
import re
from dataclasses import dataclass, field

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_BELOW_EVERY_HEADING = 7
_MARKUP = re.compile(r"<(script|style)\b.*?(?:</\1>|\Z)|<[^<>]*>", re.IGNORECASE | re.DOTALL)
_HTML_TAG = re.compile(
    r"</?(?:a|b|blockquote|br|center|code|details|div|em|font|h[1-6]|hr|i|iframe|img|kbd|li|mark|ol|p|pre|section"
    r"|small|span|strong|sub|summary|sup|table|tbody|td|th|thead|tr|u|ul|video)(?:\s[^<>]*)?/?>",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Section:
    level: int  # 1 for "#", 2 for "##", and 0 above the first heading.
    headings: tuple[str, ...]  # Those that it lies under, ending with its own.
    blocks: list[str] = field(default_factory=list)  # Each paragraph, list, table or piece of code.


def sections_of(markdown: str) -> list[Section]:
    sections = [Section(0, ())]
    for node in SyntaxTreeNode(_PARSER.parse(markdown)).children:
        text = _block(node).strip()
        if text and (level := _heading_level(node, text)):
            parent = next(section for section in reversed(sections) if section.level < level)
            sections.append(Section(level, (*parent.headings, text)))
        elif text:
            sections[-1].blocks.append(text)
    return sections


def _heading_level(node: SyntaxTreeNode, text: str) -> int | None:
    if node.type == "heading":
        return int(node.tag.removeprefix("h"))
    # Lists of common questions often set each one in bold instead.
    is_bold = node.type == "paragraph" and node.children[0].content.startswith("**")
    return _BELOW_EVERY_HEADING if is_bold and text.endswith("?") else None


def _block(node: SyntaxTreeNode) -> str:
    match node.type:
        case "inline":
            return _inline(node).strip()
        case "fence" | "code_block":
            return node.content.rstrip()
        case "html_block":
            text = html.unescape(_MARKUP.sub(" ", node.content))
            return "\n".join(" ".join(line.split()) for line in text.splitlines() if line.strip())
        case "bullet_list":
            return "\n".join(_item("-", item) for item in node.children)
        case "ordered_list":
            numbered = enumerate(node.children, start=int(node.attrs.get("start", 1)))
            return "\n".join(_item(f"{number}.", item) for number, item in numbered)
        case "table":
            names, *rows = ([_block(cell) for cell in row.children] for part in node.children for row in part.children)
            return "\n".join(_row(names, cells) for cells in rows)
        case _:
            return "\n".join(filter(None, map(_block, node.children)))


def _item(marker: str, item: SyntaxTreeNode) -> str:
    return f"{marker} " + _block(item).replace("\n", "\n  ")


def _row(names: list[str], cells: list[str]) -> str:
    """Columns do not line up in an e-mail, so each cell is given the name of its column."""
    pairs = zip(names, cells, strict=True)
    return "- " + "; ".join(f"{name}: {cell}" if name else cell for name, cell in pairs if cell)


def _inline(node: SyntaxTreeNode) -> str:
    inner = "".join(map(_inline, node.children))
    match node.type:
        case "text" | "code_inline":
            return node.content
        case "softbreak":
            return " "
        case "hardbreak":
            return "\n"
        case "image" | "s":  # What is struck out is no longer true.
            return ""
        case "html_inline":
            if node.content.lower().startswith("<br"):
                return " "
            # Anything but a tag is a placeholder, as in "Bearer <token>".
            return "" if _HTML_TAG.fullmatch(node.content) else node.content
        case "link":
            address = str(node.attrs["href"]).removeprefix("mailto:")
            # A link to another doc or a heading leads nowhere from an e-mail.
            is_worth_showing = address != inner and ("://" in address or "@" in address)
            return f"{inner} ({address})" if is_worth_showing else inner
        case _:
            return inner
