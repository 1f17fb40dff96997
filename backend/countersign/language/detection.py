"""Tells whether a text is English throughout."""

import re

import py3langid

_CLAUSE_END = re.compile(r"[.!?;:,]\s|[\n()\"“”«»。、—–]|\s-\s")
# Links, addresses, ids and figures are in no language.
_NOT_A_WORD = re.compile(r"[0-9@/_]")
# How much likelier another language must be, as a logarithm. In the help articles of the demo and eval companies,
# no English clause passes 11, and no run of four words passes 16.
_FOREIGN_LEAD_IN_A_CLAUSE, _FOREIGN_LEAD_IN_A_RUN = 12, 18
_WORDS_IN_A_RUN = 4
_FEWEST_WORDS_TO_TELL = 3
_SENTENCE_END = re.compile(r"(?<=[.!])\s|\n")
# The detector takes some of these for another language when they stand alone.
_COURTESIES = frozenset(
    "hi hello hey dear thanks thank you cheers sorry yes no ok okay problem worries regards".split()
)


def is_surely_english(text: str) -> bool:
    """`is_all_english` needs several words to find another language. Here, too few to tell count against the text."""
    if all(len(_words_with_a_language(clause)) < _FEWEST_WORDS_TO_TELL for clause in _CLAUSE_END.split(text)):
        return False
    return is_all_english(text) and not any(map(_is_short_and_doubtful, _SENTENCE_END.split(text)))


def _is_short_and_doubtful(sentence: str) -> bool:
    words = [word.strip(".,!*") for word in _words_with_a_language(sentence) if any(map(str.isalpha, word))]
    if not sentence.rstrip().endswith((".", "!")) or len(words) >= _FEWEST_WORDS_TO_TELL:
        return False
    unknown = [word for word in words if word.lower() not in _COURTESIES]
    return bool(unknown) and _lead_over_english(unknown) > 0


def is_all_english(text: str) -> bool:
    """Each clause is judged alone, and each run of words in it, or a few foreign words would be lost in the rest."""
    for clause in _CLAUSE_END.split(text):
        words = _words_with_a_language(clause)
        runs = (words[start : start + _WORDS_IN_A_RUN] for start in range(len(words) - _WORDS_IN_A_RUN + 1))
        if _lead_over_english(words) > _FOREIGN_LEAD_IN_A_CLAUSE or any(
            _lead_over_english(run) > _FOREIGN_LEAD_IN_A_RUN for run in runs
        ):
            return False
    return True


def without_lines_of_names(text: str) -> str:
    """A name under a message is no more foreign than one inside it."""
    return "\n".join(line for line in text.splitlines() if not _is_a_name(line))


def _is_a_name(line: str) -> bool:
    return line.istitle() and line.rstrip()[-1].isalpha() and len(line.split()) <= _WORDS_IN_A_RUN


def _words_with_a_language(clause: str) -> list[str]:
    words = [word for word in clause.split() if not (word.isascii() and _NOT_A_WORD.search(word))]
    is_a_heading = len(words) > _WORDS_IN_A_RUN and all(word.istitle() for word in words)
    # A name says nothing of the language around it.
    return words if is_a_heading else words[:1] + [word for word in words[1:] if not word.istitle()]


def _lead_over_english(words: list[str]) -> float:
    likelihood = dict(py3langid.rank(" ".join(words).lower()))
    return float(max(likelihood.values()) - likelihood["en"])
