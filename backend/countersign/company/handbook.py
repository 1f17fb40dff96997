"""The policy, docs and rules in force. They are stored, so that every process works from the same version."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from psycopg.types.json import Jsonb

from countersign.company.docs import Doc, parse_doc
from countersign.company.policy_file import POLICY_FILE, parse_policy
from countersign.domain.policy import Policy
from countersign.domain.reply_check import Library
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

    @classmethod
    def of(cls, files: Mapping[str, str]) -> Self:
        docs = tuple(parse_doc(path, text) for path, text in sorted(files.items()) if path.startswith("docs/"))
        library = Library.of(
            public=(doc.body for doc in docs if doc.public), internal=(doc.body for doc in docs if not doc.public)
        )
        rules = load_rules({path: text for path, text in files.items() if path.startswith("rules/")})
        return cls(files, digest_of(files), parse_policy(files[POLICY_FILE]), docs, library, Screen(rules))


@dataclass(frozen=True)
class InForce:
    version: int
    handbook: Handbook

    @property
    def policy(self) -> Policy:
        return self.handbook.policy


_parsed: dict[str, Handbook] = {}


def digest_of(files: Mapping[str, str]) -> str:
    return hashlib.sha256(json.dumps(dict(files), sort_keys=True).encode()).hexdigest()


async def in_force(conn: Connection) -> InForce:
    row = await fetch_one(conn, "SELECT id, digest FROM policy_versions ORDER BY id DESC LIMIT 1")
    if row["digest"] not in _parsed:
        stored = await fetch_one(conn, "SELECT files FROM policy_versions WHERE id = %s", (row["id"],))
        _parsed[row["digest"]] = Handbook.of(stored["files"])
    return InForce(row["id"], _parsed[row["digest"]])


async def store(conn: Connection, handbook: Handbook, *, accepted_by: str) -> int | None:
    """Put a handbook in force and return its version, or None if it is in force already."""
    _parsed[handbook.digest] = handbook
    row = await fetch_optional(
        conn,
        """INSERT INTO policy_versions (digest, files, accepted_by)
           SELECT %(digest)s, %(files)s, %(by)s
           WHERE %(digest)s IS DISTINCT FROM (SELECT digest FROM policy_versions ORDER BY id DESC LIMIT 1)
           RETURNING id""",
        {"digest": handbook.digest, "files": Jsonb(dict(handbook.files)), "by": accepted_by},
    )
    return row["id"] if row else None
