"""A lesson is a file in the handbook, which people accept, and a row with its words, which erasure can reach."""

import hashlib
import tomllib
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from uuid import UUID

import tomlkit

from countersign.company.files.paths import is_lesson
from countersign.company.lessons.meanings import Meaning
from countersign.postgres.pools import Connection, fetch_all

MAX_LESSON_LENGTH = 600


@dataclass(frozen=True)
class LessonFile:
    meaning: Meaning
    digest: str  # Of the words, with a salt.

    @property
    def text(self) -> str:
        given = {key: value for key, value in asdict(self.meaning).items() if value is not None}
        return tomlkit.dumps(given | {"digest": self.digest})


@dataclass(frozen=True)
class Lesson:
    id: int
    text: str  # A customer's words, less personal details and terms. No reply may hold them.
    meaning: Meaning


def path_of(lesson_id: int) -> str:
    return f"lessons/{lesson_id}.toml"


def id_in(path: str) -> int:
    return int(path.removeprefix("lessons/").removesuffix(".toml"))


def digest_of_words(text: str, salt: UUID) -> str:
    return hashlib.sha256(f"{salt}\n{text}".encode()).hexdigest()


def lesson_files_in(files: Mapping[str, str]) -> dict[int, LessonFile]:
    found = {}
    for path in filter(is_lesson, files):
        fields = tomllib.loads(files[path])
        digest = fields.pop("digest")
        found[id_in(path)] = LessonFile(Meaning(**fields), digest)
    return found


async def read_lessons(conn: Connection, files: Mapping[int, LessonFile]) -> list[Lesson]:
    """Without those whose words are erased, or are not the words that were accepted."""
    rows = await fetch_all(
        conn, "SELECT id, text, salt FROM lessons WHERE id = ANY(%s) AND text IS NOT NULL ORDER BY id", (list(files),)
    )
    return [
        Lesson(row["id"], row["text"], files[row["id"]].meaning)
        for row in rows
        if digest_of_words(row["text"], row["salt"]) == files[row["id"]].digest
    ]
