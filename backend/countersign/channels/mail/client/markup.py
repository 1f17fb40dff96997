"""Parse HTML in bounded time.

The standard's algorithm is quadratic in depth, in the attributes of one tag and in the options of a `<select>`, and
copies every unclosed `<b>` or `<font>` into each later paragraph. So the tags are counted and written again for the
parser, with few attributes, and under names that it gives no special treatment unless they are about layout.
"""

import re

from selectolax.lexbor import LexborHTMLParser

from countersign.channels.mail.client.limits import MAX_TAG_DEPTHS, MAX_TAGS, Allowance

_ATTRIBUTE = r"""([^\s/>][^\s/>=]*+)(?:\s*+=\s*+(?:"([^"]*+)"?|'([^']*+)'?|([^\s>]*+)))?"""
_ATTRIBUTES = re.compile(_ATTRIBUTE, re.ASCII)
_MARKUP = re.compile(
    r"<!--(?:-?>|(?P<comment>.*?)(?:--!?>|\Z))"
    r"|<(?P<code>style|script)(?=[\s/>])[^>]*+>?(?P<source>.*?)(?:</(?P=code)[^>]*+>?|\Z)"
    r"|<(?P<address>[\w.+-]++@[\w.-]++)>"
    r"""|<(?P<closes>/?)(?P<name>[a-z][^\s/>]*+)"""
    r"""(?P<attributes>(?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+))*)>?"""
    r"|<!\[cdata\[(?P<cdata>.*?)(?:\]\]>|\Z)|<[!?][^>]*+>?|<",
    re.DOTALL | re.IGNORECASE | re.ASCII,
)
_KEPT_ATTRIBUTES = frozenset("alt background bgcolor class color hidden href id style text type".split())
_EMPTY = frozenset("area base br col embed hr img input link meta source track wbr".split())
_LAYOUT = _EMPTY.union(
    "blockquote body caption center colgroup dd div dl dt h1 h2 h3 h4 h5 h6 head html li ol p pre".split(),
    "table tbody td tfoot th thead title tr ul".split(),
)
_UNSHOWN = frozenset("iframe noembed noframes template".split())
_CONDITIONAL_NOISE = re.compile(
    r"<(xml|style)\b.*?(?:</\1>|\Z)|^\[if [^\]]*+\]>?|<!\[endif\]|<[^<>]*+>|<!$|&nbsp;", re.DOTALL | re.IGNORECASE
)


class TagAllowance:
    """For all the HTML of one message."""

    def __init__(self) -> None:
        self._tags = Allowance(MAX_TAGS, "HTML tags")
        self._depths = Allowance(MAX_TAG_DEPTHS, "levels of HTML nesting, added up over its tags")

    def spend(self, depth: int) -> None:
        self._tags.spend(1)
        self._depths.spend(depth)


def parse_html(source: str, tags: TagAllowance) -> tuple[LexborHTMLParser, str]:
    """The document and its style sheets. An element such as `a` is named `x-a`."""
    sheets: list[str] = []
    unclosed: list[str] = []  # The parser may close more than these, and never fewer.

    def rewritten(markup: re.Match[str]) -> str:
        tags.spend(len(unclosed))
        if name := (markup["name"] or "").lower():
            if not markup["closes"] and name not in _EMPTY:
                unclosed.append(name)
            elif markup["closes"] and unclosed[-1:] == [name]:
                unclosed.pop()
            return _tag(markup["closes"], name, markup["attributes"])
        if markup["address"]:  # A program that wrote this into HTML meant it as text.
            return f"&lt;{markup['address']}&gt;"
        if (markup["code"] or "").lower() == "style":
            sheets.append(markup["source"])
        if comment := markup["comment"] or markup["cdata"]:
            return f"<!--{_words_of_comment(comment)} -->"
        return "&lt;" if markup[0] == "<" else ""

    return LexborHTMLParser(_MARKUP.sub(rewritten, source)), "\n".join(sheets)


def _tag(closes: str, name: str, written: str) -> str:
    attributes = {"hidden": ""} if name in _UNSHOWN else {}
    for attribute in _ATTRIBUTES.finditer(written):
        if (key := attribute[1].lower()) in _KEPT_ATTRIBUTES:
            attributes.setdefault(key, attribute[2] or attribute[3] or attribute[4] or "")
    if name not in _LAYOUT:
        name = f"x-{name}"
    kept = "".join(f' {key}="{value.replace(chr(34), "&quot;")}"' for key, value in attributes.items())
    return f"<{closes}{(name + kept).replace('<', '&lt;')}>"


def _words_of_comment(comment: str) -> str:
    """Outlook's conditional comments hold layout and settings, and seldom any words."""
    return " " + re.sub("[<>]", " ", _CONDITIONAL_NOISE.sub(" ", comment))
