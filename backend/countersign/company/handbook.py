"""The policy, source, docs and rules in force. They are stored, so that every process has the same version."""

import asyncio
import functools
import hashlib
import json
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Self
from weakref import WeakKeyDictionary

from psycopg.rows import DictRow
from psycopg.types.json import Jsonb

from countersign.company.docs.articles import Doc, parse_doc
from countersign.company.files.policy_file import POLICY_FILE, parse_policy
from countersign.company.files.source_file import SOURCE_FILE, Source, parse_source
from countersign.company.lessons.stored import LessonFile, lesson_files_in
from countersign.domain.policy import Policy
from countersign.domain.reply_check import Library
from countersign.errors import Conflict
from countersign.guard.rules import load_rules
from countersign.guard.screen import Screen
from countersign.postgres.pools import Connection, fetch_one, fetch_optional


@dataclass(frozen=True)
class Handbook:
    files: Mapping[str, str]
    digest: str
    policy: Policy
    docs: tuple[Doc, ...]
    library: Library
    screen: Screen
    source: Source | None = None

    @functools.cached_property
    def lessons(self) -> dict[int, LessonFile]:
        return lesson_files_in(self.files)

    @classmethod
    def of(cls, files: Mapping[str, str]) -> Self:
        docs = tuple(parse_doc(path, text) for path, text in sorted(files.items()) if path.startswith("docs/"))
        screen = _screen_with(tuple(sorted((path, text) for path, text in files.items() if path.startswith("rules/"))))
        policy, source = parse_policy(files[POLICY_FILE]), parse_source(files.get(SOURCE_FILE, ""))
        return cls(
            files, digest_of(dict(files)), policy, docs, Library.joined([*map(_library_of, docs)]), screen, source
        )


# Most changes touch one doc. The rules, and the other docs, are then not worked through again.
_libraries: WeakKeyDictionary[Doc, Library] = WeakKeyDictionary()


@functools.lru_cache(maxsize=2)
def _screen_with(rule_files: tuple[tuple[str, str], ...]) -> Screen:
    return Screen(load_rules(dict(rule_files)))


def _library_of(doc: Doc) -> Library:
    library = _libraries.get(doc)
    if library is None:
        public, internal = ([doc.body, doc.url or ""], []) if doc.public else ([], [doc.body])
        library = _libraries[doc] = Library.of(public=public, internal=internal)
    return library


@dataclass(frozen=True)
class InForce:
    version: int
    handbook: Handbook

    @property
    def policy(self) -> Policy:
        return self.handbook.policy


@dataclass(frozen=True)
class Accepted:
    """What the audit log says was last accepted, and whether the newest stored version is still that."""

    version: int | None
    digest: str | None
    tampered: bool


class Tampered(Conflict):
    def __init__(self) -> None:
        super().__init__(
            "policy_tampered",
            "The stored policy is not the one that was accepted. An admin must accept the company's files again.",
        )


class HandbookCache:
    """The handbooks that were used last, by digest, so a copy from any source can stand in for an altered row."""

    def __init__(self, size: int = 4) -> None:
        self._size = size
        self._by_digest: dict[str, Handbook] = {}  # The one that was used last is at the end.

    def get(self, digest: str) -> Handbook | None:
        return self._by_digest.get(digest)

    def remember(self, handbook: Handbook) -> None:
        self._by_digest.pop(handbook.digest, None)
        self._by_digest[handbook.digest] = handbook
        for digest in list(self._by_digest)[: -self._size]:
            self._by_digest.pop(digest, None)


cache = HandbookCache()
# One thread, so that of the requests that meet a new version together, only the first parses it.
_parser = ThreadPoolExecutor(1, thread_name_prefix="handbook")
# Whether the files hash to the digest, for each write of a stored version.
_matches_digest: dict[tuple[int, str, str], bool] = {}

# What `in_force_and_intact` needs, as a column of a statement that is made anyway.
STANDING = "(SELECT to_jsonb(standing) FROM policy_standing AS standing)"


def digest_of(files: object) -> str:
    return hashlib.sha256(json.dumps(files, sort_keys=True).encode()).hexdigest()


async def last_accepted(conn: Connection) -> Accepted | None:
    """None before the first start."""
    return await _accepted_from(conn, await fetch_optional(conn, "SELECT * FROM policy_standing"))


async def _accepted_from(conn: Connection, row: DictRow | None) -> Accepted | None:
    if row is None:
        return None
    version, digest = row["audited_version"] and int(row["audited_version"]), row["audited_digest"]
    if (row["stored_version"], row["stored_digest"]) != (version, digest):
        return Accepted(version, digest, tampered=True)
    write = (version, row["written_by"], digest)
    if write not in _matches_digest:
        _matches_digest[write] = await asyncio.to_thread(digest_of, await stored_files(conn, version)) == digest
    return Accepted(version, digest, tampered=not _matches_digest[write])


async def is_tampered(conn: Connection) -> bool:
    accepted = await last_accepted(conn)
    return accepted is not None and accepted.tampered


async def in_force(conn: Connection) -> InForce:
    """Never altered files: the accepted ones, or `Tampered` if this process can find no true copy of them."""
    return await _as_accepted(conn, await last_accepted(conn))


async def in_force_and_intact(conn: Connection, standing: DictRow | None) -> InForce | None:
    """None while the stored version is tampered with, even if this process has a true copy."""
    accepted = await _accepted_from(conn, standing)
    return None if accepted and accepted.tampered else await _as_accepted(conn, accepted)


async def _as_accepted(conn: Connection, accepted: Accepted | None) -> InForce:
    if accepted is None or accepted.version is None or accepted.digest is None:
        raise Tampered
    handbook = cache.get(accepted.digest)
    if handbook is None:
        files = await stored_files(conn, accepted.version)
        handbook = await asyncio.get_running_loop().run_in_executor(_parser, _parse, files, accepted.digest)
    cache.remember(handbook)
    return InForce(accepted.version, handbook)


def _parse(files: dict[str, str], digest: str) -> Handbook:
    if known := cache.get(digest):
        return known
    if digest_of(files) != digest:
        raise Tampered
    handbook = Handbook.of(files)
    cache.remember(handbook)
    return handbook


async def stored_files(conn: Connection, version: int | None = None) -> dict[str, str]:
    """Unchecked, and by default those of the newest version. An altered row may hold any JSON."""
    row = await fetch_optional(
        conn, "SELECT files FROM policy_versions WHERE id = coalesce(%s, id) ORDER BY id DESC LIMIT 1", (version,)
    )
    files = row["files"] if row and isinstance(row["files"], dict) else {}
    return {path: text if isinstance(text, str) else json.dumps(text) for path, text in files.items()}


async def store(conn: Connection, handbook: Handbook, *, accepted_by: str) -> int:
    """Returns the new version. It counts as tampering until the same transaction audits it."""
    cache.remember(handbook)
    row = await fetch_one(
        conn,
        "INSERT INTO policy_versions (digest, files, accepted_by) VALUES (%s, %s, %s) RETURNING id",
        (handbook.digest, Jsonb(dict(handbook.files)), accepted_by),
    )
    return int(row["id"])
