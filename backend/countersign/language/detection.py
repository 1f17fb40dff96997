"""Tells which language a customer writes in, and whether a text keeps to one."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain

import py3langid

from countersign.language.catalogue import DEFAULT_LANGUAGE, FILES
from countersign.language.cleaning import own_words

_CLAUSE_END = re.compile(r"[.!?;:,]\s|[\n()\"“”«»。、—–]|\s-\s")
# Links, addresses, ids and figures are in no language.
_NOT_A_WORD = re.compile(r"[0-9@/_]")
# How much likelier another language must be, as a logarithm. In the help articles of the demo and eval companies,
# no English clause passes 11, and no run of four words passes 16.
_FOREIGN_LEAD_IN_A_CLAUSE, _FOREIGN_LEAD_IN_A_RUN = 12, 18
_WORDS_IN_A_RUN = 4
_FEWEST_WORDS_TO_TELL = 3
_SENTENCE_END = re.compile(r"(?<=[^0-9][.!])\s|\n")
# The detector takes some of these for another language when they stand alone.
_COURTESIES = frozenset(
    "hi hello hey dear thanks thank you cheers sorry yes no ok okay problem worries regards"
    " hallo ja nein nee bonjour oui non hola sí un saludo saludos ciao salve sì olá oi sim não".split()
)

_MOST_READ, _MOST_JUDGED = 4000, 500  # Characters of a message, and of the writer's own words in it.
_MOST_FOLLOW_UPS = 8
_LEAD_TO_CHANGE = 10
# The detector starts from equal odds. It would take terse Spanish for Galician, and terse English for Latin.
_RARE = frozenset("af an br cy eo eu fo ga gl ht jv ku la lb mg mt nn oc qu rw se vo wa xh zu".split())
_HANDICAP, _RARE_HANDICAP = 6, 25
_QUOTED = re.compile(r'"[^"\n]*"|[“„][^“”\n]*[“”]|«[^»\n]*»|`[^`]*`')
_SIGN_OFF = re.compile(
    r"^(?:--|(?:\w+ ){0,2}(?:regards|wishes|grü(?:ß|ss)en?|gruß|groet(?:en)?|saludos?|saluti|cumprimentos)"
    r"|(?:bien )?cordialement|atentamente|atenciosamente|mfg|sincerely|cheers|best|thanks|thank you)(?:[,.!].{0,30})?$",
    re.IGNORECASE | re.MULTILINE,
)
# No other common language has these words, so they spare most English tickets the detector.
_ONLY_ENGLISH = frozenset(
    "the and you your our please this that with have has can could would what how when why from it not are".split()
)


def language_of(message: str, otherwise: str = DEFAULT_LANGUAGE) -> str:
    """The ISO 639-1 code for most of the writer's own words. `otherwise` if they are too few, or too mixed, to tell."""
    body = _body(message)
    plain = re.findall(r"\w+", body.lower())
    if len(english := [word for word in plain if word in _ONLY_ENGLISH]) >= max(2, len(plain) / 6):
        return "en" if otherwise == "en" or len(english) > 2 else otherwise
    clauses = [words for clause in _CLAUSE_END.split(body) if (words := _words_with_a_language(clause))]
    words = [word for clause in clauses for word in clause]
    found = _likeliest(words, otherwise, _LEAD_TO_CHANGE)
    if found == otherwise or len(clauses) == 1:
        return found
    # A few accented words outweigh many plain ones, so each clause also votes, by its length.
    votes = Counter[bool]()
    for clause in clauses:
        likelihood = _likelihoods(clause)
        votes[likelihood[found] > likelihood[otherwise]] += len(" ".join(clause).encode())
    return found if votes[True] > 1.5 * votes[False] else otherwise


def language_of_conversation(messages: Sequence[str], otherwise: str = DEFAULT_LANGUAGE) -> str:
    """That of the last message which plainly has one. A short follow-up changes nothing."""
    language = language_of(messages[0], otherwise) if messages else otherwise
    for message in messages[1:][-_MOST_FOLLOW_UPS:]:
        if len(_body(message).split()) > _WORDS_IN_A_RUN:
            language = language_of(message, language)
    return language


def _body(message: str) -> str:
    """Whatever follows a sign-off goes, since a firm's signature and legal footer are often in another language."""
    text = message[:_MOST_READ].strip()
    if sign_off := _SIGN_OFF.search(text, 1):
        text = text[: sign_off.start()]
    said = own_words(text)
    return without_lines_of_names(_QUOTED.sub(" ", said).strip() or said)[:_MOST_JUDGED]


def _likeliest(words: list[str], favourite: str, lead: float) -> str:
    if not words or (len(words) < 2 and words[0][0] < "\u0370"):  # One word can be a sentence in another script.
        return favourite
    likelihood = _likelihoods(words)
    best = max(likelihood, key=likelihood.__getitem__)
    return best if likelihood[best] - likelihood.get(favourite, likelihood["en"]) > lead else favourite


def _likelihoods(words: list[str]) -> dict[str, float]:
    return {
        language: float(score) - (0 if language in FILES else _RARE_HANDICAP if language in _RARE else _HANDICAP)
        for language, score in py3langid.rank(f" {' '.join(words).lower()} ")
        if len(language) == 2
    }


def is_surely_in(text: str, languages: Collection[str]) -> bool:
    """Whether every part is in one of these. Words that are too few to tell count against the text."""
    clauses = [_words_with_a_language(clause) for clause in _CLAUSE_END.split(text)]
    if all(len(words) < _FEWEST_WORDS_TO_TELL for words in clauses):
        return False
    # Only the whole text tells a close neighbour, such as Galician, from Spanish.
    if _lead_over(languages, list(chain.from_iterable(clauses))) > _LEAD_TO_CHANGE:
        return False
    is_doubtful = any(_is_short_and_doubtful(sentence, languages) for sentence in _SENTENCE_END.split(text))
    return not is_doubtful and _is_all_in(text, languages)


def _is_short_and_doubtful(sentence: str, languages: Collection[str]) -> bool:
    words = [word.strip(".,!¡*") for word in _words_with_a_language(sentence) if any(map(str.isalpha, word))]
    if not sentence.rstrip().endswith((".", "!")) or len(words) >= _FEWEST_WORDS_TO_TELL:
        return False
    if len(sentence.split()) > _WORDS_IN_A_RUN:  # German nouns are left out as names, but the sentence is not short.
        return False
    unknown = [word for word in words if word.lower() not in _COURTESIES]
    return bool(unknown) and _lead_over(languages, unknown) > 0


def is_all_english(text: str) -> bool:
    return _is_all_in(text, ("en",))


def _is_all_in(text: str, languages: Collection[str]) -> bool:
    """Each clause is judged alone, and each run of words in it, or a few foreign words would be lost in the rest."""
    for clause in _CLAUSE_END.split(text):
        words = _words_with_a_language(clause)
        runs = (words[start : start + _WORDS_IN_A_RUN] for start in range(len(words) - _WORDS_IN_A_RUN + 1))
        if _lead_over(languages, words) > _FOREIGN_LEAD_IN_A_CLAUSE or any(
            _lead_over(languages, run) > _FOREIGN_LEAD_IN_A_RUN for run in runs
        ):
            return False
    return True


def may_not_be_english(message: str) -> bool:
    """For a message that English phrases are about to be tried on. One foreign clause is enough."""
    return language_of(message) != "en" or not is_all_english(_body(message))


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


def _lead_over(languages: Collection[str], words: list[str]) -> float:
    likelihood = dict(py3langid.rank(" ".join(words).lower()))
    return float(max(likelihood.values()) - max(likelihood[each] for each in languages))
