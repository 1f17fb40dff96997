"""Compose more examples from the written ones, in ways whose effect on the label is known."""

import calendar
import re
from collections import Counter
from dataclasses import replace
from itertools import combinations
from random import Random

from anyascii import anyascii

from countersign.engines.builtin.asking import asks
from countersign.engines.builtin.labels import DEEDS, OTHER_WORK
from countersign.language.cleaning import own_words, sentences
from training.corpus import Example
from training.dataset import passages_of
from training.templates import composed, fragment_lines

_OF_EACH_TEMPLATE = 45
_REWORDED_SHARE = 0.3
_SHORT = 140
_JOINED_SHARE = 0.25
_QUALIFIED_VARIANTS = 2
# Labels with few examples beside the rest get more variants of each.
_RARE_BELOW = 200

_MONEY = {"duplicate", "refund", "refund_status", "outage_credit", "goodwill_credit"}
_STATUS = {"suspend", "reactivate", "cancel", "keep_subscription"}
# Two of one group read as one request, or contradict each other. So does anything beside "other_account".
_PAIRS = [
    pair
    for pair in combinations(DEEDS, 2)
    if not (set(pair) <= _MONEY or set(pair) <= _STATUS or set(pair) <= OTHER_WORK or "other_account" in pair)
]
_QUERIES = ("next_amount", "invoice_link", "renewal_date", "seat_count", "trial_end", "invoice_difference", "fact")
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
_UNMASKED_ADDONS = ("payroll", "analytics", "Insights", "backups", "Voice", "inventory", "extra storage", "e-sign")
_ONE_SENTENCE = re.compile(r"[^.?!\n]{10,90}[.?!]?")


class Augmenter:
    def __init__(self) -> None:
        self._background = fragment_lines("background.txt")
        self._introductions = fragment_lines("introductions.txt")
        self._subjects = fragment_lines("subjects.txt")
        self._asides = [line.split("\t") for line in fragment_lines("asides.tsv")]
        self._qualifiers = [line.split("\t") for line in fragment_lines("qualifiers.tsv")]
        self._names = fragment_lines("names.txt")
        self._companies = fragment_lines("companies.txt")

    def augment(self, examples: list[Example]) -> list[Example]:
        """The examples, with variants of each and some joined in twos."""
        variants = []
        stories = _stories(examples)
        counts = Counter(label for example in examples for label in example.labels)
        for example in examples:
            # Seeded by the text, so that a new example leaves the others' variants, and their cached vectors, alone.
            random = Random(example.text)
            variants += [self._padded(example, random), self._padded(self._reworded(example, random), random, most=1)]
            if min(counts[label] for label in example.labels) < _RARE_BELOW or example.marks:
                variants += [self._padded(example, random, most=2), self._reworded(example, random)]
            variants += self._qualified(example, random)
            if asks(example.text) and not example.labels & {"chatter", "vague"}:
                told = random.sample(stories, random.randint(1, 3))
                variants.append(replace(example, text="\n".join([*told, example.text])))
        for example in composed(_OF_EACH_TEMPLATE):
            random = Random(example.text)
            variants.append(self._padded(random.choice([example, self._reworded(example, random)]), random, most=1))
            variants += self._qualified(example, random)[:1]
        return [*examples, *variants, *self._joined(examples, Random(0))]

    def vary(self, examples: list[Example], random: Random) -> list[Example]:
        """Each example once, as written or reworded, and some composed. The encoder needs no padded ones."""
        varied = [self._reworded(each, random) if random.random() < _REWORDED_SHARE else each for each in examples]
        qualified = [variant for each in examples for variant in self._qualified(each, random)[:1]]
        made = random.sample(made := composed(_OF_EACH_TEMPLATE), len(made) // 3)
        return [each for each in (*varied, *qualified, *made) if passages_of(each)]

    def _padded(self, example: Example, random: Random, most: int = 5) -> Example:
        """Surround the ticket with sentences that ask for nothing."""
        if "vague" in example.labels:
            most = min(most, 1)
        extras = random.sample(self._background, random.randint(0, most))
        if random.random() < 0.5:
            extras.append(self._filled(random.choice(self._introductions), Random(random.randrange(600))))
        refused, aside = random.choice(self._asides)
        if random.random() < 0.25 and _may_refuse(example, refused):
            extras.append(aside)
        random.shuffle(extras)
        extras.insert(random.randint(0, len(extras)), example.text)
        return replace(example, text="\n".join(extras))

    def _qualified(self, example: Example, random: Random) -> list[Example]:
        """A plain request with a time or a condition, or with words that only look like one."""
        possible = example.possible_marks
        is_plain = len(example.labels) == 1 and not example.marks & {"now", "renewal", "dated", "if"}
        if not (is_plain and "if" in possible and _ONE_SENTENCE.fullmatch(example.text)):
            return []
        fitting = [(mark, template) for mark, template in self._qualifiers if not mark or mark in possible]
        variants = []
        for mark, template in random.sample(fitting, _QUALIFIED_VARIANTS):
            text = template.format(
                example.text.rstrip(".?!"),
                month=random.choice(calendar.month_name[1:]),
                weekday=random.choice(calendar.day_name[:]),
                count=random.choice(["two", "three", "six", "eight", "2", "4", "10"]),
            )
            qualified = replace(example, text=text, marks=example.marks.union(filter(None, [mark])))
            variants.append(self._padded(qualified, random, most=2) if random.random() < 0.5 else qualified)
        return variants

    def _reworded(self, example: Example, random: Random) -> Example:
        text = example.text.replace("{plan}", random.choice(_UNMASKED_PLANS))
        text = text.replace("{addon}", random.choice(_UNMASKED_ADDONS))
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
            action = random.choice([action for action in DEEDS if action != "other_account"])
            companion = random.choice([action, "question", "question", "fault", random.choice(_QUERIES)])
            pair = random.choice(_PAIRS)
            for kinds, labels in ((pair, pair), ((action, companion), (action,))):
                parts = [random.choice(plain[kind]) for kind in kinds]
                text = "\n".join(part.text for part in random.sample(parts, 2))
                joined.append(
                    replace(parts[0], labels=frozenset(labels), marks=parts[0].marks | parts[1].marks, text=text)
                )
        return joined

    def _filled(self, template: str, random: Random) -> str:
        name, company = random.choice(self._names), random.choice(self._companies)
        first = name.split()[0]
        customer_id = random.choice(["#41", "#41", str(random.randint(1, 9999)), "C-2041"])
        email = f"{anyascii(first).lower()}@mail.example"
        return template.format(name=name, first=first, company=company, id=customer_id, email=email)


def _stories(examples: list[Example]) -> list[str]:
    """What people tell before they ask how to do something. It is about anything, and changes no request."""
    questions = [sentences(own_words(each.text)) for each in examples if each.labels == {"question"}]
    return [each for said in questions if asks(said[-1]) for each in said if not asks(each) and len(each) < _SHORT]


def _may_refuse(example: Example, refused: str) -> bool:
    """Whether the ticket still makes sense beside a sentence that refuses this request."""
    about_money = refused in _MONEY and bool(example.labels & _MONEY)
    about_staying = refused == "cancel" and ("keep_subscription" in example.labels or "leaving" in example.marks)
    says_too_little = example.labels & {"chatter", "vague", "other_account"}
    return not (refused in example.labels or about_money or about_staying or says_too_little)


def _slip(word: str, random: Random) -> str:
    if len(word) < 4 or not word.isalpha():
        return word
    at = random.randrange(1, len(word) - 1)
    dropped, doubled, swapped = word[at + 1 :], word[at] + word[at:], word[at + 1] + word[at] + word[at + 2 :]
    return word[:at] + random.choice([dropped, doubled, swapped])
