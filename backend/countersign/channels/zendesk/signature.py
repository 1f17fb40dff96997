"""Checks that a webhook comes from Zendesk."""

import base64
import hmac
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta

# Zendesk names no limit. This leaves room for its retries and for a clock that is off.
_FRESH_FOR = timedelta(minutes=10)


def is_signed(secret: str, headers: Mapping[str, str], body: bytes) -> bool:
    """`headers` have their names in lower case. The secret looks like base64, but is used as it is."""
    stamp = headers.get("x-zendesk-webhook-signature-timestamp", "")
    expected = base64.b64encode(hmac.digest(secret.encode(), stamp.encode() + body, "sha256"))
    if not hmac.compare_digest(expected, headers.get("x-zendesk-webhook-signature", "").encode()):
        return False
    try:
        return abs(datetime.now(UTC) - datetime.fromisoformat(stamp)) <= _FRESH_FOR
    except (ValueError, TypeError):  # The second is a time with no zone.
        return False
