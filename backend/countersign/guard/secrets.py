"""Take credentials and payment numbers out of text before it is stored, logged or shown to a model."""

from dataclasses import dataclass

import re2

from countersign.guard.secret_kinds import KINDS, Kind
from countersign.guard.text import storable

# Most texts hold nothing, and one search says so.
_ANY_KIND = re2.compile(b"|".join(b"(?:%b)" % kind.pattern.pattern for kind in KINDS))


@dataclass(frozen=True)
class Redaction:
    text: str
    kinds: tuple[str, ...]
    """What this call removed, each kind once."""
    has_credential: bool
    """Whether a key, token or password was among them. A card number or an IBAN is not one."""


def redact(text: str) -> Redaction:
    """Replace each secret with a label. The result is storable, and redacting it again changes nothing."""
    # Bytes, because RE2 would encode a string anew for every search.
    data = storable(text).encode()
    found: dict[Kind, None] = {}
    settled = not _ANY_KIND.search(data)
    # A label changes the surroundings of its neighbours, which can bring another secret to light.
    while not settled:
        settled = True
        for kind in KINDS:
            if (cleaned := _without(kind, data)) != data:
                data, found[kind], settled = cleaned, None, False
    names = tuple(dict.fromkeys(kind.name for kind in found))
    return Redaction(data.decode(), names, any(kind.is_credential for kind in found))


def _without(kind: Kind, data: bytes) -> bytes:
    pieces: list[bytes] = []
    copied_to = position = 0
    while match := kind.pattern.search(data, position):
        start = match.start(1)
        candidate = match[1].decode()
        if secret := kind.secret_in(candidate):
            pieces += data[copied_to:start], kind.label(secret).encode()
            copied_to = position = start + len(secret.encode())
        else:
            # A real number may begin at the second group of digits of one that failed its check.
            position = start + len(candidate.partition(" ")[0].encode())
    return b"".join([*pieces, data[copied_to:]])
