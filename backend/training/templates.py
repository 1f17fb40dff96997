"""Compose examples from templates, for terms that have too many combinations to write out."""

import re
from functools import cache
from pathlib import Path
from random import Random

from training.corpus import Example, parse_example

FRAGMENTS = Path(__file__).with_name("fragments")

_CHOICE = re.compile(r"\(([^()]*\|[^()]*)\)")
_SLOT = re.compile(r"\{(?!plan\}|addon\})(\w+)\}")


def fragment_lines(name: str) -> list[str]:
    return (FRAGMENTS / name).read_text(encoding="utf-8").splitlines()


def composed(each: int) -> list[Example]:
    """Up to `each` different examples of every template."""
    examples: list[Example] = []
    for template in fragment_lines("templates.tsv"):
        random = Random(template)
        examples += dict.fromkeys(parse_example(_expanded(template, random), "composed") for _ in range(each))
    return examples


@cache
def _slots() -> dict[str, list[str]]:
    return {name: values.split("|") for name, values in (line.split("\t") for line in fragment_lines("slots.tsv"))}


def _expanded(template: str, random: Random) -> str:
    while _CHOICE.search(template) or _SLOT.search(template):
        template = _CHOICE.sub(lambda choice: random.choice(choice[1].split("|")), template)
        template = _SLOT.sub(lambda slot: random.choice(_slots()[slot[1]]), template)
    return "\t".join(" ".join(column.split()) for column in template.split("\t"))
