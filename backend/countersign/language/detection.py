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


def _words_with_a_language(clause: str) -> list[str]:
    words = [word for word in clause.split() if not (word.isascii() and _NOT_A_WORD.search(word))]
    is_a_heading = len(words) > _WORDS_IN_A_RUN and all(word.istitle() for word in words)
    # A name says nothing of the language around it.
    return words if is_a_heading else words[:1] + [word for word in words[1:] if not word.istitle()]


def _lead_over_english(words: list[str]) -> float:
    likelihood = dict(py3langid.rank(" ".join(words).lower()))
    return float(max(likelihood.values()) - likelihood["en"])
