"""Writes an article of a help centre as one of the company's docs."""

import re
from urllib.parse import quote, urljoin

import yaml

from countersign.company.docs import html_page
from countersign.company.docs.articles import parse_doc
from countersign.company.files.folder import MAX_FILE_BYTES
from countersign.company.help_centre.protocol import Article
from countersign.errors import SetupError

_LINK_WITHIN_THE_SITE = re.compile(r"(?<=\]\()/[^\s()\[\]]*")
# Postgres stores neither NUL nor half of a surrogate pair.
_NO_TEXT = re.compile("[\x00\ud800-\udfff]")


def folder_of(centre: str) -> str:
    return f"docs/@{centre}/"


def path_of(centre: str, article: Article) -> str:
    """Without the title, so that an article that is renamed stays the same doc."""
    return f"{folder_of(centre)}{quote(article.locale.lower(), safe='')}/{quote(article.id, safe='')}.md"


def text_of(centre: str, article: Article) -> str:
    """Raises `SetupError` for one that could not be accepted."""
    path, body = path_of(centre, article), _NO_TEXT.sub("", article.body)
    if len(body.encode()) > MAX_FILE_BYTES:
        raise SetupError(f"{path} is larger than {MAX_FILE_BYTES:,} bytes. Split or shorten it.")
    if article.markup == "html":
        body = html_page.read_page(path, body).markdown
    body = _LINK_WITHIN_THE_SITE.sub(lambda link: urljoin(article.url, link[0]), body)
    fields = {
        "title": " ".join(_NO_TEXT.sub("", article.title).split()),
        "audience": "public",
        "url": article.url,
        "language": article.locale.lower(),
        "translation_key": f"{centre}/{article.group}",
    }
    front_matter = yaml.safe_dump(fields, allow_unicode=True, sort_keys=False, width=float("inf"))
    text = f"---\n{front_matter}---\n\n{body}\n"
    parse_doc(path, text)
    return text
