"""Shows a model how staff read the tickets that are most like this one. Only the reading prompt has them."""

from collections.abc import Sequence

from countersign.company.lessons.stored import Lesson
from countersign.engines.llm.question import prompt
from countersign.engines.llm.text import fenced, one_line

_MOST_PROMPT_TOKENS = 5000
_BYTES_IN_A_TOKEN = 3  # English has about four, so this errs towards too many tokens.
_MOST_BYTES = 1500
_MAX_SECTION_LENGTH = 120


def lessons_block(lessons: Sequence[Lesson], rest_of_prompt: str) -> str:
    """As many as there is room for, nearest first. Empty if there are none."""
    room = min(_MOST_BYTES, _MOST_PROMPT_TOKENS * _BYTES_IN_A_TOKEN - _size(rest_of_prompt))
    block = ""
    for count in range(1, len(lessons) + 1):
        longer = f"{prompt('lessons.md')}\n{fenced('lessons', chr(10).join(map(_line, lessons[:count])))}\n\n"
        if _size(longer) > room:
            break
        block = longer
    return block


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))


def _line(lesson: Lesson) -> str:
    meaning = lesson.meaning
    search = meaning.article and one_line(meaning.section or meaning.article, _MAX_SECTION_LENGTH)
    fields = {"kind": meaning.kind, "question": meaning.question, "name": meaning.name, "search": search}
    said = lesson.text.replace('"', "'")
    return f'- "{said}" meant {", ".join(f"{name}: {value}" for name, value in fields.items() if value)}'
