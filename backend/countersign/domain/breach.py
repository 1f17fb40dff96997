"""Spots a security report by its words, so that an engine's reading of a ticket is not the only one. It can miss."""

import re

from countersign.domain.footers import without_notices

_SECRET = r"(?:key|token|password|credential|secret|login)s?"
_EXPOSED = r"(?:leak\w*|expos\w+|stolen|stole|compromis\w+|phish\w+)"
_PUBLISHED = r"(?:commit\w*|push\w*|post\w*|past\w*|publish\w*|upload\w*)"
_NEAR = r"[^.!?\n]{0,60}"
_REPORT = re.compile(
    rf"\b(?:{_SECRET}\b{_NEAR}\b{_EXPOSED}|{_EXPOSED}\b{_NEAR}\b{_SECRET}"
    rf"|(?:{_PUBLISHED}\b{_NEAR}\b{_SECRET}|{_SECRET})\b{_NEAR}\b(?:publicly|public (?:\w+ )?(?:repo\w*|gist|channel))"
    r"|hacked|hijacked|broke into|broken into|(?:data|security) breach|been (?:breached|compromised)"
    rf"|account\b{_NEAR}\b(?:compromised|taken over)"
    r"|(?:unauthori[sz]ed|suspicious|unrecogni[sz]ed) (?:access|log-?ins?|sign-?ins?|activity|use|users?|sessions?)"
    rf"|(?:sign-?in|log-?in|session)s?\b{_NEAR}(?:never (?:visited|been to)|n[o'’]t (?:recogni[sz]e|me))"
    rf"|(?:someone|somebody|stranger)\b{_NEAR}\b(?:(?:logged|signed|logging|got) in(?:to)?|accessed|accessing) "
    r"(?:to )?(?:my|our))\b",
    re.IGNORECASE,
)


def reports_a_breach(text: str) -> bool:
    return bool(_REPORT.search(text) and _REPORT.search(without_notices(text)))
