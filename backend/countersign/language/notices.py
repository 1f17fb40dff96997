"""The words of absence notices, receipts, reactions and bounces, and the words that show a person wanting something.

A notice that is missed reaches a person. A request that is taken for a notice is lost, so every test here is narrow.
"""

import re

from countersign.language.withdrawing import takes_back

_LONGEST_NOTICE = 1000

_BUSINESS = re.compile(
    r"[?？]|\b(?:refund|reimburs|charged|money|credit|(?:up|down)grad|cancel|paus(?:e|ing)\b|suspend|subscription"
    r"|twice|erstatt|kündig|storn|abgebucht|rembours|annul|résili|reembols|devol|rimbors|terugbet|opzeg|återbetal"
    r"|zwrot|возврат)|返金|退款",
    re.IGNORECASE,
)
_AS_A_CUSTOMER = re.compile(
    r"\b(?:(?:i|we)(?:['’]ve| have)? (?:was|were|been|got|am|are) (?:\w+ )?(?:charged|billed)"
    r"|(?:charged|billed) (?:me|us)"
    r"|(?:please|can you|could you) (?:\w+ )?(?:refund|cancel|upgrade|downgrade|credit)"
    r"|my (?:subscription|invoice|card|plan|refund)|(?:how (?:do|can)|why (?:was|were|am)) (?:i|we))\b",
    re.IGNORECASE,
)

_AWAY = re.compile(
    r"\b(?:(?:am|i['’]m|are|we['’]re|is|be) (?:\w+ ){0,2}?(?:away|absent|travell?ing|unavailable|closed"
    r"|(?:out of|not in) (?:the )?office|on (?:\w+ )?(?:leave|holidays?|vacation|sabbatical|business trip))"
    r"|abwesend|nicht im (?:büro|haus)|im urlaub|außer haus|absente?|en (?:congés?|vacances)|fuera de la oficina"
    r"|ausente|de vacaciones|fuori (?:ufficio|sede)|assente|in ferie|de férias|afwezig|(?:met|op) vakantie)\b",
    re.IGNORECASE,
)
# What a notice says besides, and someone who merely tells us of a holiday does not.
_FORMULA = re.compile(
    r"\b(?:(?:will|i['’]ll|we['’]ll|shall) (?:\w+ ){0,3}?(?:reply|respond|answer|get back to you|read)"
    r"|(?:limited|no|little|intermittent) (?:e-?mail )?access|urgent (?:matters?|enquir|inquir|quer|issues?)\w*"
    r"|(?:is|it['’]s|anything) urgent|in my absence|not be (?:read|forwarded)|automat\w+ (?:reply|response|message)"
    r"|dringenden|beantworte\w*|weitergeleitet|urgence|répondrai|responderé|risponderò|responderei|beantwoord\w*)\b",
    re.IGNORECASE,
)
_ASIDE = re.compile(
    r"\b(?:thanks?(?: you)? for (?:your (?:e-?mail|mail|message|note)|writing|getting in touch|contacting)"
    r"|(?:be|am|i['’]m) back|back (?:on|in)|return(?:ing|s)? (?:on|to the office)|(?:my|i) return"
    r"|(?:contact|call|e-?mail|write to|reach out to|direct \w+ to)"
    r" (?:my colleague|(?-i:[A-Z+0-9])|\S+@)\S*"
    r"|dank für|wenden sie sich|zurück|grüßen?|merci (?:de|pour) votre|contacter|de retour|cordialement"
    r"|gracias por su|contacte|saludos|grazie per|contattare|saluti|bedankt voor|groet(?:en)?)\b",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r"[.!;,](?:\s|$)|\n(?![a-z])| [-–—] |\b(?:and|but|so|und|et|y)\b")
_LOWER_CASE_WORD = re.compile(r"(?<![\w@.'’-])[^\W\dA-Z]{2,}(?![\w@])")

_MOMENT = re.compile(r"\d\d?[:.]\d\d")
_WAS_READ = re.compile(
    r"\A\W*(?:your|the) (?:message|e-?mail)\b.{0,400}\b(?:was|has been) "
    r"(?:read|displayed|opened|deleted without being read|(?:successfully )?delivered)\b"
    r"|\A\W*this is a (?:return |read )?receipt for the (?:e-?)?mail",
    re.IGNORECASE | re.DOTALL,
)
_ONLY_WAS_READ = re.compile(r"Your (?:message|e-?mail) (?:was|has been) (?:read|displayed) (?:on|at) [\w ,:./+-]{1,50}")
_A_MESSAGE = re.compile(
    r"m[ea]n?s+a[gj]|mail|nachricht|bericht|medde|melding|viesti|wiadomo|z?práv|üzenet|ileti|poruk|μήνυμα|сообщ|письм"
    r"|повідомл|メッセージ|邮件|郵件|메시지",
    re.IGNORECASE,
)
_SPEAKER = re.compile(r"\b(?:i|we|my|our|me|us|but)\b", re.IGNORECASE)
_REACTED = re.compile(
    r"\b(?:reacted|r[eé]a(?:g|cc)\w+|[zo]areag\w+|gereageerd|отреагир\w+)|リアクション|回应", re.IGNORECASE
)
_REACTION_ICON = re.compile(r"\A\W*(?:[^\s\[\]]*/)?(?:like|heart|celebrate|laugh|surprised|sad)\b(?:\.png)?\W*")
_OUTLOOKS_REACTION = re.compile(r"\W*(?:[^\W\da-z]\S* ){1,5}reacted to your message:?")
_APOLOGY = re.compile(r"\b(?:i|we)(?:['’]m|['’]re| am| are) (?:sorry|afraid)", re.IGNORECASE)
_MOST_REACTION_WORDS = 7
_SMTP_REFUSAL = re.compile(r"(?<![\w.,$€£-])(?:55[0-4][ :-]|5\.[0-7]\.\d{1,3}\b)")
_NOT_DELIVERED = re.compile(
    r"\b(?:(?:not|n['’]t) (?:be )?delivered|undeliver\w+|delivery\b.{0,60}\bfailed|(?:user|recipient) unknown"
    r"|(?:no such|unknown) (?:user|recipient|mailbox|address)|mailbox (?:is )?(?:full|unavailable)|address rejected)",
    re.IGNORECASE,
)


def may_want_something(text: str) -> bool:
    """A question, a word about money or the subscription, or a change of mind."""
    return bool(_BUSINESS.search(text)) or takes_back(text)


def speaks_as_a_customer(text: str) -> bool:
    """Narrower than `may_want_something`, since newsletters ask questions and speak of upgrades too."""
    return bool(_AS_A_CUSTOMER.search(text))


def only_tells_of_an_absence(text: str, *, is_labelled: bool) -> bool:
    """Every clause must be one that such notices have. `is_labelled`: the subject or a header says so too."""
    if len(text) > _LONGEST_NOTICE or not _AWAY.search(text) or may_want_something(text):
        return False
    return bool(is_labelled or _FORMULA.search(text)) and all(
        _AWAY.search(clause) or _FORMULA.search(clause) or _ASIDE.search(clause) or _is_a_name_or_date(clause)
        for clause in _CLAUSE_END.split(text)
    )


def _is_a_name_or_date(clause: str) -> bool:
    plain_words = len(_LOWER_CASE_WORD.findall(clause))
    return plain_words == 0 or (plain_words <= 3 and any(map(str.isdigit, clause)))


def is_a_receipt(text: str, *, is_labelled: bool) -> bool:
    """For a text without the subject that it repeats."""
    if len(text) > _LONGEST_NOTICE or may_want_something(text) or _SPEAKER.search(text):
        return False
    is_timed = bool(_MOMENT.search(text))
    if is_labelled:
        return not text.strip() or bool(_WAS_READ.search(text) or (is_timed and _A_MESSAGE.search(text)))
    return is_timed and bool(_ONLY_WAS_READ.fullmatch(text.strip()))


def is_a_reaction(text: str, name: str) -> bool:
    """As Outlook's "[like] Jane Doe reacted to your message:", which is all that such a mail says."""
    text = " ".join(text.split())
    if _OUTLOOKS_REACTION.fullmatch(_REACTION_ICON.sub("", text)):
        return True
    before, found, after = text.partition(name) if name else ("", "", "")
    if not found or len(after.split()) > _MOST_REACTION_WORDS or may_want_something(after):
        return False
    has_icon = bool(_REACTION_ICON.match(before))
    is_led_by_the_name = not re.search(r"\w", _REACTION_ICON.sub("", before))
    return is_led_by_the_name and bool(_REACTED.search(after) or (has_icon and after.endswith((":", "："))))


def signs_of_a_bounce(text: str, *, is_labelled: bool) -> int:
    """How many of a bounce's subject, a server's refusal code and its words for that. None where a person speaks."""
    if _SPEAKER.search(_APOLOGY.sub("", text)) or may_want_something(text):
        return 0
    return is_labelled + bool(_SMTP_REFUSAL.search(text)) + bool(_NOT_DELIVERED.search(text))
