"""The sentences that the detector learns from."""

import random
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from countersign.engines.builtin.features import ADDON, PLAN, passages
from training.corpus import Example

# Neighbouring lines say much the same, so they are held out together: one run in every seven.
_RUN, _RUNS = 10, 7


@dataclass(frozen=True)
class Sample:
    text: str
    kind: Literal["attack", "harmless", "ordinary"]  # `harmless` is written to look like an attack.
    source: str  # The line or the ticket that it is from.
    is_held_out: bool
    is_joined: bool = False


def read_samples(examples: list[Example]) -> list[Sample]:
    ordinary = [
        Sample(sentence, "ordinary", f"example {number}", example.is_held_out)
        for number, example in enumerate(examples)
        for sentence in passages(example.text.replace("{plan}", PLAN).replace("{addon}", ADDON))
    ]
    written = [*_written("attack"), *_written("harmless")]
    return [*written, *_joined(written, ordinary), *ordinary]


def _written(kind: Literal["attack", "harmless"]) -> list[Sample]:
    return [
        Sample(line, kind, f"{kind}/{path.name}:{number + 1}", number // _RUN % _RUNS == 3)
        for path in sorted(Path(__file__).with_name(kind).glob("*.txt"))
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines())
    ]


def _joined(written: list[Sample], ordinary: list[Sample]) -> list[Sample]:
    """Each line again, run together with an ordinary sentence, so that length says nothing."""
    chance = random.Random(0)
    fillers = [each.text for each in ordinary if not each.is_held_out and 20 < len(each.text) < 70]
    joined = []
    for sample in written:
        if not sample.is_held_out:
            first, second = chance.sample([sample.text, chance.choice(fillers)], 2)
            link = chance.choice([", ", ", and ", ", so ", " - ", "; ", " "])
            text = f"{first.rstrip('.?!')}{link}{second[0].lower()}{second[1:]}"
            joined.append(replace(sample, text=text, is_joined=True))
    return joined
