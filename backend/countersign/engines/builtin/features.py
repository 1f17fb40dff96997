"""Turn a ticket into what the classifier sees. Training and reading share every step."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from anyascii import anyascii

from countersign.language.cleaning import sentences

# The word that stands for every company's plans.
PLAN = "Premium"

# A sentence that never stops is cut between words.
_PASSAGE = re.compile(r"\S.{0,399}(?!\S)|\S{400}")

_MASKS = (
    (re.compile(r"(?<![\w.+-])[\w.+-]++@[\w-]++(?>(?:\.[\w-]++)+)"), "email"),
    (re.compile(r"\b(?:https?://|www\.)\S*[^\s.,)]"), "link"),
    (
        re.compile(
            r"(?:[$€£¥₹]|\b(?:usd|eur|gbp|chf|[acn]z?[aud]?d|inr|jpy|[sdn][eko]k|pln|brl|mxn|zar|aed|rs\.?)(?=[ \d]))"
            r" ?\d(?:[\d.,]*\d)?"
            r"|(?<![\w.,])\d[\d.,]*+ ?(?:[$€£¥₹]|(?:usd|eur|gbp|chf|cad|aud|inr|jpy|[sdn][eko]k|pln|brl|kr|zł"
            r"|dollars?|euros?|pounds?|bucks|quid|yen|francs|pesos|rupees)\b)",
            re.IGNORECASE,
        ),
        "$20",
    ),
    (re.compile(r"# ?\d[\w-]*+|(?<![\w-])(?:[A-Za-z]{1,6}[_-](?=[\w-]{0,20}\d)[\w-]{2,}+|[A-Z]{0,4}\d{5,}+)"), "#1"),
)
_PLAN_NOUN = re.compile(r" (?:plan|tier|package|subscription|membership|level|edition)\b", re.IGNORECASE)
_PLAN_PREPOSITION = re.compile(r"\b(?:to|onto|on|from) $", re.IGNORECASE)
_MID_SENTENCE = re.compile(r"(?<![\w'])[a-z][a-z']*,? $")

_TOKEN = re.compile(r"[a-z]+|\d+|[?$#%.,;:!]")
_NEGATIONS = {"not", "no", "never", "dont", "doesnt", "didnt", "isnt", "arent", "wasnt", "wont", "without", "nor"}
_CONDITIONS = {"if", "whether", "unless", "otherwise", "suppose", "before"}
_CLAUSE_ENDS = {*"?.,;:!", "but", "just", "only", "so", "please"}


def passages(text: str, plan_names: Iterable[str]) -> list[str]:
    """The masked sentences of the text."""
    names = list(plan_names)
    return [mask(part, names) for sentence in sentences(text) for part in _PASSAGE.findall(sentence)]


def mask(sentence: str, plan_names: Iterable[str]) -> str:
    """Put one stand-in for each address, link, amount, id and plan, since which one it is changes no request."""
    for pattern, stand_in in _MASKS:
        sentence = pattern.sub(stand_in, sentence)
    names = sorted((re.escape(name) for name in plan_names if name.strip()), key=len, reverse=True)
    if not names:
        return sentence
    return re.sub(rf"(?<![\w-])(?:{'|'.join(names)})(?![\w-])", _mask_plan, sentence, flags=re.IGNORECASE)


def _mask_plan(name: re.Match[str]) -> str:
    """A plan called Free or Team is also an ordinary word, so its surroundings decide."""
    before = name.string[: name.start()]
    is_plan = (
        _PLAN_NOUN.match(name.string, name.end())
        or _PLAN_PREPOSITION.search(before)
        or (name[0][0].isupper() and _MID_SENTENCE.search(before))
    )
    return PLAN if is_plan else name[0]


def terms(passage: str) -> set[str]:
    """Words, pairs of words, words under a negation or a condition, and parts of words, which survive typos."""
    tokens = ["0" if token.isdigit() and len(token) > 1 else token for token in _tokens(passage)]
    pairs = (f"{first} {second}" for first, second in pairwise(["^", *tokens]))
    return {*tokens, *pairs, *_scoped(tokens), *(part for token in tokens for part in _parts(token))}


def _tokens(passage: str) -> list[str]:
    return _TOKEN.findall(anyascii(passage).lower().replace("'", ""))


def _scoped(tokens: list[str]) -> Iterator[str]:
    scope = ""
    for token in tokens:
        if token in _CLAUSE_ENDS:
            scope = ""
        elif token in _NEGATIONS:
            scope = "not"
        elif token in _CONDITIONS:
            scope = "if"
        elif scope:
            yield f"{scope}:{token}"


def _parts(token: str) -> Iterator[str]:
    padded = f"<{token}>"
    return (f"~{padded[start : start + 4]}" for start in range(len(padded) - 3) if len(token) > 3)
