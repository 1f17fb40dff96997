"""Whether a message declines an action, takes one back, or is plainly about something else.

This reads English, and errs towards doubt, since all that it can do is put a ticket before a person.
"""

import re

from countersign.domain.actions.base import Topic

_NAMES: dict[Topic, str] = {
    "refund": r"refund\w*|reimburs\w*|repay\w*|revers(?:e|al|ing)|money back|chargeback"
    r"|(?:return|returning) (?:\w+ ){0,2}?(?:it|them|money|payment|charge|amount|anything)"
    r"|(?:send|sending|pay|paying|give|giving|want|need) (?:\w+ ){0,3}?back",
    "credit": r"credit(?:s|ed|ing)?(?! card)|compensat\w+",
    "plan": r"(?:up|down)grad\w+|(?:chang|switch|mov)\w+ (?:\w+ ){0,2}?(?:plans?|tiers?|us|me|it|to)",
    "status": r"suspend\w*|suspension|paus(?:e|ed|ing)|freez\w+|(?:re|de)activat\w+|resum(?:e|ing)",
}
_NAMED = {topic: re.compile(rf"\b(?:{names})\b") for topic, names in _NAMES.items()}
_MONEY = r"charge[ds]?|payments?|paid|money|billed|duplicates?|twice"
_CONCERNED: dict[Topic, re.Pattern[str]] = {
    "refund": re.compile(rf"\b(?:{_MONEY}|{_NAMES['refund']})\b"),
    "credit": re.compile(rf"\b(?:{_MONEY}|outage|downtime|{_NAMES['credit']})\b"),
    "plan": re.compile(rf"\b(?:plans?|tiers?|subscription|{_NAMES['plan']})\b"),
    "status": re.compile(rf"\b(?:active|subscription|{_NAMES['status']})\b"),
}

_CLAUSE_END = re.compile(r"[,;:!?()\n]|\.(?!\d)| [-–—]+ |\b(?:but|and|so|because|since|just)\b")
_NOT = (
    r"(?:no|not|never|nothing|without|rather than|instead of|hold off(?: on)?|skip|stop"
    r"|(?:do|does|wo|would|should|must|need)nt)"
)
# These words make a negation a complaint, a condition or a suggestion, as in "I have not received the refund".
_NO_REFUSAL = re.compile(
    r"\b(?:if|unless|why|or|whether|otherwise|still|been|did|have|has|had|was|were|can|could|cannot"
    r"|receiv\w+|get|got|gotten|see|seen|sign|arriv\w+|show\w*|hear|heard|know|sure|understand|work\w*|only|mind)\b"
)
_NEGATED = re.compile(rf"\b{_NOT}\b(?: \w+){{0,6}}? $")
_UNWANTED = re.compile(
    r"(?: \w+){0,4}? (?:(?:not|isnt|arent|wont be|no longer) (?:be )?"
    r"(?:needed|necessary|required|wanted)|unnecessary)\b"
)
_MEANT = re.compile(
    r"\b(?:(?:you can|you may|please|happy for you to|feel free to) keep"
    r"|(?<!to )(?:keep|leave) (?:both|the (?:\w+ )?(?:money|payments?|charges?)|it as (?:it is|is|a credit))"
    r"|(?:is|are|was|were) (?:both |all |actually |quite )?(?:intentional|intended|deliberate|on purpose|legitimate)"
    r"|both (?:\w+ )?(?:are|were) (?:correct|right|fine|valid|ours|mine)"
    r"|(?:not|isnt|wasnt) a (?:duplicate|mistake|double charge))\b"
)
_TAKES_BACK = re.compile(
    r"\b(?:never ?mind|nvm|disregard|no longer (?:need|want)|no need|not needed|changed? (?:my|our) minds?|hold off"
    r"|on second thoughts?|scratch that|withdraw\w*|retract\w*|my mistake|my bad|leave (?:it|that|things)"
    r"|(?:ignore|forget|cancel|stop|undo|reverse) (?:about )?(?:it|that|this|(?:my|our|the|this|that) (?:\w+ )?"
    r"(?:request|message|e ?mail|ticket|refund|credit|change|upgrade|downgrade))"
    r"|(?:dont|do not|not to) (?:\w+ ){0,3}?"
    r"(?:refund|credit|change|upgrade|downgrade|suspend|pause|reactivate|proceed|go ahead|do (?:it|that|anything)"
    r"|bother|worry)|no (?:refund|credit) (?:is )?(?:needed|necessary|please)"
    r"|(?:actually|please|no|wait) (?:dont|do not)$"
    r"|(?:put|change|switch|move|set|turn|roll|go|take) (?:\w+ ){0,2}?back|revert\w*"
    r"|(?:the way|how|as|what) (?:it|things|we|i) (?:was|were|had))\b"
)
_REFERS_BACK = re.compile(
    r"\b(?:undo\w*|back|restore|before|previous\w*|earlier|original\w*|old|instead|actually|after all|mistake|wrong"
    r"|request\w*|asked|ticket|colleague)\b"
)
_OPEN_QUESTION = re.compile(r"\?|\b(?:how|where|which)\b")
_ASKS_US_TO_ACT = re.compile(r"\b(?:can|could|would|will) you (?!(?:please )?(?:tell|explain|show|point|help|let))")


def _plain(text: str) -> str:
    return re.sub(r"[^\S\n]+", " ", re.sub("['’]", "", text.casefold()))


def _clauses(text: str) -> list[str]:
    return [" ".join(re.findall(r"\w+", clause)) for clause in _CLAUSE_END.split(_plain(text))]


def declines(text: str, topic: Topic) -> bool:
    """As in "please do not refund it", "no credit is needed" and "both payments were intended"."""
    for clause in _clauses(text):
        for name in _NAMED[topic].finditer(clause):
            # Bounded, so that the work on a clause grows with its length alone.
            before, after = clause[max(0, name.start() - 80) : name.start()], clause[name.end() : name.end() + 80]
            if _UNWANTED.match(after) or (_NEGATED.search(before) and not _NO_REFUSAL.search(f"{before} {after}")):
                return True
        if topic == "refund" and _MEANT.search(clause) and not re.search(r"\b(?:if|whether|neither)\b", clause):
            return True
    return False


def takes_back(text: str) -> bool:
    """For a message that follows a request. In a first message, "my mistake" can be the reason for one."""
    return any(_TAKES_BACK.search(clause) for clause in _clauses(text))


def is_plainly_unrelated(text: str, topic: Topic) -> bool:
    """A question that stands by itself, and has no word to do with an action on this topic."""
    plain = _plain(text)
    doubts = (_CONCERNED[topic], _REFERS_BACK, _ASKS_US_TO_ACT)
    return bool(_OPEN_QUESTION.search(plain)) and not (takes_back(text) or any(each.search(plain) for each in doubts))
