"""Finds what in a ticket could point to a customer. It finds too much on purpose: the look-up drops the rest."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from countersign.company.directory.keys import email_key, name_words
from countersign.language.words import words

Name = tuple[str, ...]

# People say who they are at the top or at the bottom.
_HEAD_CHARACTERS, _TAIL_CHARACTERS = 4000, 2000
_MAX_NAMES = 8
# Limits the words read, since each makes several keys to look up. English text never reaches it.
_WORDS_AT_EACH_END = 800

_EMAIL = re.compile(r"(?<![\w.+-])[\w.+'-]{1,64}@[\w-]+(?:\.[\w-]+)+")
_LINK = re.compile(r"https?://\S+")
_POSSESSIVE = re.compile(r"['’]s\b")
_BREAK = re.compile(r"[\n!?;:,()<>|/\[\]]|(?<=\w{3})\.\s| [-–—]+ ")

_TOKEN = r"(?P<id>[^\W_](?:[\w-]{0,62}[^\W_])?)(?![\w@-]|[.,][0-9])"
_OWNER = r"customer|cust|client|account|acct|acc|member|membership|subscriber|user|kunden?|cliente|compte|klant"
_MARK = r"(?:(?:id|number|nummer|no|nr|num|ref|reference|code)\b|n[°º])\.?(?: is| was)?\s*+[:#=]*+|[:#]++"
_MARKED_ID = re.compile(rf"\b(?:{_OWNER})\.?[ _-]?(?:is )?(?:{_MARK})\s*+#?{_TOKEN}", re.IGNORECASE)
_COUNTED = r"(?:second|minute|hour|day|week|month|year|time|seat|user|dollar|euro|usd|eur)s?\b|[%$€£x]"
_PLAIN_ID = re.compile(
    rf"\b(?:customer|client|account|acct)(?: is)? \(?(?=[\w-]*[0-9]){_TOKEN}(?!\s?(?:{_COUNTED}))", re.IGNORECASE
)
_LONE_ID = re.compile(
    rf"(?:\A#|(?<!\w)(?P<before>\w{{0,30}})[ .:]{{0,2}}\bid\b(?: is)?[:# ]++)(?=[\w-]{{0,62}}[0-9]){_TOKEN}",
    re.IGNORECASE,
)
_NUMBER = re.compile(rf"#{_TOKEN}")
# A number after one of these belongs to something else.
_OTHER_THINGS = frozenset(
    """invoice inv order ticket case charge payment transaction txn receipt refund incident issue bug error
    request ref reference report job form project booking po priority problem question item step attempt
    row line""".split()
)
_BARE_ID = re.compile(r"(?<![\w@.-])(?=[\w-]*[A-Za-z])(?=[\w-]*[0-9_])[\w-]{4,64}(?![\w@-])")

_WORD = r"[^\W\d_]+(?:['’-][^\W\d_]+)*\.?"
_RUN = re.compile(rf"{_WORD}(?: {_WORD}){{0,3}}")
_INTRODUCTION = re.compile(
    r"\b(?:my name(?: is|['’]s)|name ?:|name is|this is|it['’]?s|i['’]?m|i am|on behalf of"
    r"|under(?: the name(?: of)?)?|ich bin|je suis|je m['’]appelle|soy|me llamo|sono|mi chiamo)\s+",
    re.IGNORECASE,
)
_SIGN_OFF = re.compile(
    r"(?:\b(?:thanks|thank you|thx|regards|rgds|cheers|best|sincerely|yours|wishes)[,.!]*\s+|(?:^|\s)[-–—~]+ ?)",
    re.IGNORECASE,
)
_PARTICLES = frozenset("van von de der den da di del la le el al bin dos du".split())
_NOT_NAMES = frozenset(
    """i a an the and or but not no so to for from at of on in with here there this that it its is was are
    am be my our your we you me us he she they please thanks thank regards best kind hello hi hey dear
    team support customer client account accounts billing finance admin manager director owner
    department office plan very really just still again now urgent sent iphone android advance sorry
    writing trying looking been has have had wants want says asks needs need refund charged help""".split()
)


@dataclass(frozen=True)
class Mentions:
    emails: frozenset[str]
    ids: frozenset[str]  # Introduced as an id, as in "customer #8".
    tokens: frozenset[str]  # Shaped like an id, as in "K-10442", with nothing to say that it is one.
    numbers: frozenset[str]  # As in "#1002", which is as likely to be an invoice or a ticket.
    clauses: tuple[tuple[str, ...], ...]  # The words, folded. No name runs from one clause into the next.
    stated: tuple[Name, ...]  # Given with capitals as the writer's or the customer's name.
    likely: tuple[Name, ...]  # Those, and whatever else looks like a name.


def find_mentions(text: str, known_names: Iterable[str] = ()) -> Mentions:
    """`known_names` are names that an engine picked out. They count only if they are in the text."""
    if len(text) > _HEAD_CHARACTERS + _TAIL_CHARACTERS:
        text = f"{text[:_HEAD_CHARACTERS]}\n{text[-_TAIL_CHARACTERS:]}"
    emails = frozenset(email_key(found).lstrip("'") for found in _EMAIL.findall(text))
    text = _POSSESSIVE.sub(lambda s: s[0] if text[: s.start()].lower().endswith(("it", "name")) else "", text)
    text = _LINK.sub("\n", _EMAIL.sub("\n", text))

    ids = [*_MARKED_ID.finditer(text), *_PLAIN_ID.finditer(text)]
    ids += [found for found in _LONE_ID.finditer(text) if (found["before"] or "").lower() not in _OTHER_THINGS]
    starts = [found.end() for pattern in (_INTRODUCTION, _SIGN_OFF) for found in pattern.finditer(text)]
    starts += [len(text) - len(text[found.end() :].lstrip(" ,:()-")) for found in ids]
    last_lines = [line.strip() for line in text.strip().splitlines()[1:][-4:]]
    places = [text[start : start + 80] for start in sorted(starts)]

    stated = [_leading_name(place, capitals=True) for place in places]
    stated += [tuple(name_words(name)) for name in known_names if name.casefold() in text.casefold()]
    ends = [clause.strip() for clause in _BREAK.split(text) if 0 < len(clause.split()) < 6]
    likely = [
        *stated,
        *(_leading_name(place, capitals=False) for place in (*places, *last_lines, text[:80], *ends[-2:])),
        *_capitalised_runs(text),
    ]
    return Mentions(
        emails=emails,
        ids=frozenset(found["id"] for found in ids),
        tokens=frozenset(_BARE_ID.findall(text)),
        numbers=frozenset(_NUMBER.findall(text)),
        clauses=first_and_last_clauses([tuple(found) for clause in _BREAK.split(text) if (found := words(clause))]),
        stated=tuple(dict.fromkeys(filter(None, stated)))[:_MAX_NAMES],
        likely=tuple(dict.fromkeys(filter(None, likely)))[: 2 * _MAX_NAMES],
    )


def first_and_last_clauses(clauses: Sequence[Name]) -> tuple[Name, ...]:
    """The clauses, less the words in the middle if there are very many."""
    numbered = [(number, word) for number, clause in enumerate(clauses) for word in clause]
    if len(numbered) <= 2 * _WORDS_AT_EACH_END:
        return tuple(clauses)
    ends = (numbered[:_WORDS_AT_EACH_END], numbered[-_WORDS_AT_EACH_END:])
    return tuple(tuple(word for _, word in clause) for end in ends for _, clause in groupby(end, key=itemgetter(0)))


def _leading_name(text: str, *, capitals: bool) -> Name:
    run, parts = _RUN.match(text), []
    for word in run[0].split() if run else ():
        plain = word.rstrip(".").lower()
        if plain in _NOT_NAMES or (capitals and not word[0].isupper() and plain not in _PARTICLES):
            break
        parts.append(word)
        if word.endswith(".") and len(word) > 4:
            break
    while parts and parts[-1] in _PARTICLES:
        parts.pop()
    return tuple(name_words(" ".join(parts)))


def _capitalised_runs(text: str) -> Iterator[Name]:
    for word in re.finditer(_WORD, text):
        if (
            word[0][0].isupper()
            and len(name := _leading_name(text[word.start() : word.start() + 80], capitals=True)) > 1
        ):
            yield name
