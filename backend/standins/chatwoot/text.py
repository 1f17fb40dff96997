"""What Chatwoot does to the text of an outgoing message: Liquid when it is saved, Markdown when it is shown."""

import re
from collections.abc import Mapping

from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

_LIQUID = re.compile(r"\{\{-?(.*?)-?\}\}?|\{%.*?%\}", re.DOTALL)
# Mentions are looked for in the text as it was saved, before any Markdown is read.
_MENTION = re.compile(r"\(mention://(?:user|team)/(\d+)/.+?\)")
_MARKDOWN = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"])


def through_liquid(text: str, values: Mapping[str, str]) -> str:
    """A variable that is not known becomes nothing, and so does a tag."""
    return _LIQUID.sub(lambda found: values.get((found[1] or "").strip(), ""), text)


def mentioned(text: str) -> list[int]:
    return [int(id) for id in _MENTION.findall(text)]


def as_html(text: str) -> str:
    return str(_MARKDOWN.render(text))


def as_read(text: str) -> str:
    """The words that a person sees."""
    return LexborHTMLParser(as_html(text).replace("</p>", "</p>\n")).text().strip()
