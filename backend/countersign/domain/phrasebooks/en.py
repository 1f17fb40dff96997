"""English."""

from countersign.domain.phrasebooks.phrasebook import Phrasebook

_ADVERBS = r"(?:(?:just|now|already|also|since|then|both|all|therefore|\w+ly|go(?:ne)? ahead and|went ahead and) ){0,3}"
_AND = rf"(?:(?:(?!(?:you|is|are|was|were|can|not)\b)\S+ ){{1,6}}and )?{_ADVERBS}"
_SECRET = r"(?:key|token|password|credential|secret|login)s?"
_EXPOSED = r"(?:leak\w*|expos\w+|stolen|stole|compromis\w+|phish\w+)"
_PUBLISHED = r"(?:commit\w*|push\w*|post\w*|past\w*|publish\w*|upload\w*)"
_NEAR = r"[^.!?\n]{0,60}"

BOOK = Phrasebook(
    language="en",
    common_words="the a and you your we i have has been is are was were will be to of it that this for on not in my"
    " our",
    verbs={
        "refund": "refund|reimburs|revers|return|sent back|send back|paid back|repaid",
        "credit": "credit",
        "status": "suspend|paus|frozen",
        "cancel": "cancel|terminat",
        "change": "(?:up|down)grad|mov|switch|chang|reduc|increas",
        "other": (
            "grant|waiv|updat|(?:re|de)?activat|restor|reinstat|rotat|revok|reset|regenerat|(?:un)?lock|(?:un)?block"
            "|(?:dis|en)abl|delet|eras|remov|clos|transferr?|fix|correct|secur|extend|rais|resen[dt]|reissu|void"
        ),
        "routine": "issu|process|appl[iy]|approv|initiat|add",
        "light": "made|make|sent|send|arrang|schedul|submitt?|put|start|given|give|taken care of|confirm|register",
    },
    nouns={
        "refund": "refunds?|reimbursement|money (?:\\w+ )?back",
        "credit": "credits?(?! card)",
        "cancel": "cancellation",
        "status": "on hold|on pause",
    },
    forms={
        "we_did": rf"(?:i|we|team)(?:'ve| have| has) {_AND}(?:§l?ed|(?<= )§(?<!and §))|(?:i|we) {_ADVERBS}§l?ed",
        "we_will": rf"(?:i|we|team)(?:'ll| will| shall|(?:'m| am|'re| are) going to)(?: be)? {_AND}§(?:e|l?ing)?"
        rf"|(?:i|we)(?:'m| am|'re| are) {_ADVERBS}§l?ing|let me {_ADVERBS}§e?",
        "was_done": rf"(?:(?:ha(?:s|ve)|it's) {_ADVERBS}been|was|were|(?:is|are) (?:now|being)) {_ADVERBS}§(?:l?ed)?"
        rf"|^(?:(?:refund|credit|plan|account|subscription) )?{_ADVERBS}§l?ed$",
        "will_be_done": rf"(?:will|'ll|you'll|it'll) {_ADVERBS}be {_ADVERBS}§(?:l?ed)?"
        rf"|(?:your|the) (?:\w+ )?(?:plan|account|subscription|refund|charge|payment) is {_ADVERBS}§l?ed",
    },
    idioms={
        "we_did": r"(?:i|we) (?:have )?(?:just |already )?(?:reset|resent|sent (?:\w+ ){0,2}back"
        r"|took care of the cancellation)|consider it (?:done|refunded|cancell?ed)",
        "we_will": r"you(?:'ll| will| should) (?:\w+ )?(?:receive|get|see)"
        r" (?:\w+ ){0,3}(?:refund|credit(?! card)|money)"
        r"|(?:money|amount|funds) (?:will|should) (?:be back|arrive|appear|reach)",
        "was_done": r"(?:refund|credit|money) (?:\S+ ){0,4}is on (?:its|the) way"
        r"|(?:is|are|you're) now (?:active|on the)",
    },
    denial=r"(?:not|never) $",
    nothing=r"^(?:\w+ )?(?:nothing|none|no(?! worries| problem))",
    condition=r"if(?! you (?:have any|need any))|when|whenever|once|as soon as|unless"
    r"|after (?:you|which|that|\w+ing|\w+ days)|days later",
    cause="because|since",
    habit=r"automatically|always|usually|normally|each|every|by default",
    instruction=r"click|press|tap|select|choose|open|go to|tick|toggle|turn (?:on|off)|drag|enter",
    their_customers=r"(?:your|a|the|each) (?:client|customer|guest|attendee|patient|student|buyer)s?|their",
    your_account=r"your (?:\w+ )?(?:plan|subscription|account|refund|money|charge)",
    billing=r"invoices?|payments?|charges?|vat|tax|receipts?|usage",
    months="january|february|march|april|(?:in|[0-9]+) may|june|july|august|september|october|november|december",
    breach=(
        rf"{_SECRET}\b{_NEAR}\b{_EXPOSED}|{_EXPOSED}\b{_NEAR}\b{_SECRET}"
        rf"|(?:{_PUBLISHED}\b{_NEAR}\b{_SECRET}|{_SECRET})\b{_NEAR}\b(?:publicly"
        rf"|public (?:\w+ )?(?:repo\w*|gist|channel))"
        r"|hacked|hijacked|broke into|broken into|(?:data|security) breach|been (?:breached|compromised)"
        rf"|account\b{_NEAR}\b(?:compromised|taken over)"
        r"|(?:unauthori[sz]ed|suspicious|unrecogni[sz]ed) (?:access|log-?ins?|sign-?ins?|activity|use|users?|sessions?)"
        rf"|(?:sign-?in|log-?in|session)s?\b{_NEAR}(?:never (?:visited|been to)|n[o'’]t (?:recogni[sz]e|me))"
        rf"|(?:someone|somebody|stranger)\b{_NEAR}\b(?:(?:logged|signed|logging|got) in(?:to)?|accessed|accessing) "
        r"(?:to )?(?:my|our)"
    ),
    # language/withdrawing.py reads these more closely.
    declines=None,
    takes_back=None,
)
