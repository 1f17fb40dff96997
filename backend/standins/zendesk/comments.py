"""What Zendesk does to the text of a comment."""

import html
import re
from collections.abc import Mapping

LONGEST_BYTES = 65_535
_PLACEHOLDER = re.compile(r"\{\{(.*?)\}\}|\{%.*?%\}", re.DOTALL)
_BRACES = re.compile(r"&#(?:0*12[35]|x0*7[bd]|0*37|x0*25);|&(?:[lr]brace|[lr]cub|percnt);", re.IGNORECASE)


def expanded(text: str, values: Mapping[str, str]) -> str:
    """A known placeholder gives its value and any other is removed. Entities are read first, so they hide nothing."""
    text = _BRACES.sub(lambda entity: html.unescape(entity[0]), text)
    return _PLACEHOLDER.sub(lambda found: values.get((found[1] or "").strip(), ""), text)


def cut(text: str) -> str:
    return text.encode()[:LONGEST_BYTES].decode(errors="ignore")


def html_of(body: str) -> str:
    """Blank lines collapse, and Markdown's links become links."""
    text = re.sub(r"\[([^\]]+)\]\((https?://[^)\s]+)\)", r'<a href="\2">\1</a>', html.escape(body))
    return "".join(f"<p>{part.replace(chr(10), '<br>')}</p>" for part in re.split(r"\n\s*\n", text))


def text_of(html_body: str) -> str:
    """Styles are not read, so hidden text comes out like any other."""
    lines = re.sub(r"(?i)</(?:p|h\d|ul|blockquote)>", "\n\n", re.sub(r"(?i)<br\s*/?>|</(?:div|li)>", "\n", html_body))
    text = html.unescape(re.sub(r"(?is)<style.*?</style>|<[^>]*>", "", lines)).replace("\xa0", " ")
    return re.sub(r"\n{3,}", "\n\n", text).strip()
