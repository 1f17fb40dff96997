"""Finds personal details, for lessons and gaps alike, and takes them out of a reply. It can miss one."""

import re
from collections.abc import Collection, Iterable

from countersign.guard.secrets import redact
from countersign.language.cleaning import ERASED, without_history
from countersign.language.words import words

REMOVED = "[removed]"

_NAME = r"[A-ZÀ-Þ][\w'’-]{0,30}\.?(?: (?:[A-ZÀ-Þ][\w'’-]{0,30}|de|van|von|der)){0,3}"
_GREETING = re.compile(
    r"\A\s*(?i:hi|hello|hey|dear|good (?:morning|afternoon|evening)|hallo|guten (?:tag|morgen)|liebe[rs]?"
    r"|sehr geehrte[rs]?|bonjour|ch[eè]re?|hola|estimad[oa]|ciao|buongiorno|gentile|beste|hoi|olá|car[oa])\b"
    r"(?P<who>(?: [^\s,!:]{1,30}){0,4}?) ?(?:[,!:.]|\s[–—-]|(?=\n))\s*"
)
_SIGN_OFF = re.compile(
    r"(?:--|(?:(?:with|many|best|kind|warm|all the|yours|viele|beste|mit freundlichen|bien|un|cordiali"
    r"|met vriendelijke) )*"
    r"(?:thanks|thank you|regards|wishes|best|cheers|sincerely|grü(?:ß|ss)en?|cordialement|saludos?|atentamente|saluti"
    r"|groet(?:en)?|cumprimentos|atenciosamente))(?:[,.!]+ ?(?P<who>(?-i:" + _NAME + r"))?)?",
    re.IGNORECASE,
)
# Not in capitals, where "I AM LEAVING" names nobody.
_INTRODUCTION = re.compile(
    r"\b(?i:this is|i['’]m|i am|my name is|mrs?\.?|ms\.?|dr\.?|herr|frau"
    r"|(?:my|our|your) (?:colleague|co-?worker|boss|manager|assistant|accountant|bookkeeper|receptionist|client"
    rf"|partner|wife|husband|son|daughter),?) (?=.['’]?.?[a-zß-ÿ])({_NAME})"
)
_ONLY_A_NAME = re.compile(rf"[–—-]* ?({_NAME})")
_LINES_OF_A_SIGNATURE = 6
EMAIL = r"(?<![\w.+'-])[\w.+'-]++@[\w-]++(?:\.[\w-]++)*"
LINK = r"\b(?:https?://|www\.)[^\s<>]*[^\s<>.,;:!?)]"
_STREETS = (
    "Street|St|Road|Rd|Avenue|Ave|Lane|Ln|Drive|Dr|Way|Boulevard|Blvd|Court|Place|Close|Crescent|Terrace|Square|Gardens"
)
ADDRESS = (
    rf"\b(?:(?:Flat|Apt\.?|Unit|Suite) \w{{1,4}}, )?\d{{1,5}}\w? (?:[A-Z]\w+ ){{1,3}}(?:{_STREETS})\b"
    r"(?:, [A-Z][a-z]+(?: [A-Z][a-z]+)?)?"
    r"|\b\d{1,5}\w? (?:[a-z]+ ){1,2}(?i:street|road|avenue|lane|crescent)\b"
    r"|\b[A-Z]\w+(?:stra(?:ß|ss)e|straat|weg) \d{1,4}\w?(?:, \d{4,5} [A-Z]\w+)?"
    # A postcode.
    r"|\b(?:[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[a-z]{1,2}\d[a-z\d]? \d(?!am|pm|[kmgt]b|st|nd|rd|th)[a-z]{2})\b"
)
LONG_NUMBER = r"(?<![\w.,])(?!\d{4}-\d\d-\d\d\b)[+(]?\d(?:[ ().-]{0,2}\d){6,30}"  # A phone's or an account's.
_CONTACT = re.compile(f"{EMAIL}|{LINK}")
# Nothing in such a link can single a customer out.
_PLAIN_LINK = re.compile(r"(?:https?://)?[a-z.-]+(?:/(?:[a-z-]{0,40}|v\d))*(?:\.html?)?(?:#[a-z-]+)?")
_DETAIL = re.compile(
    rf"{ADDRESS}|{LONG_NUMBER}|\b[A-Z]{{2,4}}\d{{7,30}}\w{{0,4}}"  # The last is as in a VAT number.
    r"|#\d{3,}|\b[A-Za-z]{1,8}[-_](?=[\w-]{0,30}\d{4})[\w-]{4,40}|\b[a-z]{2,4}_(?=[A-Za-z]{0,30}\d)\w{8,40}"  # An id.
    r"|(?<=\bending in )\d{4}\b|(?<=\bending )\d{4}\b|(?<=\*\*)\d{4}\b|(?<=\*\* )\d{4}\b"
)
_WORD = re.compile(r"(?<![\w\[])[^\W\d_]+(?:['’][A-Z]\w+)?")
_GONE = re.escape(REMOVED)
_IN_A_ROW = re.compile(rf"(?:\b(?:Mrs?|Ms|Dr)\.? )?{_GONE}(?:[ ,&-]{{1,3}}{_GONE})*")
_ADDRESSED = re.compile(rf", {_GONE}(?=[.!?,])|(?:^|(?<=[.!?] )){_GONE}, (\w)", re.MULTILINE)
_NO_NAMES = frozenset(
    """all again and customer de der everyone herr frau ltd inc llc gmbh madam mr mrs ms dr of or sir support team the
    there van von""".split()
)


def without_personal_details(
    text: str, *, names: Iterable[str] = (), exact: Collection[str] = (), public: Collection[str] = (), ours: str = ""
) -> str:
    """Each word of the `names` goes, and each of `exact` as a whole.

    Addresses and links stay if they are `public`, and so does `ours`, the company's own name, which staff sign with.
    """
    text = redact(text.replace("\r\n", "\n")).text.replace(ERASED, REMOVED)
    known = {word for name in (*names, *names_in(text)) for word in words(name) if len(word) > 1}
    known -= {*_NO_NAMES, *words(ours)}
    text = _GREETING.sub("", _parted(_above_the_quote(text))[0])

    def contact(found: re.Match[str]) -> str:
        is_plain = _PLAIN_LINK.fullmatch(found[0]) and known.isdisjoint(words(found[0]))
        return found[0] if is_plain or found[0].casefold().rstrip("/") in public else REMOVED

    def name(found: re.Match[str]) -> str:
        # In lower case it is an ordinary word, as "mark" is.
        return REMOVED if found[0][0].isupper() and not known.isdisjoint(words(found[0])) else found[0]

    def prose(part: str) -> str:
        for each in sorted(filter(None, exact), key=len, reverse=True):
            part = re.sub(rf"(?<![\w\[]){re.escape(each)}(?!\w)", REMOVED, part, flags=re.IGNORECASE)
        return _WORD.sub(name, _DETAIL.sub(REMOVED, part))

    parts, at = list[str](), 0
    for found in _CONTACT.finditer(text):
        parts += prose(text[at : found.start()]), contact(found)
        at = found.end()
    text = _IN_A_ROW.sub(REMOVED, "".join((*parts, prose(text[at:]))))
    text = _ADDRESSED.sub(lambda found: (found[1] or "").upper(), text).strip()
    return text[:1].upper() + text[1:] if not _CONTACT.match(text) else text


def _above_the_quote(text: str) -> str:
    return "\n".join(without_history(text.split("\n")))


def names_in(message: str) -> list[str]:
    """Those that it greets, introduces or is signed with."""
    greeting = _GREETING.match(message)
    return [
        *([greeting["who"]] if greeting else []),
        *_INTRODUCTION.findall(message),
        _parted(_above_the_quote(message))[1],
    ]


def _parted(message: str) -> tuple[str, str]:
    """What stands above its signature, and the name in that."""
    lines = [line.rstrip() for line in message.strip().split("\n")]
    for at in range(max(1, len(lines) - _LINES_OF_A_SIGNATURE), len(lines)):
        if sign_off := _SIGN_OFF.fullmatch(lines[at].strip()):
            return "\n".join(lines[:at]), sign_off["who"] or next(filter(None, lines[at + 1 :]), "")[:80]
    if len(lines) > 1 and not lines[-1].endswith(".") and (alone := _ONLY_A_NAME.fullmatch(lines[-1])):
        return "\n".join(lines[:-1]), alone[1]
    return "\n".join(lines), ""
