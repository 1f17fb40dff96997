"""Turns a form into the files of an edit, or says which of its fields are wrong. It stores nothing."""

import asyncio
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from countersign.company.docs.article_form import ArticleForm, form_of, free_path, is_a_page, text_of
from countersign.company.docs.articles import parse_doc
from countersign.company.files.decoding import without_marks
from countersign.company.files.folder import MAX_FILE_BYTES
from countersign.company.files.paths import is_article, is_from_help_centre
from countersign.company.files.policy_file import POLICY_FILE
from countersign.company.files.policy_form import with_settings
from countersign.company.files.tables.cells import BadCell, parse_url
from countersign.company.files.toml_edit import Key
from countersign.company.files.toml_file import Mistakes
from countersign.company.handbook import Handbook, in_force
from countersign.errors import Invalid, InvalidFields, NotFound
from countersign.oversight import policy_edits, policy_history
from countersign.oversight.policy_edits import Outcome, Texts
from countersign.postgres.pools import Connection

_LONGEST_TITLE = 200


@dataclass(frozen=True)
class Draft:
    files: Texts  # For `policy_edits.propose`.
    outcome: Outcome
    handbook: Handbook  # The version in force with the draft in it.


async def draft(
    conn: Connection,
    base_version: int,
    *,
    article: ArticleForm | None = None,
    remove_article: str | None = None,
    settings: Mapping[Key, object] | None = None,
) -> Draft:
    """`base_version` is the one that the form was filled from. What has changed since is kept, or is a conflict."""
    base = await policy_history.files_of(conn, base_version)
    files: Texts = {}
    if remove_article is not None:
        _article_text(base, remove_article)
        files[remove_article] = None
    if article:
        taken = {*base, *(await in_force(conn)).handbook.files}
        files |= await asyncio.to_thread(_article_files, article, base, taken)
    if settings:
        try:
            files[POLICY_FILE] = await asyncio.to_thread(with_settings, base[POLICY_FILE], settings)
        except Mistakes as error:
            raise InvalidFields([(".".join(map(str, key)), cause) for key, cause in error.mistakes]) from None
    # As a folder would give them, or an export would differ from the version in force.
    files = {path: text and without_marks(text) for path, text in files.items() if text != base.get(path)}
    outcome = await policy_edits.outcome_of(conn, {path: base.get(path) for path in files}, files)
    return Draft(files, outcome, await outcome.handbook(conn))


def article_in(files: Mapping[str, str], source: str) -> ArticleForm:
    return form_of(source, _article_text(files, source))


def _article_text(files: Mapping[str, str], source: str) -> str:
    if not is_article(source) or source not in files:
        raise NotFound("article_not_found", f"There is no article {source}.")
    if is_from_help_centre(source):
        raise Invalid("edited_elsewhere", "This article comes from your help centre. Edit it there.")
    return files[source]


def _article_files(given: ArticleForm, base: Mapping[str, str], taken: set[str]) -> Texts:
    form = replace(
        given,
        title=" ".join(given.title.split()),
        body=re.sub(r"\r\n?", "\n", given.body).strip("\n"),
        url=(given.url or "").strip() or None,
    )
    if mistakes := _mistakes_in(form):
        raise InvalidFields(mistakes)
    if form.source and article_in(base, form.source) == form:
        return {}
    if form.source and not is_a_page(form.source):
        return {form.source: text_of(form, form.source, base[form.source])}
    path = free_path(form, taken)
    return {path: text_of(form, path)} | ({form.source: None} if form.source else {})


def _mistakes_in(form: ArticleForm) -> list[tuple[str, str]]:
    mistakes = []
    if not form.title:
        mistakes.append(("title", "Give it a title."))
    elif len(form.title) > _LONGEST_TITLE or not all(map(_fits_a_title, form.title)):
        mistakes.append(("title", f"Write at most {_LONGEST_TITLE} characters, and no control character."))
    if len(form.body.encode()) > MAX_FILE_BYTES:
        mistakes.append(("body", f"It is larger than {MAX_FILE_BYTES:,} bytes. Split or shorten it."))
    elif not parse_doc("body.md", f"---\n---\n{form.body}").body.strip():
        mistakes.append(("body", "Write the article's text."))
    try:
        if form.url:
            parse_url(form.url)
    except BadCell as error:
        mistakes.append(("url", str(error)))
    return mistakes


def _fits_a_title(character: str) -> bool:
    """What YAML can hold."""
    return character.isprintable() or "\u200b" <= character <= "\u206f" or character == "\xad"
