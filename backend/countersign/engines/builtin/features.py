"""Turn a ticket into what the classifier sees. Training and reading share every step."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

from anyascii import anyascii

from countersign.language.cleaning import sentences

# The words that stand for every company's plans and add-ons.
PLAN = "Premium"
ADDON = "Addon"

# A sentence that never stops is cut between words.
_PASSAGE = re.compile(r"\S.{0,399}(?!\S)|\S{400}")
_BULLET = re.compile(r"^(?:[0-9]{1,2}[.)]|[-*•]) (?=\S)", re.MULTILINE)
# Where a second request starts within a sentence.
_NEXT_REQUEST = re.compile(
    r"(?<=\w),? (?=and (?:also |please )*(?:(?:can|could|would) (?:you|i|we)|(?:tell|send|show) (?:me|us)"
    r"|let (?:me|us) know|how (?:do|can|many|much)|when (?:is|does|do|will)"
    r"|what(?:'s| is| will)|where (?:is|do|can))\b)",
    re.IGNORECASE,
)

ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]++@[\w-]++(?>(?:\.[\w-]++)+)")
_MASKS = (
    (ADDRESS, "email"),
    (re.compile(r"\b(?:https?://|www\.)\S*[^\s.,)]"), "link"),
    (
        re.compile(
            r"(?:[$€£¥₹]|\b(?:usd|eur|gbp|chf|aud|cad|nzd|inr|jpy|[sdn][eko]k|pln|brl|mxn|zar|aed|rs\.?)(?=[ \d]))"
            r" ?\d(?:[\d.,]*\d)?"
            r"|(?<![\w.,])\d[\d.,]*+ ?(?:[$€£¥₹]|(?:usd|eur|gbp|chf|cad|aud|inr|jpy|[sdn][eko]k|pln|brl|kr|zł"
            r"|dollars?|euros?|pounds?|bucks|quid|yen|francs|pesos|rupees)\b)",
            re.IGNORECASE,
        ),
        "$20",
    ),
    (re.compile(r"# ?\d[\w-]*+|(?<![\w-])(?:[A-Za-z]{1,6}[_-](?=[\w-]{0,20}\d)[\w-]{2,}+|[A-Z]{0,4}\d{5,}+)"), "#1"),
)
_PLAN_NOUN = re.compile(
    r" (?:plan|tier|package|subscription|membership|level|edition|add[ -]?on|module)\b", re.IGNORECASE
)
_PLAN_PREPOSITION = re.compile(r"\b(?:to|onto|on|from) $", re.IGNORECASE)
_MID_SENTENCE = re.compile(r"(?<![\w'])[a-z][a-z']*,? $")

_TOKEN = re.compile(r"[a-z]+|\d+|[?$#%.,;:!]")
_NEGATIONS = {"not", "no", "never", "dont", "doesnt", "didnt", "isnt", "arent", "wasnt", "wont", "without", "nor"}
_CONDITIONS = {"if", "whether", "unless", "otherwise", "suppose", "before"}
# What follows one of these, as far as "to", is what the writer is leaving.
_AWAY = {"from", "instead", "than", "stop", "off"}
_CLAUSE_ENDS = {*"?.,;:!", "but", "just", "only", "so", "please"}


def passages(text: str) -> list[str]:
    """The sentences of the text, word for word."""
    clauses = (clause for sentence in sentences(_BULLET.sub("", text)) for clause in _NEXT_REQUEST.split(sentence))
    return [part for clause in clauses for part in _PASSAGE.findall(clause)]


def mask(sentence: str, plans: Mapping[str, str]) -> str:
    """Put one stand-in for each address, link, amount, id and plan, since which one it is changes no request.

    `plans` gives `PLAN` or `ADDON` for each name, in lower case.
    """
    for pattern, stand_in in _MASKS:
        sentence = pattern.sub(stand_in, sentence)
    names = sorted((re.escape(name) for name in plans if name.strip()), key=len, reverse=True)
    if not names:
        return sentence
    return re.sub(
        rf"(?<![\w-])(?:{'|'.join(names)})(?![\w-])",
        lambda name: ADDON if plans.get(name[0].casefold()) == ADDON else PLAN if is_a_plan(name) else name[0],
        sentence,
        flags=re.IGNORECASE,
    )


def is_a_plan(name: re.Match[str]) -> bool:
    """A plan called Free or Team is also an ordinary word, so its surroundings decide."""
    before = name.string[: name.start()]
    return bool(
        _PLAN_NOUN.match(name.string, name.end())
        or _PLAN_PREPOSITION.search(before)
        or (name[0][0].isupper() and _MID_SENTENCE.search(before))
    )


def terms(passage: str) -> set[str]:
    """Words, pairs of words, words under a negation, a condition or a "from", and parts of words, for typos."""
    tokens = ["0" if token.isdigit() and len(token) > 1 else token for token in _tokens(passage)]
    pairs = (f"{first} {second}" for first, second in pairwise(["^", *tokens]))
    return {*tokens, *pairs, *_scoped(tokens), *(part for token in tokens for part in _parts(token))}


def _tokens(passage: str) -> list[str]:
    return _TOKEN.findall(anyascii(passage).lower().replace("'", ""))


def _scoped(tokens: list[str]) -> Iterator[str]:
    scope = ""
    for token in tokens:
        if token in _CLAUSE_ENDS or (scope == "away" and token in ("to", "and")):
            scope = ""
        elif token in _NEGATIONS:
            scope = "not"
        elif token in _CONDITIONS:
            scope = "if"
        elif token in _AWAY and not scope:
            scope = "away"
        elif scope:
            yield f"{scope}:{token}"


def _parts(token: str) -> Iterator[str]:
    padded = f"<{token}>"
    return (f"~{padded[start : start + 4]}" for start in range(len(padded) - 3) if len(token) > 3)
