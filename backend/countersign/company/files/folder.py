"""Finds the files of a company folder, and reads the policy, source, docs and rules as text."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from countersign.company.docs import html_page
from countersign.company.files.decoding import encoding_of, read_lines
from countersign.company.files.policy_file import POLICY_FILE
from countersign.company.files.problems import Problems
from countersign.company.files.source_file import SOURCE_FILE, Source, parse_source, refuse_credentials
from countersign.errors import SetupError

# Every process holds the whole handbook in memory, and each version of it is stored as one row.
MAX_FILE_BYTES = 1_000_000
MAX_TOTAL_BYTES = 20_000_000
MAX_FILES = 5_000

_SUFFIXES = {"docs": (".md", *html_page.SUFFIXES), "rules": (".yaml", ".yml")}
_PARTS_OF_A_PAGE = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".ico", ".css", ".js", ".woff", ".woff2")
_TOOLS_FOLDERS = ("__macosx", "@eadir", "$recycle.bin", "lost+found", "node_modules")
_BACKUP = re.compile(r"\.(bak|backup|orig)(\.|$)|\.sync-conflict-|conflicted copy", re.IGNORECASE)
# Each file's digest and text. The folder is read every few seconds, and decoding is most of that work.
_decoded: dict[Path, tuple[bytes | None, str]] = {}


def read_handbook_files(folder: Path) -> dict[str, str]:
    """The text of the policy, source, docs and rules, by relative POSIX path."""
    problems = Problems()
    files = readable_handbook_files(folder, problems)
    problems.raise_if_any(f"Cannot read {folder}.")
    return files


def readable_handbook_files(folder: Path, problems: Problems) -> dict[str, str]:
    """The same, but a file that cannot be read is added to `problems` and left out."""
    if not folder.is_dir():
        raise SetupError(f"There is no folder {folder}. Correct the path, or run `countersign init {folder}`.")
    if not find(folder, POLICY_FILE):
        raise SetupError(f"{folder} has no {POLICY_FILE}. Correct the path, or run `countersign init {folder}`.")
    files: dict[str, str] = {}
    total_bytes = 0
    for name, path in handbook_paths(folder, problems):
        try:
            files[name] = read_file(path, name)
        except SetupError as error:
            problems.add_error(error)
            continue
        total_bytes += path.stat().st_size
        if total_bytes > MAX_TOTAL_BYTES or len(files) > MAX_FILES:
            raise SetupError(
                f"{folder} has more than {MAX_FILES:,} files or {MAX_TOTAL_BYTES:,} bytes of docs and rules. "
                "Keep those that support needs."
            )
    return files


def refuse_too_much(files: Mapping[str, str]) -> None:
    """For files that did not come from a folder. They must fit in one, to be exported and read again."""
    sizes = {path: len(text.encode()) for path, text in files.items()}
    if sizes[largest := max(sizes, key=sizes.__getitem__)] > MAX_FILE_BYTES:
        raise SetupError(f"{largest} is larger than {MAX_FILE_BYTES:,} bytes. Split or shorten it.")
    if sum(sizes.values()) > MAX_TOTAL_BYTES or len(files) > MAX_FILES:
        raise SetupError(f"That makes more than {MAX_FILES:,} files or {MAX_TOTAL_BYTES:,} bytes. Remove some first.")


def read_source(folder: Path) -> Source | None:
    path = find(folder, SOURCE_FILE)
    return parse_source(read_file(path, SOURCE_FILE)) if path else None


def entries(folder: Path) -> list[Path]:
    """What a folder holds, less the hidden files, lock files and backups that editors and systems leave behind."""
    try:
        return sorted(path for path in folder.iterdir() if not _is_litter(path.name))
    except OSError as error:
        raise SetupError(f"Cannot read the folder {folder}: {error.strerror}. Let this user read it.") from None


def find(folder: Path, name: str) -> Path | None:
    """Ignores case, so that a folder made on Windows or macOS means the same on Linux."""
    found = [path for path in entries(folder) if path.name.lower() == name]
    if len(found) > 1:
        raise SetupError(f"{folder} has both {found[0].name} and {found[1].name}. Remove one.")
    return found[0] if found else None


def _is_litter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.endswith(("~", "#")) or name.lower() in ("thumbs.db", "desktop.ini")


def handbook_paths(folder: Path, problems: Problems) -> Iterator[tuple[str, Path]]:
    if policy := find(folder, POLICY_FILE):
        yield POLICY_FILE, policy
    if source := find(folder, SOURCE_FILE):
        yield SOURCE_FILE, source
    for section, suffixes in _SUFFIXES.items():
        subfolder = find(folder, section)
        if subfolder is None:
            continue
        paths = _articles_under(subfolder, problems) if section == "docs" else entries(subfolder)
        for path in paths:
            name = f"{section}/{path.relative_to(subfolder).as_posix()}"
            if path.suffix.lower() not in suffixes:
                problems.note(f"{name!r} is not read. Only {' and '.join(suffixes[:2])} files in {section}/ are.")
            elif not name.isprintable():
                problems.add(f"{name!a} has a name that is not plain UTF-8. Rename it.")
            else:
                yield name, path


def _articles_under(docs: Path, problems: Problems) -> Iterator[Path]:
    """With whatever else lies there, but for copies of an article and the parts of its page."""
    real = docs.resolve()
    pending, seen = [docs], {real, *real.parents}  # A link may lead back up.
    for folder in pending:
        try:
            paths = entries(folder)
        except SetupError as error:
            if folder == docs:
                raise
            problems.note(str(error))
            continue
        names = {path.name.lower() for path in paths}
        for path in paths:
            name, suffix = path.name.lower(), path.suffix.lower()
            if folder == docs and suffix == ".md" and not Path(path).is_dir():
                yield path
            elif _is_a_copy(name, names):
                problems.note(f"{path.relative_to(docs.parent).as_posix()!r} is taken for a copy, and is not read.")
            elif not Path(path).is_dir():
                if suffix not in _PARTS_OF_A_PAGE:
                    yield path
            elif name not in _TOOLS_FOLDERS and (real := path.resolve()) not in seen:
                seen.add(real)
                pending.append(path)


def _is_a_copy(name: str, beside: set[str]) -> bool:
    """A backup, a page that was made from the Markdown beside it, or the folder that a browser saves with a page."""
    stem, _, suffix = name.rpartition(".")
    is_of_a_page = name.endswith("_files") and any(name[:-6] + each in beside for each in html_page.SUFFIXES)
    return is_of_a_page or bool(_BACKUP.search(name)) or (f".{suffix}" in html_page.SUFFIXES and f"{stem}.md" in beside)


def _text_of(path: Path, name: str) -> str:
    digest, known = _digest_of(path), _decoded.get(path)
    if digest and known and known[0] == digest:
        return known[1]
    text = "".join(read_lines(path, name, encoding_of(path, name)))
    if len(_decoded) > MAX_FILES:
        _decoded.clear()
    if _digest_of(path) == digest:  # Or else it was saved meanwhile.
        _decoded[path] = digest, text
    return text


def _digest_of(path: Path) -> bytes | None:
    """None if the file cannot be read. Decoding it then says why."""
    try:
        return hashlib.sha256(path.read_bytes()).digest()
    except OSError:
        return None


def read_file(path: Path, name: str) -> str:
    if not path.is_file():
        raise SetupError(f"{name} is not a file, or is a link to nothing. Replace or remove it.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise SetupError(f"{name} is larger than {MAX_FILE_BYTES:,} bytes. Split or shorten it.")
    text = _text_of(path, name)
    if name == SOURCE_FILE:
        refuse_credentials(text)
    return text
