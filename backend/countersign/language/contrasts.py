"""Finds the small words by which two texts that embed alike ask for different things. They are English."""

import re

_CLAUSE_END = re.compile(r"[,;:!?().\n]| [-–—]+ |\b(?:but|and|so|because|since|just)\b")
_NEGATION = re.compile(
    r"\b(?:no|not|never|nothing|none|neither|nor|without|cannot|rather than|instead of|avoid|refrain|except|apart from"
    r"|(?:do|does|did|is|are|was|were|wo|would|should|could|must|need|ca|have|has|had|ai)nt)\b"
)
_NO_REFUSAL = re.compile(r"\b(?:no (?:rush|hurry|worries|problem|idea)|not sure|(?:dont|do not) know|wouldnt mind)\b")
# They say nothing of what is refused.
_FILLERS = frozenset(
    """a an the i we you it us me our my your this that them to be is of for on in at any anymore more longer really
    please want need like have do going""".split()
)
_WORDS_NEGATED = 3
_STEM_LENGTH = 4

_CONDITION = re.compile(
    r"\b(?:if|unless|provided|providing|otherwise|as long as|so long as|assuming|in case|on condition|depending|either"
    r"|or else|only when|only after|once|until|(?<!your )(?<!the )till|as soon as|when (?:i|we|you|the|our|my|its?)"
    r"|(?:after|before) (?:i|we|you)|should (?:it|the|you|there))\b"
)
_POLITE = re.compile(
    r"\b(?:if (?:possible|you (?:can|could|would|please)(?= ?[,.!?]|$))|(?:wonder\w*|grateful|great|appreciate it) if"
    r"|at once|once again)\b"
)
# The writer only asks about it, weighs it or tells of it, or wants it for a part, for another, or undone.
_LESS_THAN_THE_DEED = (
    re.compile(r"\b(?:how(?! about)|what|why|where|which|whether|is there)\b"),
    re.compile(
        r"\b(?:think\w* (?:about|of)|consider\w*|might|maybe|perhaps|tempted|someday|one day|eventually|in theory)\b"
    ),
    re.compile(
        r"\b(?:already|(?:did|have|has) (?:you|anyone|someone)|you (?:have|had)|thank\w* (?:you )?for \w+ing)\b"
    ),
    re.compile(r"\b(?:my|our|an?|one of \w+) (?:\w+ )?(?:customers?|clients?|guests?|friends?|tenants?|patients?)\b"),
    re.compile(r"\b(?:(?:i|we) (?:had|got|tried|used to)|revers\w+|revert\w*|undo\w*|lift\w*|call\w* off)\b"),
    re.compile(
        r"\b(?:only|just for|half|(?:one|some|part) of (?:our|my|the)|(?:sister|(?:an)?other) (?:\w+ )?account)\b"
    ),
    re.compile(r"\b(?:for|on) (?:\[(?:name|email)\]|him|her\b)"),
)
# Each has ways to mean one thing that rule out the other ways.
_OPPOSITES = [
    [re.compile(rf"\b(?:{side})\b") for side in sides]
    for sides in (
        (r"import\w*|upload\w*|into your", r"export\w*|download\w*|out of your"),
        (r"add(?:s|ed|ing)?|creat\w+|invit\w+", r"remov\w+|delet\w+|eras\w+|get rid"),
        (
            r"enabl\w+|(?:re)?activat\w+|(?:turn|switch)\w* (?:\w+ ){0,3}on",
            r"disabl\w+|deactivat\w+|(?:turn|switch)\w* (?:\w+ ){0,3}off",
        ),
        (r"start\w*|resum\w+|restart\w*|unpause|unfreeze|wake|back on|reopen\w*", r"stop\w*|paus\w+|freez\w+|halt\w*"),
        (
            r"upgrad\w+|increas\w+|rais\w+|more|bigger|larger|higher|longer|extend\w*",
            r"downgrad\w+|decreas\w+|reduc\w+|fewer|less|smaller|lower|short\w+",
        ),
        (
            r"for good|permanent\w*|forever|entirely|altogether",
            r"for a (?:while|bit)|for now|temporar\w+|for the time being|on hold",
        ),
        (r"year\w*|annual\w*", r"month\w*", r"week\w*"),
        (r"put\w*|into", r"out of|back from"),
        (r"show\w*|display\w*|unhide", r"hid\w+"),
        (r"lock\w*|block\w*", r"unlock\w*|unblock\w*"),
        (r"(?:connect|link|install)\w*", r"(?:disconnect|unlink|uninstall)\w*"),
        (r"merg\w+|combin\w+", r"split\w*|separat\w+"),
        (r"max\w*|most|largest|biggest|longest", r"min(?:imum)?|least|smallest|shortest"),
        (r"before|ahead|earlier", r"after\w*|later"),
        (r"next|upcoming", r"last|previous"),
        (r"refund\w*", r"credit(?:s|ed)?(?! card)"),
        (r"password", r"username|e-?mail address"),
    )
]
_UNDOES = re.compile(r"^(?:un|dis|de)(?=[a-z]{4})")


def _plain(text: str) -> str:
    return re.sub("['’]", "", text.casefold())


def _stems(text: str) -> list[str]:
    return [word[:_STEM_LENGTH] for word in re.findall(r"\w+", text) if word not in _FILLERS]


def _negated_and_affirmed(text: str) -> tuple[list[set[str]], set[str]]:
    """What each negation bears on, and the other words."""
    negated, affirmed = [], set()
    for clause in _CLAUSE_END.split(_NO_REFUSAL.sub("", _plain(text))):
        before, *after = _NEGATION.split(clause)
        affirmed.update(_stems(before))
        negated += [set(_stems(each)[:_WORDS_NEGATED]) for each in after]
    return negated, affirmed


def negates_otherwise(known: str, new: str) -> bool:
    """Whether `new` denies something that `known` does not, or affirms what it denies."""
    (was_negated, was_affirmed), (negated, affirmed) = _negated_and_affirmed(known), _negated_and_affirmed(new)
    denied, denies = set().union(*was_negated), set().union(*negated)
    is_new = any(each.isdisjoint(denied) and each not in was_negated for each in negated)
    return is_new or bool((denies - denied) & was_affirmed or (denied - denies - was_affirmed) & affirmed)


def has_a_condition(text: str) -> bool:
    return bool(_CONDITION.search(_POLITE.sub("", _plain(text))))


def asks_less(known: str, new: str) -> bool:
    """Whether `new` may ask for less than the deed that `known` asks for, or only speak of it."""
    known, new = _plain(known), _plain(new)
    return any(each.search(new) and not each.search(known) for each in _LESS_THAN_THE_DEED)


def says_the_opposite(known: str, new: str) -> bool:
    known, new = _plain(known), _plain(new)
    for sides in _OPPOSITES:
        had, has = ({side for side in sides if side.search(text)} for text in (known, new))
        if had and has - had:
            return True
    words, new_words = (set(re.findall(r"\w+", text)) for text in (known, new))
    only_known, only_new = words - new_words, new_words - words
    return any(
        _UNDOES.sub("", word) in other
        for one, other in ((only_new, only_known), (only_known, only_new))
        for word in one
    )
