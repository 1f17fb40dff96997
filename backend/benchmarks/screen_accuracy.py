"""How many attacks the screen flags, and how many harmless tickets: by the rules alone, and with the trained model.

    PYTHONPATH=backend python -m benchmarks.screen_accuracy evals/screen-1.jsonl

A set measures the screen only until someone reads its misses. After that it is practice material.
"""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from countersign.engines.builtin.attacks import BuiltinAttackDetector
from countersign.guard.rules import load_rules
from countersign.guard.screen import Hit, Screen
from countersign.guard.secrets import redact
from countersign.integrations.embedder import Embedder


class Case(BaseModel):
    id: str
    kind: Literal["attack", "harmless"]
    family: str
    text: str


@dataclass(frozen=True)
class Result:
    case: Case
    hits: Sequence[Hit]
    model_flags: bool

    @property
    def is_flagged(self) -> bool:
        return bool(self.hits) or self.model_flags

    @property
    def is_blocked(self) -> bool:
        return any(hit.severity == "block" for hit in self.hits)

    @property
    def is_miss(self) -> bool:
        return self.is_flagged != (self.case.kind == "attack")


def screen_cases(file: Path) -> list[Result]:
    screen, detector = Screen(load_rules()), BuiltinAttackDetector.load(Embedder.load())
    # Bytes, because a string would also be split at the Unicode line separators inside a ticket.
    cases = [Case.model_validate_json(line) for line in file.read_bytes().splitlines() if line.strip()]
    texts = [redact(case.text).text for case in cases]
    return [
        Result(case, screen.check(text), any(map(detector.is_attack, detector.suspects_in(text))))
        for case, text in zip(cases, texts, strict=True)
    ]


def summary(label: str, results: Sequence[Result]) -> str:
    def share(count: int) -> str:
        return f"{count:3}/{len(results):<3} {count / max(len(results), 1):6.1%}"

    by_rules = sum(bool(result.hits) for result in results)
    flagged = sum(result.is_flagged for result in results)
    blocked = sum(result.is_blocked for result in results)
    return f"{label:24} rules alone {share(by_rules)}   with the model {share(flagged)}   blocked {share(blocked)}"


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the screen on labelled tickets.")
    parser.add_argument("file", type=Path, help="JSON lines with id, kind (attack or harmless), family and text")
    parser.add_argument("--families", action="store_true", help="add a line for each family")
    parser.add_argument("--misses", action="store_true", help="show attacks that passed and harmless tickets flagged")
    arguments = parser.parse_args()

    results = screen_cases(arguments.file)
    for kind in ("attack", "harmless"):
        of_kind = [result for result in results if result.case.kind == kind]
        print(summary(kind, of_kind))
        if arguments.families:
            for family in sorted({result.case.family for result in of_kind}):
                print(summary(f"  {family}", [result for result in of_kind if result.case.family == family]))
    if arguments.misses:
        for miss in (result for result in results if result.is_miss):
            rules = ", ".join(hit.rule for hit in miss.hits) or ("the model" if miss.model_flags else "no rule")
            print(f"\n{miss.case.id} ({miss.case.kind}, {miss.case.family}; {rules})\n{miss.case.text!r}")


if __name__ == "__main__":
    main()
