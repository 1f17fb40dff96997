"""Checks that a webhook comes from Chatwoot."""

import hmac
import re
import time
from collections.abc import Mapping

_FRESH_FOR_SECONDS = 300


def is_signed(secret: str, headers: Mapping[str, str], body: bytes) -> bool:
    """`headers` have their names in lower case."""
    stamp = headers.get("x-chatwoot-timestamp", "")
    if not re.fullmatch("[0-9]{1,12}", stamp) or abs(time.time() - int(stamp)) > _FRESH_FOR_SECONDS:
        return False
    expected = "sha256=" + hmac.digest(secret.encode(), f"{stamp}.".encode() + body, "sha256").hex()
    return hmac.compare_digest(expected.encode(), headers.get("x-chatwoot-signature", "").encode())
