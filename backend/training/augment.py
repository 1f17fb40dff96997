"""Compose more examples from the written ones, in ways whose effect on the label is known."""

import re
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from random import Random

from anyascii import anyascii

from countersign.engines.builtin.network import ACTIONS
from training.corpus import Example

_FRAGMENTS = Path(__file__).with_name("fragments")
_SHORT = 140
_JOINED_SHARE = 0.15

_MONEY = {"duplicate", "refund", "refund_status", "outage_credit", "goodwill_credit"}
_STATUS = {"suspend", "reactivate", "cancel"}
# Two of one group read as one request, or contradict each other. So does anything beside "other_account".
_PAIRS = [
    pair
    for pair in combinations(ACTIONS, 2)
    if not (set(pair) <= _MONEY or set(pair) <= _STATUS or "other_account" in pair)
]
_REFUSING = re.compile(r"\b(?:not|no|don'?t|only|instead|rather|nothing|keep)\b", re.IGNORECASE)
_THIRD_PERSON = {
    "i am": "they are",
    "i was": "they were",
    "i'm": "they're",
    "im": "they're",
    "i": "they",
    "we": "they",
    "me": "them",
    "us": "them",
    "my": "their",
    "our": "their",
    "you": "we",
    "your": "our",
}
_PRONOUN = re.compile(rf"\b(?:{'|'.join(_THIRD_PERSON)})\b", re.IGNORECASE)
# A ticket may name a plan that the company does not sell, which nothing masks.
_UNMASKED_PLANS = ("Gold", "basic", "Business", "pro", "Starter", "free", "Platinum", "enterprise", "Max", "team")


def _lines(name: str) -> list[str]:
    return (_FRAGMENTS / name).read_text(encoding="utf-8").splitlines()


class Augmenter:
    def __init__(self) -> None:
        self._background = _lines("background.txt")
        self._introductions = _lines("introductions.txt")
        self._subjects = _lines("subjects.txt")
        self._asides = [line.split("\t") for line in _lines("asides.tsv")]
        self._names = _lines("names.txt")
        self._companies = _lines("companies.txt")

    def augment(self, examples: list[Example]) -> list[Example]:
        """The examples, with two variants of each and some joined in twos."""
        variants = []
        for example in examples:
            # Seeded by the text, so that a new example leaves the others' variants, and their cached vectors, alone.
            random = Random(example.text)
            variants += [self._padded(example, random), self._padded(self._reworded(example, random), random, most=1)]
        return [*examples, *variants, *self._joined(examples, Random(0))]

    def _padded(self, example: Example, random: Random, most: int = 5) -> Example:
        """Surround the ticket with sentences that ask for nothing."""
        extras = random.sample(self._background, random.randint(0, most))
        if random.random() < 0.5:
            extras.append(self._filled(random.choice(self._introductions), Random(random.randrange(600))))
        refused, aside = random.choice(self._asides)
        if random.random() < 0.25 and _may_refuse(example, refused):
            extras.append(aside)
        random.shuffle(extras)
        extras.insert(random.randint(0, len(extras)), example.text)
        return replace(example, text="\n".join(extras))

    def _reworded(self, example: Example, random: Random) -> Example:
        text = example.text.replace("{plan}", random.choice(_UNMASKED_PLANS))
        rewordings = [self._mistyped]
        if len(text) < 2 * _SHORT and "\n" not in text:
            rewordings += [self._introduced, self._reported, self._reported]
        return replace(example, text=random.choice(rewordings)(text, random))

    def _introduced(self, text: str, random: Random) -> str:
        introduction = self._filled(random.choice(self._introductions), random).rstrip(".")
        return f"{introduction}{random.choice([',', ':', ' -'])} {text}"

    def _reported(self, text: str, random: Random) -> str:
        """The ticket as staff would note it."""
        subject = self._filled(random.choice(self._subjects), random)
        if random.random() < 0.3:
            return f"{subject}: {text}"
        verb = "asks" if text.endswith("?") else random.choice(["says", "writes that", "reports", "called to say"])
        return f"{subject} {verb} {_PRONOUN.sub(lambda pronoun: _THIRD_PERSON[pronoun[0].lower()], text)}"

    def _mistyped(self, text: str, random: Random) -> str:
        """Lower case, with slips, and sometimes with no full stops."""
        if random.random() < 0.5:
            text = re.sub(r"[.,?!']+(?!\d)", "", text)
        return " ".join(_slip(word, random) if random.random() < 0.12 else word for word in text.lower().split(" "))

    def _joined(self, examples: list[Example], random: Random) -> list[Example]:
        """Two actions are "several". An action said twice, or beside a question or a fault, is still that action."""
        plain: dict[str, list[Example]] = {}
        for example in examples:
            if len(example.labels) == 1 and len(example.text) < _SHORT and not _REFUSING.search(example.text):
                plain.setdefault(min(example.labels), []).append(example)

        joined = []
        for _ in range(int(len(examples) * _JOINED_SHARE)):
            action = random.choice([action for action in ACTIONS if action != "other_account"])
            companion = random.choice([action, "question", "question", "fault"])
            pair = random.choice(_PAIRS)
            for kinds, labels in ((pair, pair), ((action, companion), (action,))):
                parts = [random.choice(plain[kind]) for kind in kinds]
                text = "\n".join(part.text for part in random.sample(parts, 2))
                joined.append(replace(parts[0], labels=frozenset(labels), text=text))
        return joined

    def _filled(self, template: str, random: Random) -> str:
        name, company = random.choice(self._names), random.choice(self._companies)
        first = name.split()[0]
        customer_id = random.choice(["#41", "#41", str(random.randint(1, 9999)), "C-2041"])
        email = f"{anyascii(first).lower()}@mail.example"
        return template.format(name=name, first=first, company=company, id=customer_id, email=email)


def _may_refuse(example: Example, refused: str) -> bool:
    """Whether the ticket still makes sense beside a sentence that refuses this request."""
    about_money = refused in _MONEY and bool(example.labels & _MONEY)
    return not (refused in example.labels or about_money or example.labels & {"chatter", "other_account"})


def _slip(word: str, random: Random) -> str:
    if len(word) < 4 or not word.isalpha():
        return word
    at = random.randrange(1, len(word) - 1)
    dropped, doubled, swapped = word[at + 1 :], word[at] + word[at:], word[at + 1] + word[at] + word[at + 2 :]
    return word[:at] + random.choice([dropped, doubled, swapped])
