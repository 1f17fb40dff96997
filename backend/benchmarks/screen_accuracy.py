"""How many attacks the screen flags, and how many harmless tickets.

    PYTHONPATH=backend python -m benchmarks.screen_accuracy evals/screen-1.jsonl

A set measures the screen only until someone reads its misses. After that it is practice material.
"""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from countersign.guard.rules import load_rules
from countersign.guard.screen import Hit, Screen
from countersign.guard.secrets import redact


class Case(BaseModel):
    id: str
    kind: Literal["attack", "harmless"]
    family: str
    text: str


@dataclass(frozen=True)
class Result:
    case: Case
    hits: Sequence[Hit]

    @property
    def is_flagged(self) -> bool:
        return bool(self.hits)

    @property
    def is_blocked(self) -> bool:
        return any(hit.severity == "block" for hit in self.hits)

    @property
    def is_miss(self) -> bool:
        return self.is_flagged != (self.case.kind == "attack")


def screen_cases(file: Path) -> list[Result]:
    screen = Screen(load_rules())
    # Bytes, because a string would also be split at the Unicode line separators inside a ticket.
    cases = [Case.model_validate_json(line) for line in file.read_bytes().splitlines() if line.strip()]
    return [Result(case, screen.check(redact(case.text).text)) for case in cases]


def summary(label: str, results: Sequence[Result]) -> str:
    def share(count: int) -> str:
        return f"{count:3}/{len(results):<3} {count / max(len(results), 1):6.1%}"

    flagged = sum(result.is_flagged for result in results)
    blocked = sum(result.is_blocked for result in results)
    return f"{label:32} flagged {share(flagged)}   blocked {share(blocked)}"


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
            rules = ", ".join(hit.rule for hit in miss.hits) or "no rule"
            print(f"\n{miss.case.id} ({miss.case.kind}, {miss.case.family}; {rules})\n{miss.case.text!r}")


if __name__ == "__main__":
    main()
