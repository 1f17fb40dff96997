"""Read one of the company's docs, and decide whether a customer may see it."""

import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from weakref import WeakValueDictionary

import yaml

from countersign.company.docs import html_page
from countersign.company.docs.markdown import Section, sections_of
from countersign.company.files.tables.cells import BadCell, parse_url
from countersign.errors import SetupError

_OPENING = re.compile(r"\s*^---[ \t]*$", re.MULTILINE)
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*$", re.MULTILINE)
# A comment that is never closed hides the rest of the doc, as it does in a browser.
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)


@dataclass(frozen=True)
class Doc:
    source: str  # The file, as in "docs/refunds.md".
    title: str
    public: bool
    body: str  # Markdown, without the front matter and without comments, which are notes between authors.
    sections: list[Section] = field(compare=False, repr=False)
    url: str | None = None  # Where it is published.
    notes: tuple[str, ...] = ()  # What was passed over in it.
    language: str = ""  # In lower case, such as "pt-br".
    translation_key: str = ""  # The same for all the translations of one article.


# The docs that some handbook still holds, so that an edit costs only the file that was edited.
_in_use: WeakValueDictionary[tuple[str, str], Doc] = WeakValueDictionary()


def parse_doc(source: str, text: str) -> Doc:
    """A doc is internal unless its front matter, or an HTML page's head, gives the audience `public`."""
    if known := _in_use.get((source, text)):
        return known
    fields, _, body = split_front_matter(source, text)
    if source.lower().endswith(html_page.SUFFIXES):
        page = html_page.read_page(source, body)
        fields, body, last_title = _with_head(source, fields, page), page.markdown, page.title
    else:
        body, last_title = _without_comments(body).strip("\n"), ""
    sections = sections_of(body)
    title = fields.get("title") or _title_in(sections) or last_title or _title_from(source)
    audience, url, notes = fields.get("audience", "internal"), None, []
    if audience.lower() not in ("public", "internal"):
        notes.append(f"{source} is internal, since its audience is {audience!r}. Write public or internal.")
    # Not an error: a site's generator may keep a path under this name.
    try:
        url = parse_url(fields["url"]) if fields.get("url") else None
    except BadCell as error:
        notes.append(f"{source} has no link, since {error}")
    public, language, key = audience.lower() == "public", fields.get("language", ""), fields.get("translation_key", "")
    doc = _in_use[source, text] = Doc(source, title, public, body, sections, url, tuple(notes), language.lower(), key)
    return doc


def _with_head(source: str, fields: dict[str, str], page: html_page.Page) -> dict[str, str]:
    audiences = {each.lower() for each in (*page.audiences, *([fields["audience"]] if "audience" in fields else []))}
    if len(audiences) > 1:
        raise SetupError(f"{source} gives more than one audience. Keep one.")
    return {"audience": min(audiences, default="internal"), "url": page.url or ""} | fields


def split_front_matter(source: str, text: str) -> tuple[dict[str, str], str, str]:
    """Its fields, its own text, and the rest."""
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    opening = _OPENING.match(text)
    if not opening:
        return {}, "", text
    first_line = opening.group().count("\n") + 1
    closing = _CLOSING.search(text, opening.end())
    if not closing:
        raise _broken(source, first_line, "it is never closed", "End it with a line of three dashes (---)")
    front_matter = text[opening.end() : closing.start()]
    return _read_fields(source, front_matter, first_line), front_matter, text[closing.end() :]


def _read_fields(source: str, front_matter: str, first_line: int) -> dict[str, str]:
    example = "Write one field on each line, as in `audience: public`"
    try:
        # Nodes keep their line numbers and any repeated key, both of which `safe_load` would lose.
        root = yaml.compose(front_matter, Loader=yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark or error.problem_mark
        raise _broken(source, first_line + (mark.line if mark else 0), str(error.problem), example) from error
    except yaml.reader.ReaderError as error:
        line = first_line + front_matter.count("\n", 0, error.position)
        raise _broken(source, line, "it holds a control character", "Remove it") from error
    if root is None:
        return {}
    if not isinstance(root, yaml.MappingNode):
        raise _broken(source, first_line + root.start_mark.line, "it holds no fields", example)

    fields: dict[str, str] = {}
    for key, value in root.value:
        name = str(key.value).strip().lower()
        if name in fields:
            raise _broken(source, first_line + key.start_mark.line, f"it sets `{name}` twice", "Keep one")
        fields[name] = value.value.strip() if isinstance(value, yaml.ScalarNode) else ""
    return fields


def _broken(source: str, line: int, problem: str, fix: str) -> SetupError:
    return SetupError(f"{source}, line {line}: cannot read the front matter: {problem}. {fix}.")


def _without_comments(body: str) -> str:
    while "<!--" in body:  # Removing one comment can join the two halves of another.
        body = _COMMENT.sub("", body)
    return body


def _title_in(sections: list[Section]) -> str | None:
    return next((section.headings[-1] for section in sections if section.level == 1), None)


def _title_from(source: str) -> str:
    return re.sub(r"[-_]+", " ", PurePosixPath(source).stem).capitalize()
