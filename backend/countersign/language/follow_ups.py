"""Part what a follow-up asks from what only thanks, nudges, or says whose account is meant.

The classifier is trained on first messages, and reads "thanks for the refund" as being about a refund. So these few
closed forms are taken out first. Whatever fits none of them stays in, and at worst sends the ticket to a person.
"""

import re
from dataclasses import dataclass

from countersign.language.cleaning import own_words, sentences
from countersign.language.withdrawing import takes_back
from countersign.language.words import words

_PRONOUN = re.compile(
    r"\b(?:it|them|those|these|(?:this|that|each|new|old|other|same) one|(?:this|that)(?! \w))\b", re.IGNORECASE
)
# Nobody takes longer than this to say thanks or to give an id.
_MAX_COURTESY_LENGTH = 200
_MOST_NAME_WORDS = 5

_CLAUSE_END = re.compile(r"[,;:!?()]|\.(?!\S)| [-–—]+ | (?:but|and) ", re.IGNORECASE)
_SMILE = re.compile(r"[👍🙏😊🙂😀❤🎉]|:-?\)")
_NO_REQUEST = r"(?!(?:please|pls|not|nothing|never|also|can|could|would|will|now|another|still|advance)\b)"
_THANKS = re.compile(
    r"(?:(?:ok|okay|great|perfect|many|big|and) )*"
    r"(?:thanks|thank you|thankyou|thx|ty|cheers|(?:much |i |we )?(?:really )?appreciated?(?: it| that| your help)?)"
    r"(?: (?:so|very) much| a (?:lot|million|bunch)| again| all| team| guys| folks| in advance)*"
    rf"(?: for(?: {_NO_REQUEST}\w+){{1,9}})?"
    r"|(?:kind |best )?regards|ok|okay|noted|understood|sure|yes|of course|have a (?:good|great|nice) \w+"
    r"|(?:vielen|besten|herzlichen) dank|danke(?: ?sch(?:o|ö|oe)n| sehr)?|merci(?: beaucoup| bien)?|(?:muchas )?gracias"
    r"|grazie(?: mille)?|(?:hartelijk )?bedankt|dank (?:u|je)(?: wel)?|dank(?:u|je)wel|(?:muito )?obrigad[oa]"
)
_THING = r"(?:this|that|it|(?:the|my|our|this|that) (?:\w+ )?(?:request|ticket|message|e ?mail|refund|credit|issue))"
_NUDGE = re.compile(
    r"(?:(?:hi|hello|hey|just|please|sorry|so|i am|im|we are|were|i|we|wanted to|is there|do you have|have you got) )*"
    r"(?:(?:any|an) (?:news|updates?|progress|word|luck|eta|reply|response)|updates?|status|bump|ping|hello|hi"
    r"|any(?:one|body)(?: there)?|(?:follow|check|chas)(?:e|ing)?(?: up| in)?|still waiting|whats the status"
    r"|what is the status|whats happening|how long will (?:this|it) take|did you (?:get|receive|see)"
    r"|(?:can|could) (?:i|we) (?:get|have) an update|(?:have|has) (?:you|anyone) looked|let (?:me|us) know"
    r"|(?:havent|have not) heard(?: back| anything)?(?: from you)?"
    r"|it(?:s| has) been (?:\w+ ){1,3}(?:hours?|days?|weeks?|while)(?: now)?)"
    rf"(?: (?:on|about|for|of|with|at|into|regarding))?(?: {_THING})?(?: (?:yet|please|here|again))*"
)
# Once a ticket is finished these are praise. While it waits, they may mean that nothing is needed any more.
_CONTENT = re.compile(
    r"(?:(?:that|this|it)(?:s| is| was) |you(?:re| are) )?(?:(?:so|very|really|all) )?"
    r"(?:great|perfect|awesome|brilliant|excellent|wonderful|lovely|amazing|good|fine|sorted|set|helpful|quick|fast)"
    r"(?: now| service)?|(?:that|this|it) (?:worked|works|helped|helps|did it|makes sense)(?: now)?"
    r"|(?:(?:i|we) )?(?:have |just )*(?:got|received|can see|see) (?:it|the \w+)(?: now| back| today)*"
    r"|(?:the )?(?:refund|money|credit|it) (?:has )?(?:arrived|received|came through|showed up)(?: now| today)?"
)
_OPENING_ALSO = re.compile(r"\A((?:(?:oh|and|please|can|could|would|you|i|we),? )*)also,? ", re.IGNORECASE)

_ADDRESS = re.compile(r"[\w.+'-]{1,64}@[\w-]+(?:\.[\w-]+)+")
_ID = re.compile(
    r"(?<![\w$€£¥.,-])(?![0-9]+(?:st|nd|rd|th)\b)(?=[\w-]*[0-9_])[^\W_](?:[\w-]*[^\W_])?(?![\w%$€£¥-]|[.,][0-9])"
)
_SPEAKS_OF_THE_ACCOUNT = re.compile(r"\b(?:id|account|customer|client|e-?mail|address|registered)\b", re.IGNORECASE)
_NOT_KNOWN = re.compile(r"\bi (?:don['’]?t|do not) (?:know|have|remember) (?:my|the|our) (?:\w+ )?id\b", re.IGNORECASE)
_WRONG_ONE = re.compile(
    r"\b(?:not|instead of|rather than) #?(?:[\w.+'-]+@[\w.-]+\w|(?=[\w-]*[0-9])[\w-]+)", re.IGNORECASE
)
_AROUND_A_NAME = frozenset(
    """a the my our your it its is was be should i im am this that thats here heres you go are id no number nr
    account customer client email e mail address name company registered under with to on at from of for use try
    can find sorry oops apologies typo wrong gave sent correct correction right meant mean actually please hi hello
    ceo cto founder owner manager""".split()
)
# These change what was asked even when they stand alone, with a capital.
_NEVER_A_NAME = frozenset("no not dont stop wait cancel refund credit delete close upgrade downgrade help".split())


@dataclass(frozen=True)
class Gist:
    asks: str  # The sentences that are left for an engine to read.
    identifies: str  # The ids, addresses and names that it gives, in a form that the directory finds.
    names: tuple[str, ...]  # Words that were taken for names. Only an account can bear that out.
    gives_an_account: bool  # By id or address, and not only by a name, which may be a signature.
    thanks: bool
    nudges: bool
    takes_back: bool


def gist_of(message: str, *, was_asked: bool, was_finished: bool) -> Gist:
    """`was_asked`: we have asked which account is meant. `was_finished`: what it follows had been dealt with."""
    asks, identifies, names = list[str](), list[str](), list[str]()
    gives_an_account = thanks = nudges = False
    said = own_words(message)
    for sentence in sentences(said):
        parts = _CLAUSE_END.split(_SMILE.sub(",", sentence))
        clauses = [(part, " ".join(words(part))) for part in parts if words(part)]
        thanks |= any(_THANKS.fullmatch(plain) for _, plain in clauses)
        rest = [
            (part, plain)
            for part, plain in clauses
            if not (_THANKS.fullmatch(plain) or (was_finished and _CONTENT.fullmatch(plain)))
        ]
        others = [part for part, plain in rest if not _NUDGE.fullmatch(plain)]
        given = _identity_in(", ".join(others), was_asked=was_asked) if len(sentence) <= _MAX_COURTESY_LENGTH else None
        if given is None or not (clauses or "?" in sentence or _SMILE.search(sentence)):
            asks.append(sentence)
            continue
        nudges |= len(others) < len(rest) or (not clauses and "?" in sentence)
        gives_an_account |= bool(_ID.search(" ".join(others)) or _ADDRESS.search(sentence))
        identifies += given[0]
        names += given[1]
    return Gist(
        "\n".join(asks), "\n".join(identifies), tuple(names), gives_an_account, thanks, nudges, takes_back(said)
    )


def without_opening_also(request: str) -> str:
    """Without an opening "also", which refers to what is done and would be read as a second request."""
    return _OPENING_ALSO.sub(r"\1", request)


def _identity_in(text: str, *, was_asked: bool) -> tuple[list[str], list[str]] | None:
    """What the text gives, and the words in it that must be names. None if it says anything more."""
    text = _WRONG_ONE.sub("", _NOT_KNOWN.sub("", text))
    addresses, rest = _ADDRESS.findall(text), _ADDRESS.sub(",", text)
    ids = _ID.findall(rest)
    # What nobody asked for may be an amount, an invoice or a colleague's address.
    if (ids or addresses) and not (was_asked or _SPEAKS_OF_THE_ACCOUNT.search(rest)):
        return None
    if _NEVER_A_NAME.intersection(words(rest)) - ({"no"} if ids or addresses else set()):
        return None
    rest = _ID.sub(",", rest)
    written = [word for word in rest.replace(",", " ").split() if not _AROUND_A_NAME.issuperset(words(word))]
    if len(written) > _MOST_NAME_WORDS or not (was_asked or all(word[0].isupper() for word in written)):
        return None
    given = [*addresses, *(f"customer id: {each}" for each in ids), *([rest.strip()] if written else [])]
    return given, [part for word in written for part in words(word)]


def refers_back(text: str) -> bool:
    """Whether it has a pronoun that may stand for something said elsewhere."""
    return _PRONOUN.search(text) is not None
