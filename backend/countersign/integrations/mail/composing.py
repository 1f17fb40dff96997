"""Writes a reply as an e-mail. Whatever came from outside stays text: none of it can add a header or a recipient."""

import re
from dataclasses import dataclass
from datetime import datetime
from email import policy
from email.header import Header
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import format_datetime

# Some servers replace the Message-ID. This header still tells our own mail from a colleague's.
OUR_HEADER = "X-Countersign-Id"

_MOST_REFERENCES = 20
_ID = re.compile(r"<[!-;=?-~]{1,900}>")
_ATOM = r"""[^\s"(),.:;<>@\[\\\]]+"""
_LOCAL_PART = re.compile(rf"{_ATOM}(\.{_ATOM})*")
_DOMAIN = re.compile(r"[a-z0-9-]+(\.[a-z0-9-]+)*", re.IGNORECASE)

_REPLY = "re|aw|sv|vs|antw|odp|res|rif|r|ynt|atb|vá|απ|отв|ответ|回复|回覆|答复|返信|답장|회신"
_FORWARD = "fwd?|wg|tr|rv|enc|vb|vl|i|pd|doorst|ilt|πρθ|пересл|转发|轉寄|転送|전달"
_COUNT_AND_COLON = r"\s?(?:\[\d+\]|\(\d+\))?\s?[:：]\s*"
_REPLY_MARKS = re.compile(rf"^(?:(?:{_REPLY}){_COUNT_AND_COLON})+", re.IGNORECASE)
# Gateways and lists put tags such as [EXTERNAL] in front.
_OLD_SUBJECT = re.compile(
    rf"(?:\[[^\]]*\]:?\s*|\*+[^*]+\*+\s*|ext(?:ernal)?:\s*){{0,5}}\[?(?:{_REPLY}|{_FORWARD}){_COUNT_AND_COLON}",
    re.IGNORECASE,
)


class BadAddress(Exception):
    pass


@dataclass(frozen=True)
class Draft:
    sender: str
    sender_name: str
    to: str
    cc: tuple[str, ...]
    subject: str
    text: str
    message_id: str
    written_at: datetime
    by_a_person: bool
    answers: bool  # False where we are the first to write.
    parent_id: str | None = None
    parent_references: tuple[str, ...] = ()


@dataclass(frozen=True)
class Envelope:
    sender: str
    to: str | None  # None where only copies are still to go.
    cc: tuple[str, ...]
    content: bytes


def is_reply_or_forward(subject: str) -> bool:
    return _OLD_SUBJECT.match(subject.strip()) is not None


def reply_subject(subject: str) -> str:
    return f"Re: {_REPLY_MARKS.sub('', _one_line(subject)) or 'Your message'}"


def compose(draft: Draft) -> Envelope:
    to = deliverable(draft.to)
    if to is None:
        raise BadAddress
    cc = tuple(address for address in map(deliverable, draft.cc) if address and address.isascii())
    # Seven bits, which every server takes, unless the address itself needs more.
    rules = (policy.SMTP if to.isascii() else policy.SMTPUTF8).clone(cte_type="7bit", refold_source="none")
    mail = EmailMessage(rules)
    mail["From"] = Address(_one_line(draft.sender_name), addr_spec=draft.sender)
    # Set raw, since the library would decode an encoded word in any of these, and encode a long id.
    mail.set_raw("To", to)
    if cc:
        mail.set_raw("Cc", ",\n ".join(cc))
    mail.set_raw("Subject", _encoded(reply_subject(draft.subject) if draft.answers else _one_line(draft.subject)))
    mail.set_raw("Date", format_datetime(draft.written_at))
    mail.set_raw("Message-ID", draft.message_id)
    mail.set_raw(OUR_HEADER, draft.message_id)
    if draft.parent_id and _ID.fullmatch(draft.parent_id):
        mail.set_raw("In-Reply-To", draft.parent_id)
    if references := _references(draft):
        mail.set_raw("References", "\n ".join(references))
    if not draft.by_a_person:
        mail["Auto-Submitted"] = "auto-replied" if draft.answers else "auto-generated"
        mail["X-Auto-Response-Suppress"] = "OOF, AutoReply"
    mail.set_content(draft.text, cte="quoted-printable")
    return Envelope(draft.sender, to, cc, mail.as_bytes())


def _references(draft: Draft) -> list[str]:
    """A long thread keeps its first id and its last ones."""
    earlier = [each for each in draft.parent_references if each != draft.parent_id]
    ids = [each for each in (*earlier, draft.parent_id) if each and _ID.fullmatch(each)]
    return ids[:1] + ids[1:][1 - _MOST_REFERENCES :]


def deliverable(address: str) -> str | None:
    local, _, domain = address.strip().rpartition("@")
    try:
        domain = domain.encode("idna").decode()
    except UnicodeError:
        return None
    is_plain = _LOCAL_PART.fullmatch(local) and local.isprintable() and "=?" not in local
    return f"{local}@{domain}" if is_plain and _DOMAIN.fullmatch(domain) and len(address) <= 254 else None


def _one_line(text: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text).split())


def _encoded(subject: str) -> str:
    is_plain = subject.isascii() and "=?" not in subject and len(subject) < 900
    return Header(subject, "us-ascii" if is_plain else "utf-8", header_name="Subject").encode()
