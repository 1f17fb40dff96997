"""Whether a message declines an action, takes one back, or is plainly about something else.

This reads English, and errs towards doubt, since all that it can do is put a ticket before a person.
"""

import re
from collections.abc import Iterator

from countersign.domain.actions.base import Topic
from countersign.domain.amounts import find_amounts
from countersign.language.cleaning import sentences

_NAMES: dict[Topic, str] = {
    "refund": r"refund\w*|reimburs\w*|repay\w*|revers(?:e|al|ing)|money back|chargeback"
    r"|(?:return|returning) (?:\w+ ){0,2}?(?:it|them|money|payment|charge|amount|anything)"
    r"|(?:recover|reclaim) (?:\w+ ){0,2}?(?:money|payment|charge|amount)"
    r"|(?:like|want|need|have) (?:it|them|one|the|this|that|my|our) (?:\w+ ){0,3}?(?:returned|(?:put|sent) back)"
    r"|(?:like|have) (?:it|them|one|the) (?:\w+ ){0,2}?back"
    r"|(?:send|sending|pay|paying|give|giving|want|need) (?:\w+ ){0,3}?back",
    "credit": r"credit(?:s|ed|ing)?(?! card)|compensat\w+",
    "plan": r"(?:up|down)grad\w+|(?:chang|switch|mov)\w+ (?:\w+ ){0,2}?(?:plans?|tiers?|us|me|it|to)",
    "status": r"suspend\w*|suspension|paus(?:e|ed|ing)|freez\w+|(?:re|de)activat\w+|resum(?:e|ing)",
}
_NAMED = {topic: re.compile(rf"\b(?:{names})\b") for topic, names in _NAMES.items()}
# "The payment" is one that was made. "Payment methods" are not.
_MONEY = (
    r"(?:the|my|our|this|that|these|those|both|two|one|second|extra|double) (?:\w+ ){0,2}?payments?"
    r"|charge[ds]?|paid|money|billed|duplicates?|twice"
)
_CONCERNED: dict[Topic, re.Pattern[str]] = {
    "refund": re.compile(rf"\b(?:{_MONEY}|{_NAMES['refund']})\b"),
    "credit": re.compile(rf"\b(?:{_MONEY}|outage|downtime|{_NAMES['credit']})\b"),
    "plan": re.compile(rf"\b(?:plans?|tiers?|subscription|{_NAMES['plan']})\b"),
    "status": re.compile(rf"\b(?:active|subscription|{_NAMES['status']})\b"),
}

_OF_MONEY = re.compile(
    r"\b(?:refund|reimburs|repa[yi]|pa(?:y|id)|charg|bill|invoic|money|credit|debit|renew|subscription|cost|price"
    r"|amount|(?:fees?|tax|vat|gst)\b|\d+ back\b)"
)

_CLAUSE_END = re.compile(r"[,;:!?()\n]|\.(?!\d)| [-–—]+ |\b(?:but|and|so|because|since|just)\b")
_NOT = r"no|not|never|nothing|without|rather than|instead of|(?:do|does|wo|would|should|must|need)nt"
_REFUSING = r"skip|stop|refrain|avoid|against|waive|decline|forgo|forego|pass on|spare|hold (?:off|back)|postpone"
_NEGATION = re.compile(rf"\b(?:{_NOT}|{_REFUSING}|before (?:you|any|\w+ing))\b")
# After a negation, these make a request of it: "do not delay the refund", "no reason not to refund".
_SECOND_NEGATION = re.compile(rf" (?:not to|{_REFUSING}|delay|forget|hesitate|refuse|deny|withhold|wait)\b")
_NEAREST_NEGATED = 6  # Words between a negation and the name that it bears on.
_SUBORDINATE = re.compile(r"\b(?:until|till|before|when|while|as|which)\b")
_NARROWED = re.compile(r" (?:both|all|everything|the (?:whole|full|first))\b")
# These words make a negation a complaint, a condition or a suggestion, as in "I have not received the refund".
_NO_REFUSAL = re.compile(
    r"\b(?:if|unless|why|or|whether|otherwise|still|been|did|have|has|had|was|were|can|could|cannot"
    r"|receiv\w+|get|got|gotten|see|seen|sign|arriv\w+|show\w*|hear|heard|know|sure|understand|work\w*|only|mind)\b"
)
# In a wish, "if" and "did" make no condition or complaint: "I would prefer it if you did not".
_WISHED_AGAINST = re.compile(r"\b(?:rather|prefer|appreciate) (?:\w+ ){0,3}(?:did not|didnt) $")
_UNWANTED = re.compile(
    r"(?: \w+){0,4}? (?:(?:not|isnt|arent|wont be|no longer) (?:be )?"
    r"(?:needed|necessary|required|wanted)|unnecessary)\b"
)
_MEANT = re.compile(
    r"\b(?:(?:you can|you may|please|kindly|happy for you to|feel free to) (?:keep|(?:hold|hang) on ?to)"
    r"|(?<!to )(?:keep|leave) (?:both|the (?:\w+ )?(?:money|payments?|charges?)|it as (?:it is|is|a credit))"
    r"|(?:is|are|was|were) (?:both |all |actually |quite )?(?:intentional|intended|deliberate|on purpose|legit\w*)"
    r"|both (?:\w+ )?(?:are|were) (?:correct|right|fine|valid|ours|mine)"
    r"|(?:not|isnt|wasnt) a (?:duplicate|mistake|double charge))\b"
)
_SUPPOSING = re.compile(r"\b(?:if|whether|neither)\b")
# Ways to want no money back that name no action. They count only where nothing is asked for by name.
_STANDS_DOWN = re.compile(
    rf"\b(?:(?:{_NOT})\b(?: \w+){{0,4}} (?:action|act|do anything|to do|to fix|touch|bother|worry|complain\w*)"
    r"|(?:no|nothing|dont|do not) (?:\w+ )?(?:need\w*|required|necessary)"
    r"|fyi|for (?:your )?info\w*|for the record|heads up|flagging|letting you know"
    r"|(?:let|leave|keep)(?: \w+){1,4} (?:stand|stay|be|alone|as|there|on|for)"
    r"|(?:apply|put|use|count|carry|roll)(?: \w+){1,4} (?:towards?|forward|over|next|future))\b"
)
_RETRACTS = re.compile(
    r"\b(?:never ?mind|nvm|disregard|hold off|scratch that|(?:ignore|forget) (?:about )?(?:it|that|this|the above))\b"
)
_TAKES_BACK = re.compile(
    rf"{_RETRACTS.pattern}|\b(?:no longer (?:need|want)|no need|not needed|changed? (?:my|our) minds?"
    r"|on second thoughts?|withdraw\w*|retract\w*|my mistake|my bad|leave (?:it|that|things)"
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


def _mentions(clauses: list[str], topic: Topic) -> Iterator[tuple[int, bool]]:
    """For each naming of an action on this topic, the place of its clause and whether it is refused there."""
    for place, clause in enumerate(clauses):
        then_only = any(each.startswith("only ") for each in clauses[place + 1 : place + 2])
        for name in _NAMED[topic].finditer(clause):
            # Bounded, so that the work on a clause grows with its length alone.
            before, after = clause[max(0, name.start() - 80) : name.start()], clause[name.end() : name.end() + 80]
            is_narrowed = then_only and _NARROWED.match(after)
            yield place, bool(_UNWANTED.match(after)) or (_is_negated(before, after) and not is_narrowed)


def _is_negated(before: str, after: str) -> bool:
    if _WISHED_AGAINST.search(before):
        return True
    near = (found for found in _NEGATION.finditer(before) if len(before[found.end() :].split()) <= _NEAREST_NEGATED)
    negation = next(near, None)
    if negation is None or _SECOND_NEGATION.search(before, negation.end()):
        return False
    return not _NO_REFUSAL.search(f"{before} {_SUBORDINATE.split(after)[0]}")


def asks_by_name(text: str, topic: Topic) -> bool:
    """False for "I was charged twice", which only implies a refund."""
    return any(not is_refused for _, is_refused in _mentions(_clauses(text), topic))


def declines(text: str, topic: Topic) -> bool:
    """As in "please do not refund it", "both payments were intended" and "for your information only"."""
    clauses = _clauses(text)
    mentions = list(_mentions(clauses, topic))
    if any(is_refused for _, is_refused in mentions):
        return True
    if topic == "refund" and any(_MEANT.search(each) and not _SUPPOSING.search(each) for each in clauses):
        return True
    if mentions:
        return any(map(_RETRACTS.search, clauses[mentions[-1][0] + 1 :]))
    is_money = topic in ("refund", "credit")
    return any(_RETRACTS.search(each) or (is_money and _STANDS_DOWN.search(each)) for each in clauses)


def takes_back(text: str) -> bool:
    """For a message that follows a request. In a first message, "my mistake" can be the reason for one."""
    return any(_TAKES_BACK.search(clause) for clause in _clauses(text))


def has_an_aside_about_the_past(text: str) -> bool:
    """Whether a sentence that asks no question points back, as in "Also, drop what I asked for"."""
    return any(_REFERS_BACK.search(each) and not _OPEN_QUESTION.search(each) for each in sentences(_plain(text)))


def speaks_of_money(text: str) -> bool:
    """By more than asking for something back, which may be anything."""
    return _OF_MONEY.search(_plain(text)) is not None or bool(find_amounts(text))


def is_plainly_unrelated(text: str, topic: Topic) -> bool:
    """A question that stands by itself, and has no word to do with an action on this topic."""
    plain = _plain(text)
    doubts = (_CONCERNED[topic], _REFERS_BACK, _ASKS_US_TO_ACT)
    return bool(_OPEN_QUESTION.search(plain)) and not (takes_back(text) or any(each.search(plain) for each in doubts))
