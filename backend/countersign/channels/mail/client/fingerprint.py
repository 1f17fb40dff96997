"""Name a message by what its writer put in it, and by nothing that a server adds on the way."""

import hashlib
import json
import re

from countersign.channels.mail.client.letter import Attachment, Letter
from countersign.channels.mail.client.rendering import Body


def fingerprint_of(letter: Letter, body: Body, group: str | None) -> str:
    """The body comes without the group's footer."""
    subject = letter.subject
    if group:
        subject = re.sub(rf"\[{re.escape(group.partition('@')[0])}\] ?", "", subject, count=1, flags=re.IGNORECASE)
    identity = [
        letter.message_id or [letter.to, letter.cc],
        letter.references,
        letter.sender,
        letter.sent_at and letter.sent_at.timestamp(),
        subject,
        " ".join([*body.lines, *(hidden.text for hidden in body.hidden)]).split(),
        [(attachment.name, _digest(attachment)) for attachment in letter.attachments],
    ]
    return hashlib.sha256(json.dumps(identity).encode()).hexdigest()


def _digest(attachment: Attachment) -> str:
    """An attachment that is not in base64 has the line endings of whoever stored the message."""
    return hashlib.sha256(attachment.content.replace(b"\r\n", b"\n").rstrip(b"\n")).hexdigest()
