"""An e-mail, as far as the desk cares."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from countersign.channels.mail.client.addresses import Mailbox

# Why a message is never answered automatically. `desk/mail/sorting.py` decides which of these a person still reads.
Sign = Literal[
    "report", "mail_system", "postmaster", "own", "auto_reply", "receipt", "reaction", "newsletter", "generated",
    "no_reply", "bulk", "group", "list", "no_return_path", "no_auto_replies", "subject", "like_a_bounce", "form",
    "colleague",
]  # fmt: skip
NO_PERSON_WROTE_IT: frozenset[Sign] = frozenset(
    {"report", "mail_system", "auto_reply", "receipt", "reaction", "newsletter"}
)
_WHY: dict[Sign, str] = {
    "report": "It is a bounce or a delivery report.",
    "mail_system": "It comes from a mail system, not a person.",
    "postmaster": "It comes from a postmaster's address.",
    "own": "It comes from one of the company's own addresses.",
    "auto_reply": "It is an automatic reply.",
    "receipt": "It is a receipt for a message.",
    "reaction": "It is a reaction to a message.",
    "newsletter": "It is a newsletter.",
    "generated": "It is marked as an automatic reply, or as written by a program.",
    "no_reply": "It comes from a no-reply address.",
    "bulk": "It is marked as bulk mail.",
    "group": "It comes through a mailing list or a group address.",
    "list": "It is marked as mail from a list.",
    "no_return_path": "It has an empty return path, which asks for no answer.",
    "no_auto_replies": "It asks for no automatic reply.",
    "subject": "Its subject is that of an automatic reply.",
    "like_a_bounce": "It reads like a bounce.",
    "form": "It looks like an entry in a form, so an answer would not reach the writer.",
    "colleague": "It comes from a colleague, and is about someone else's mail.",
}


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
    topmost_result_is_ours: bool = False  # For Microsoft 365, which may write no authserv-id.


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
    sign: Sign | None
    reply_to: Mailbox | None  # Someone outside the company, other than the sender, who is to get the answer.
    from_our_company: bool

    @property
    def automatic(self) -> str | None:
        """Why this must never be answered automatically, in words for staff."""
        return _WHY[self.sign] if self.sign else None
