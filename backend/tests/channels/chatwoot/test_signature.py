import hashlib
import hmac
import time

import pytest

from countersign.channels.chatwoot.signature import is_signed

BODY = b'{"event":"message_created"}'


def signed(secret="s3cret", age=0):
    stamp = str(int(time.time()) - age)
    digest = hmac.new(secret.encode(), stamp.encode() + b"." + BODY, hashlib.sha256).hexdigest()
    return {"x-chatwoot-timestamp": stamp, "x-chatwoot-signature": f"sha256={digest}"}


def test_a_signature_covers_the_time_and_the_body():
    assert is_signed("s3cret", signed(), BODY)
    assert not is_signed("s3cret", signed(), BODY + b" ")
    assert not is_signed("s3cret", signed(age=9) | {"x-chatwoot-timestamp": str(int(time.time()))}, BODY)
    assert not is_signed("s3cret", signed("another"), BODY)
    assert not is_signed("s3cret", signed(age=600), BODY)


@pytest.mark.parametrize("name", signed())
@pytest.mark.parametrize("value", ["", "é²", "9" * 5000])
def test_a_header_that_makes_no_sense_is_refused(name, value):
    assert not is_signed("s3cret", signed() | {name: value}, BODY)
