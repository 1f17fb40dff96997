"""An e-mail, as far as the desk cares."""

from dataclasses import dataclass
from datetime import datetime


class Unreadable(Exception):
    """The bytes are no message that can be worked. The text names the cause, and quotes none of them."""


@dataclass(frozen=True)
class Attachment:
    name: str  # Safe to offer as a file's name.
    media_type: str
    content: bytes


@dataclass(frozen=True)
class Trust:
    """What the company has said about its own mail."""

    own_addresses: frozenset[str] = frozenset()  # Lower case. Its group address is one of them.
    authserv_id: str | None = None
    topmost_result_is_ours: bool = False  # For Microsoft 365, which writes no authserv-id.


@dataclass(frozen=True)
class Letter:
    fingerprint: str  # The same for one message delivered twice; not for two that share a Message-ID.
    message_id: str | None  # With its angle brackets, and safe to put in a header.
    references: tuple[str, ...]  # `References`, then `In-Reply-To`: oldest first, no repeats.
    sender: str  # Lower case. Behind the company's own group address, the person who wrote.
    sender_name: str
    verified: bool
    to: tuple[str, ...]
    cc: tuple[str, ...]
    subject: str
    sent_at: datetime | None
    text: str  # What the sender wrote this time. Can be empty.
    quoted: str  # Quoted history and forwarded messages. For staff only.
    attachments: tuple[Attachment, ...]
    automatic: str | None  # Why this must never be answered, in words for staff.
    from_our_form: bool  # The company's own domain sent it for someone outside, as a contact form does.
