"""Redacts a file or a log, and leaves every other byte as it was."""

import re

from countersign.guard.secrets import redact

# `redact` drops NUL and cannot see bytes that are not UTF-8, so each travels through it as a private-use character.
# Those characters, should the input have any, travel the same way.
_FIRST_STAND_IN = 0x10FF00
_NEEDS_STAND_IN = re.compile("[\x00\udc80-\udcff\U0010ff00-\U0010ffff]")
_BYTE_OF_STAND_IN = {_FIRST_STAND_IN + byte: bytes([byte]).decode(errors="surrogateescape") for byte in range(256)}


def sanitize(data: bytes) -> tuple[bytes, tuple[str, ...]]:
    """The data without its secrets, and the kinds that were removed."""
    redaction = redact(_NEEDS_STAND_IN.sub(_stand_ins, data.decode(errors="surrogateescape")))
    return redaction.text.translate(_BYTE_OF_STAND_IN).encode(errors="surrogateescape"), redaction.kinds


def _stand_ins(character: re.Match[str]) -> str:
    return "".join(chr(_FIRST_STAND_IN + byte) for byte in character[0].encode(errors="surrogateescape"))
