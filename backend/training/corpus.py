"""Read the labelled examples."""

from dataclasses import dataclass
from pathlib import Path

from countersign.engines.builtin.network import INTENTS, LABELS, OUTCOMES

EXAMPLES = Path(__file__).with_name("examples")

_OUTCOME_NUMBERS = {frozenset[str](outcome) - {"several"}: number for number, outcome in enumerate(OUTCOMES)}


@dataclass(frozen=True)
class Example:
    labels: frozenset[str]
    intent: str
    text: str
    family: str  # The start of its file's name. One family shares a style, so it is held out as a whole.

    @property
    def outcome(self) -> int:
        return _OUTCOME_NUMBERS[self.labels]

    @property
    def request(self) -> int:
        """Its place in `REQUESTS`, where every pair is "several"."""
        return min(self.outcome, len(LABELS))


def read_examples(folder: Path = EXAMPLES) -> list[Example]:
    examples = []
    for path in sorted(folder.glob("*.tsv")):
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), start=1):
            try:
                examples.append(_parse(line, family=path.stem.split("-")[0]))
            except ValueError as error:
                raise ValueError(f"{path.name}, line {number}: {error}") from error
    return examples


def _parse(line: str, family: str) -> Example:
    request, intent, text = line.split("\t")
    labels = frozenset(request.split("+"))
    if labels not in _OUTCOME_NUMBERS:
        raise ValueError(f"{request!r} is neither a request nor a pair of actions")
    if intent not in INTENTS:
        raise ValueError(f"{intent!r} is not an intent")
    return Example(labels, intent, text.replace("\\n", "\n"), family)
