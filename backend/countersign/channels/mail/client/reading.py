"""Read the bytes of an e-mail. Nothing here touches the network or the disk."""

import re
from dataclasses import replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from countersign.channels.mail.client import groups, mime
from countersign.channels.mail.client.addresses import Mailbox, mailboxes
from countersign.channels.mail.client.authentication import passes_dmarc
from countersign.channels.mail.client.automatic import has_null_return_path, sign_of
from countersign.channels.mail.client.bodies import contents_of
from countersign.channels.mail.client.domains import is_at_our_company
from countersign.channels.mail.client.fingerprint import fingerprint_of
from countersign.channels.mail.client.headers import Headers, phrase
from countersign.channels.mail.client.letter import Letter, Trust, Unreadable
from countersign.channels.mail.client.limits import MAX_MESSAGE_BYTES
from countersign.channels.mail.client.passages import text_and_quoted

_LONGEST_SUBJECT = 998
_MOST_REFERENCES = 100
_MOST_REPLY_TO = 10
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,900}+>")
_NAMELESS_MAIL_SYSTEM = "mailer-daemon@unknown.invalid"


def read_letter(raw: bytes, trust: Trust) -> Letter:
    """Raises `Unreadable`, and nothing else."""
    if len(raw) > MAX_MESSAGE_BYTES:
        raise Unreadable(f"The message is larger than {MAX_MESSAGE_BYTES // 2**20} MB.")
    try:
        return _read(raw, trust)
    except Unreadable:
        raise
    except Exception as error:
        # One message that trips a codec or the HTML parser must not hold up the mailbox behind it.
        raise Unreadable(f"The message is malformed ({type(error).__name__}).") from error


def _read(raw: bytes, trust: Trust) -> Letter:
    message = mime.parse(raw)
    headers = replace(message.headers, charset=next(filter(None, (part.charset for part in message.walk())), None))
    author = _author(headers)
    writer = groups.writer_behind(author, headers, trust)
    sender = writer or author
    group = author.address if writer else groups.own_group(headers, trust)
    body, attachments = contents_of(message)
    end = groups.start_of_footer(body.lines) if group else len(body.lines)
    text, quoted = text_and_quoted(body, end)
    letter = Letter(
        fingerprint="",
        message_id=next(iter(_ids(headers.first("message-id"))), None),
        references=_references(headers),
        sender=sender.address,
        sender_name=sender.name,
        verified=writer is None and passes_dmarc(headers, trust),
        to=_addresses(headers, "to"),
        cc=_addresses(headers, "cc"),
        subject=phrase(headers.first("subject"))[:_LONGEST_SUBJECT],
        sent_at=_moment(headers.first("date")),
        text=text,
        quoted=quoted,
        attachments=attachments,
        sign=sign_of(message, headers, sender, trust),
        reply_to=None if writer else _reply_to(headers, sender, trust),
        from_our_company=is_at_our_company(sender.address, trust),
    )
    return replace(letter, fingerprint=fingerprint_of(letter, replace(body, lines=body.lines[:end]), group))


def _author(headers: Headers) -> Mailbox:
    if not headers.fields:
        raise Unreadable("This is not an e-mail: it does not start with headers.")
    for mailbox in mailboxes(headers.first("from")):
        if mailbox.address:
            return mailbox
    if has_null_return_path(headers) or "mailer-daemon" in headers.first("from").lower():
        return Mailbox("", _NAMELESS_MAIL_SYSTEM)
    raise Unreadable("The message has no sender's address in its From header.")


def _reply_to(headers: Headers, sender: Mailbox, trust: Trust) -> Mailbox | None:
    named = [mailbox for mailbox in mailboxes(headers.first("reply-to"))[:_MOST_REPLY_TO] if mailbox.address]
    if any(mailbox.address == sender.address for mailbox in named):
        return None
    outsiders = (
        each for each in named if not (groups.is_own(each.address, trust) or is_at_our_company(each.address, trust))
    )
    return next(outsiders, None)


def _addresses(headers: Headers, name: str) -> tuple[str, ...]:
    found = (mailbox.address for value in headers.all(name) for mailbox in mailboxes(value))
    return tuple(dict.fromkeys(filter(None, found)))


def _ids(value: str) -> list[str]:
    """Some programs leave the brackets out, and some fold a header in the middle of an id."""
    if "<" not in value:
        value = "".join(f"<{word}>" for word in value.split() if "@" in word)
    return _MESSAGE_ID.findall("".join(value.split()))


def _references(headers: Headers) -> tuple[str, ...]:
    """Of a long thread, the first message and the latest."""
    ids = tuple(dict.fromkeys([*_ids(headers.first("references")), *_ids(headers.first("in-reply-to"))]))
    return ids[:1] + ids[1:][1 - _MOST_REFERENCES :]


def _moment(value: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(value)
        return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).astimezone(UTC)
    except (ValueError, OverflowError, IndexError):
        return None
