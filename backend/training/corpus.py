"""Read the labelled examples."""

import re
from dataclasses import dataclass
from pathlib import Path

from countersign.engines.builtin.labels import MARKED, MARKS, ROLES
from countersign.engines.builtin.network import INTENTS, OUTCOMES

EXAMPLES = Path(__file__).with_name("examples")
# Nothing is trained on these. They calibrate and measure the weights that are shipped.
HELD_OUT = ("contrast-4", "everyday-3", "mail-4", "varied-3", "varied-5")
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
    file: str  # Its name, with no ending.

    @property
    def is_held_out(self) -> bool:
        return self.file in HELD_OUT

    @property
    def outcome(self) -> int:
        return _OUTCOME_NUMBERS[self.labels]

    @property
    def possible_marks(self) -> frozenset[str]:
        return frozenset(mark for mark, labels in MARKED.items() if labels & self.labels)

    @property
    def mask_of_possible_marks(self) -> list[bool]:
        possible = self.possible_marks
        return [mark in possible for mark in MARKS]


def read_examples(folder: Path = EXAMPLES) -> list[Example]:
    examples = []
    for path in sorted(folder.glob("*.tsv")):
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), start=1):
            try:
                examples.append(parse_example(line, path.stem))
            except ValueError as error:
                raise ValueError(f"{path.name}, line {number}: {error}") from error
    return examples


def parse_example(line: str, file: str) -> Example:
    marked_request, intent, text = line.split("\t")
    request, *marks = marked_request.split(" ")
    text = text.replace("\\n", "\n")
    example = Example(frozenset(request.split("+")), frozenset(marks), intent, TAG.sub(r"\2", text), text, file)
    if example.labels not in _OUTCOME_NUMBERS:
        raise ValueError(f"{request!r} is neither a request nor a pair of deeds")
    if strange := example.marks - example.possible_marks:
        raise ValueError(f"{min(strange)!r} is not a mark of {request!r}")
    if strange := frozenset(role for role, _ in TAG.findall(text)).difference(ROLES):
        raise ValueError(f"{min(strange)!r} is not a role")
    if intent not in INTENTS:
        raise ValueError(f"{intent!r} is not an intent")
    return example
