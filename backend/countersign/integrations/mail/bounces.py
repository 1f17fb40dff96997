"""Whom a bounce says that a mail did not reach."""

import re

_ADDRESS = re.compile(r"(?<![\w.+'=-])[\w.+'=-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,10}")
_FLAGS = re.IGNORECASE | re.MULTILINE
_FAILED = re.compile(r"^Action:[ \t]*failed\b", _FLAGS)
_RECIPIENT = re.compile(r"^(?:Final|Original)-Recipient:.*(?:\n[ \t].*)*", _FLAGS)
_LISTED = re.compile(r"^X-Failed-Recipients:.*(?:\n[ \t].*)*", _FLAGS)
# From here on the returned mail names every recipient, also those who got it.
_RETURNED = re.compile(r"^[> \t]*(?:Return-Path|Received|Message-ID|From|To|Cc):", _FLAGS)


def failed_recipients(raw: bytes, text: str) -> frozenset[str]:
    """From the report's fields (RFC 3464), else Exim's header, else the `text` that is written for people."""
    blocks = re.split(r"\r?\n\r?\n", raw.decode(errors="replace"))
    fields = [field for block in blocks if _FAILED.search(block) for field in _RECIPIENT.findall(block)]
    naming = fields or _LISTED.findall(blocks[0]) or _RETURNED.split(text, maxsplit=1)[:1]
    return frozenset(address.lower().lstrip("'") for address in _ADDRESS.findall(" ".join(naming)))
