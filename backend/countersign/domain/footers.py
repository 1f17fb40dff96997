"""Takes out the legal notices that firms add to their mail, which speak of unauthorised use and ask for nothing."""

import re

_MAIL = r"(?:e-?mails?|mail|messages?|communications?|transmissions?|correspondence|attachments?|contents?|information)"
_FORBIDS = re.compile(
    r"\b(?:prohibit\w+|forbid\w*|unlawful|illegal|not (?:be )?(?:permitted|allowed|authori[sz]ed|tolerated)|offen[cs]e"
    r"|(?:must|may|should|shall) not|prosecut\w+|legal action|against the law|penalt\w+|punish\w+|violat\w+"
    r"|liab(?:le|ility)|(?:no|any|not accept) responsibility|not (?:be held )?responsible|guarantee\w*|warrant\w*"
    r"|disclaim\w*|protected (?:by|from|against)|monitor\w*|(?:is|are) unauthori[sz]ed"
    rf"|(?:no|any) unauthori[sz]ed|(?:access to|use of) th(?:is|ese) {_MAIL})\b",
    re.IGNORECASE,
)
_MISDELIVERY = re.compile(
    r"\b(?:in error|by (?:mistake|accident)|mistakenly|misdirected|not (?:meant|intended) for you"
    r"|if you (?:are not|suspect)|(?:notify|inform|tell|contact|advise) the sender"
    r"|(?:delete|destroy|erase) (?:it|this|all|any|every|the original))\b",
    re.IGNORECASE,
)
# A notice has at least two of these themes. A request seldom has one.
_THEMES = (
    _FORBIDS,
    _MISDELIVERY,
    *(
        re.compile(theme, re.IGNORECASE)
        for theme in (
            r"\b(?:confidential\w*|privileged?|proprietary|(?:is|are|strictly) private)\b",
            r"\b(?:addressees?|(?:intended|named) recipients?|(?:intended|meant) (?:only |solely |exclusively )?for)\b",
            r"\bunauthori[sz]ed\b",
            r"\b(?:disclos\w+|disseminat\w+|distribut(?:e|ion|ing)|copying|reproduc(?:tion|ing)|reliance|intercept\w+)\b",
            r"\b(?:virus\w*|malware|phishing|originated (?:from )?outside|external (?:sender|e-?mail))\b",
            r"\b(?:click|open) (?:on )?(?:any )?(?:links|attachments)\b",
        )
    ),
)
_ABOUT_THE_MAIL = re.compile(rf"\b(?:this|these|its) (?:\w+ )?{_MAIL}\b", re.IGNORECASE)
_PERSONAL = re.compile(
    r"\?|\b(?:i|me|my|some(?:one|body)|our (?:\w+ )?(?:accounts?|workspace|plan|forms?|log-?ins?|keys?|data)\b"
    r"|we (?:\w+ )?(?:saw|see|seen|had|found|noticed|detected|think|believe|suspect|need|want|were|was|got)"
    r"|hold you|yesterday|today|last (?:night|week|month)|refund\w*|charged|(?:up|down)grade|cancel)\b",
    re.IGNORECASE,
)
_ALARM = re.compile(r"\b(?:unauthori[sz]ed|suspicious|hack|hijack|breach|stole|leak|compromis|phish)", re.IGNORECASE)
# What stands before such a word when no particular event is meant. "A user has unauthorised access" has none of it.
_IN_GENERAL = re.compile(
    r"(?:^\W*|[:;,] |\b(?:any|no|all|that|or|and|against|prevent|detect|from|by|for|of|suspect|(?:can|may) be"
    r"|else is) )"
    r"(?:an? |the )?(?:data |security )?$",
    re.IGNORECASE,
)
_HAS_HAPPENED = re.compile(
    r"\b(?:was|were|ha(?:s|ve) been(?! scanned| checked| sent)|had"
    r"|happen(?:ed|ing)|occurred|t(?:ook|aken|aking) place|detected|noticed|ongoing"
    r"|there (?:is|are))\b",
    re.IGNORECASE,
)
_PARAGRAPH_END = re.compile(r"(\n[ \t\r]*+\n)")
# A line break ends a sentence too, unless the line is long enough to have been wrapped.
_SENTENCE_END = re.compile(r"(?<=[.!?]\s)|(?<=\n)(?=[A-Z][a-z])|(?<=\n)(?<![^\n]{50}\n)")


def without_notices(text: str) -> str:
    """A sentence in which the writer speaks for themselves, or tells of an incident, stays wherever it stands."""
    return "".join(map(_without_notice, _PARAGRAPH_END.split(text)))


def _without_notice(paragraph: str) -> str:
    sentences = _SENTENCE_END.split(paragraph)
    formal = {sentence for sentence in sentences if _is_formal(" ".join(sentence.split()))}
    words = " ".join(" ".join(sentence for sentence in sentences if sentence in formal).split())
    themes = sum(bool(theme.search(words)) for theme in _THEMES)
    is_about_mail = _ABOUT_THE_MAIL.search(words) or _ALARM.search(words)
    if themes < (2 if is_about_mail else 3):
        return paragraph
    return "".join(sentence for sentence in sentences if sentence not in formal)


def _is_formal(sentence: str) -> bool:
    if _PERSONAL.search(sentence):
        return False
    if alarms := [alarm.start() for alarm in _ALARM.finditer(sentence)]:
        in_general = all(_IN_GENERAL.search(sentence, max(start - 40, 0), start) for start in alarms)
        is_a_rule = _FORBIDS.search(sentence) or _MISDELIVERY.search(sentence)
        return bool(in_general and is_a_rule) and not _HAS_HAPPENED.search(sentence)
    return any(theme.search(sentence) for theme in _THEMES)
