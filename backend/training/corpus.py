"""Read the labelled examples."""

import re
from dataclasses import dataclass
from pathlib import Path

from countersign.engines.builtin.labels import MARKED, ROLES
from countersign.engines.builtin.network import INTENTS, OUTCOMES

EXAMPLES = Path(__file__).with_name("examples")
# A number with its role, as in "add [more:3] seats".
TAG = re.compile(r"\[([a-z]+):([\w-]+)\]")

_OUTCOME_NUMBERS = {frozenset[str](outcome): number for number, outcome in enumerate(OUTCOMES)}


@dataclass(frozen=True)
class Example:
    labels: frozenset[str]
    marks: frozenset[str]
    intent: str
    text: str
    tagged_text: str  # As it was written, with the roles of its numbers.
    family: str  # The start of its file's name. One family shares a style, so it is held out as a whole.

    @property
    def outcome(self) -> int:
        return _OUTCOME_NUMBERS[self.labels]

    @property
    def possible_marks(self) -> frozenset[str]:
        return frozenset(mark for mark, labels in MARKED.items() if labels & self.labels)


def read_examples(folder: Path = EXAMPLES) -> list[Example]:
    examples = []
    for path in sorted(folder.glob("*.tsv")):
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), start=1):
            try:
                examples.append(parse_example(line, family=path.stem.split("-")[0]))
            except ValueError as error:
                raise ValueError(f"{path.name}, line {number}: {error}") from error
    return examples


def parse_example(line: str, family: str) -> Example:
    marked_request, intent, text = line.split("\t")
    request, *marks = marked_request.split(" ")
    text = text.replace("\\n", "\n")
    example = Example(frozenset(request.split("+")), frozenset(marks), intent, TAG.sub(r"\2", text), text, family)
    if example.labels not in _OUTCOME_NUMBERS:
        raise ValueError(f"{request!r} is neither a request nor a pair of deeds")
    if strange := example.marks - example.possible_marks:
        raise ValueError(f"{min(strange)!r} is not a mark of {request!r}")
    if strange := frozenset(role for role, _ in TAG.findall(text)).difference(ROLES):
        raise ValueError(f"{min(strange)!r} is not a role")
    if intent not in INTENTS:
        raise ValueError(f"{intent!r} is not an intent")
    return example
