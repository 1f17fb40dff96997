"""An article as the fields of a form, and back to the text of its file."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import count
from pathlib import PurePosixPath

from anyascii import anyascii

from countersign.company.docs import html_page
from countersign.company.docs.articles import parse_doc, split_front_matter

_TITLE_LINE = re.compile(r"\s*^# +\S.*\n*", re.MULTILINE)
_LONGEST_NAME = 60


@dataclass(frozen=True)
class ArticleForm:
    title: str
    body: str  # Markdown, without the title's heading and with any comments.
    public: bool = False
    url: str | None = None
    source: str | None = None  # None for a new article.


def is_a_page(source: str) -> bool:
    return source.lower().endswith(html_page.SUFFIXES)


def form_of(source: str, text: str) -> ArticleForm:
    doc = parse_doc(source, text)
    body = doc.body if is_a_page(source) else split_front_matter(source, text)[2]
    return ArticleForm(doc.title, _without_title(body, doc.title).strip("\n"), doc.public, doc.url, source)


def _without_title(body: str, title: str) -> str:
    heading = _TITLE_LINE.match(body)
    return body[heading.end() :] if heading and parse_doc("title.md", heading[0]).title == title else body


def text_of(form: ArticleForm, source: str, earlier: str = "") -> str:
    """What the form does not show of the `earlier` Markdown stays, such as other fields of its front matter."""
    was = form_of(source, earlier) if earlier else None
    fields, front_matter, rest = split_front_matter(source, earlier)
    if front_matter.lstrip().startswith("{"):  # Lines cannot be added to YAML in braces.
        front_matter = "".join(f"{_quoted(name)}: {_quoted(value)}\n" for name, value in fields.items())

    heading = f"# {form.title}\n\n"
    if was and _without_title(rest, was.title) == rest:
        heading = ""
    elif was and form.title == was.title:
        heading = rest.removesuffix(_without_title(rest, was.title)).strip("\n") + "\n\n"
    body = f"{heading}{form.body}".rstrip("\n") + "\n"

    changes: dict[str, str | None] = {}
    if was is None or form.public != was.public:
        changes["audience"] = "public" if form.public else "internal"
    if form.url != (was and was.url):
        changes["url"] = form.url and _quoted(form.url)
    if (fields.get("title") or parse_doc(source, f"---\n---\n{body}").title) != form.title:
        changes["title"] = _quoted(form.title)
    for name, value in changes.items():
        front_matter = _with_field(front_matter.lstrip("\n"), name, value)

    has_front_matter = front_matter.strip() or body.lstrip().startswith("---")
    gap = "\n" if rest.startswith("\n\n") else ""
    return f"---\n{front_matter.lstrip(chr(10))}---\n{gap}{body}" if has_front_matter else body


def _quoted(value: str) -> str:
    """JSON's strings are YAML's too."""
    return json.dumps(value, ensure_ascii=False)


def _with_field(front_matter: str, name: str, value: str | None) -> str:
    indent = re.search(r"(?m)^( *)[^\s#]", front_matter)
    margin = indent[1] if indent else ""
    line = "" if value is None else f"{margin}{name}: {value}\n"
    field = re.compile(
        rf"^{margin}[\"']?{name}[\"']?[ \t]*:.*\n(?:{margin}[ \t]+\S.*\n)*", re.MULTILINE | re.IGNORECASE
    )
    return field.sub(lambda _: line, front_matter) if field.search(front_matter) else front_matter + line


def free_path(form: ArticleForm, taken: Collection[str]) -> str:
    """For a new article, or for a web page, which becomes Markdown when it is edited."""
    if form.source:
        stem = PurePosixPath(form.source).with_suffix("").as_posix()
    else:
        name = re.sub(r"[^a-z0-9]+", "-", anyascii(form.title).lower())[:_LONGEST_NAME].strip("-")
        stem = f"docs/{name or 'article'}"
    # In any case and with any suffix, since a folder would take the one for a copy of the other.
    stems = {PurePosixPath(path.lower()).with_suffix("").as_posix() for path in taken if path != form.source}
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return f"{next(name for name in names if name.lower() not in stems)}.md"
