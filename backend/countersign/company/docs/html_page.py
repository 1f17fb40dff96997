"""Turn an HTML article into Markdown, with only what its reader sees."""

import contextlib
import re
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from countersign.errors import SetupError

SUFFIXES = (".html", ".htm")
# Parsing takes time by the square of the depth.
MAX_TAGS = 20_000

_NOT_THE_ARTICLE = (
    "script, style, template, noscript, iframe, object, svg, button, select, textarea, dialog, nav, footer, title, "
    "[hidden], [role=navigation]"
)
_HIDES = re.compile(r"display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)", re.IGNORECASE)
_CSS_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_FOR_PRINT = re.compile(r"@media\s+print\s*\{(?>(?:[^{}]*+\{[^{}]*+\})*)\s*\}", re.IGNORECASE)


@dataclass(frozen=True)
class Page:
    markdown: str
    title: str
    audiences: list[str]
    url: str | None


def read_page(source: str, html: str) -> Page:
    # Slow to import, so only those who use it pay.
    from markdownify import markdownify

    if html.count("<") > MAX_TAGS:
        raise SetupError(f"{source} has more than {MAX_TAGS:,} tags. Split or shorten it.")
    document = LexborHTMLParser(html)
    # Only the head speaks for the page, so nothing that is pasted into an article can make it public.
    audiences = _in_head(document, "meta[name=audience i]", "content")
    urls = _in_head(document, "meta[name=url i]", "content") + _in_head(document, "link[rel=canonical i]", "href")
    title = document.css_first("head > title")
    page_title = " ".join(title.text().split()) if title else ""
    _remove_unseen(document)
    article = document.css_first("main") or document.body
    try:
        markdown = markdownify(
            (article and article.html) or "",
            heading_style="atx",
            table_infer_header=True,
            # Replies are checked against this text, in which an escaped address would be another one.
            escape_underscores=False,
            escape_asterisks=False,
        )
    except RecursionError:
        raise SetupError(f"{source} is nested too deeply. Close its tags, or save it as Markdown.") from None
    return Page(markdown.strip(), page_title, audiences, next(iter(urls), None))


def _in_head(document: LexborHTMLParser, selector: str, attribute: str) -> list[str]:
    return [(node.attributes.get(attribute) or "").strip() for node in document.css(f"head > {selector}")]


def _remove_unseen(document: LexborHTMLParser) -> None:
    unseen = document.css(_NOT_THE_ARTICLE)
    unseen += [node for node in document.css("[style]") if _HIDES.search(node.attributes["style"] or "")]
    for sheet in document.css("style"):
        for rule in _FOR_PRINT.sub("", _CSS_COMMENT.sub("", sheet.text())).split("}"):
            selector, _, declarations = rule.rpartition("{")
            if _HIDES.search(declarations):
                with contextlib.suppress(SelectolaxError):
                    unseen += document.css(re.split("[{;]", selector)[-1].strip())
    for node in unseen:
        # A page may hide itself whole until its script has run.
        if node.tag not in ("html", "body"):
            node.attrs["data-unseen"] = ""
    # Each one once, and before whatever holds it.
    for node in reversed(document.css("[data-unseen]")):
        node.decompose()
