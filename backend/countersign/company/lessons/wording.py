"""Takes out of a ticket who wrote it and on what terms, and leaves how they put their request."""

import calendar
import re
from collections.abc import Iterable, Set
from functools import lru_cache

from countersign.company.docs.articles import Doc
from countersign.company.docs.keywords import stems_of
from countersign.domain.policy import Policy
from countersign.guard.secrets import redact
from countersign.language.cleaning import own_words, sentences
from countersign.language.personal_details import ADDRESS, EMAIL, LINK, LONG_NUMBER

_MONTHS = "|".join((*calendar.month_name[1:], *calendar.month_abbr[1:], "Sept"))
_LONG_NAMES = "|".join(sorted({*calendar.month_name[1:], *calendar.day_name} - {"May", "March"}))
_NUMBER_WORDS = """two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand dozen""".split()
# In order: each takes its digits away from those below.
_DETAILS = {
    "[email]": EMAIL,
    "[link]": rf"{LINK}|(?<![\w.-])[\w-]{{2,}}+(?:\.[a-z][\w-]++)+(?:/\S*[^\s.,)])?",
    "[address]": ADDRESS,
    "[amount]": r"[$€£¥₹] ?\d(?:[\d.,]*\d)?k?"
    r"|(?<![\w.,])\d[\d.,]*+ ?(?:[$€£¥₹]|(?i:usd|eur|gbp|dollars?|euros?|pounds?)\b)",
    "[date]": rf"\b(?:\d+(?:st|nd|rd|th)? (?:of )?)?(?:{_MONTHS}|(?i:{_LONG_NAMES}))\b(?! (?:I|we)\b)"
    r"(?: \d+(?:st|nd|rd|th)?\b)?"
    r"|\b\d+(?:st|nd|rd|th)\b|\b\d{4}-\d\d-\d\d\b|\b\d\d?/\d\d?(?:/\d+)?\b",
    "[id]": rf"{LONG_NUMBER}|[#@] ?\w[\w-]*+"
    r"|(?<![\w-])(?=[\w-]{0,40}\d)(?=[\w-]{0,40}[A-Za-z_])[\w-]{5,}+",
    "[number]": rf"(?<![A-Za-z])\d(?:[\d.,:]*\d)?|\b(?i:{'|'.join(_NUMBER_WORDS)})\b",
}
_PATTERNS = {gap: re.compile(pattern) for gap, pattern in _DETAILS.items()}
GAP = re.compile(r"\[(?:email|link|address|amount|date|id|number|name|plan)\]")

_WORD = re.compile(r"(?<![\w\['’])(?:[ODL]['’](?=[A-Z]))?[^\W\d_]+")
_NAMES_IN_A_ROW = re.compile(r"\[name\](?:[ .&-]+\[name\])+")
# What follows a name that starts a sentence, as in "Ana here" and "Ana has left".
_AFTER_A_NAME = re.compile(
    r"\W*$|['’]s\b| (?:here|from|and I|is|was|has|had|left|quit|says|said|told|wants|asks|asked|needs|no longer)\b"
)
_NEVER_NAMES = frozenset(
    "hi hello hey please thanks thank help ok okay yes sorry urgent everything nothing something anything someone "
    "nobody everyone possible".split()
)


def in_general(ticket: str, policy: Policy, docs: tuple[Doc, ...], names: Iterable[str] = ()) -> str:
    """Each detail becomes a gap such as "[amount]". It can miss one, so a person reads the result.

    `names` are those that the writer is known by. Any other capitalised word goes unless the company's docs use it.
    """
    text = redact(own_words(ticket)).text
    for gap, pattern in _PATTERNS.items():
        text = pattern.sub(gap, text)
    for plan in sorted(policy.plan_names(), key=len, reverse=True):
        # A plan called Team is also an ordinary word.
        as_a_plan = rf"(?<=\bto ){re.escape(plan)}|{re.escape(plan)}(?= plan\b)|(?<=\w )(?-i:{re.escape(plan.title())})"
        text = re.sub(rf"(?<![\w\[])(?:{as_a_plan})(?!\w)", "[plan]", text, flags=re.IGNORECASE)
    usual = _words_of(docs) | {*_words_in(policy.company)}
    known = {word for name in names for word in _words_in(name) if len(word) > 1 and stems_of(word)}
    return " ".join(_without_names(each, known, usual) for each in sentences(text))


def _without_names(sentence: str, known: Set[str], usual: Set[str]) -> str:
    is_shouted = sentence.isupper()

    def kept(found: re.Match[str]) -> str:
        word, plain = found[0], found[0].casefold()
        is_first = not _WORD.search(sentence, 0, found.start())
        if plain in known and (plain not in usual or word[0].isupper()):
            return "[name]"
        if not word[0].isupper() or is_shouted or plain in usual or plain in _NEVER_NAMES or not stems_of(word):
            return word
        rest = sentence[found.end() :]
        return word if is_first and not (_AFTER_A_NAME.match(rest) or re.match(r" [A-Z][a-z]", rest)) else "[name]"

    return _NAMES_IN_A_ROW.sub("[name]", _WORD.sub(kept, sentence))


def _words_in(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


@lru_cache(maxsize=2)
def _words_of(docs: tuple[Doc, ...]) -> frozenset[str]:
    """Of the public ones only, since an internal doc may name a customer."""
    return frozenset(word for doc in docs if doc.public for word in _words_in(f"{doc.title} {doc.body}"))
