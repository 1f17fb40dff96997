"""Read the bytes of an e-mail."""

import hashlib
import re
from email import message_from_bytes, policy
from email.utils import getaddresses

from selectolax.lexbor import LexborHTMLParser

from countersign.integrations.mail.letter import Attachment, Letter, Trust, Unreadable

MAX_MESSAGE_BYTES = 25 * 1024 * 1024


def read_letter(raw: bytes, trust: Trust) -> Letter:
    if len(raw) > MAX_MESSAGE_BYTES:
        raise Unreadable("The message is larger than 25 MB.")
    try:
        return _read(raw, trust)
    except Unreadable:
        raise
    except Exception as error:
        raise Unreadable("The message is malformed.") from error


def _read(raw: bytes, trust: Trust) -> Letter:
    message = message_from_bytes(raw, policy=policy.default)
    name, sender = next(iter(getaddresses(message.get_all("from", []))), ("", ""))
    if "@" not in sender:
        raise Unreadable("The message has no sender's address in its From header.")
    sender = sender.lower()
    body = message.get_body(("plain", "html"))
    text = body.get_content() if body else ""
    if body and body.get_content_subtype() == "html":
        text = LexborHTMLParser(text).text()
    text = text.replace("\r\n", "\n").replace("\0", "")
    history = re.search(r"^(?:>|On .* wrote:$)", text, re.MULTILINE)
    cut = history.start() if history else len(text)
    server, *results = str(message.get("authentication-results", "")).split(";")
    passed = any(
        words[:1] == ["dmarc=pass"] and f"header.from={sender.partition('@')[2]}" in words
        for words in map(str.split, results)
    )
    automatic = message.get("auto-submitted", "no") != "no" or sender in trust.own_addresses
    threading = f"{message.get('references', '')} {message.get('in-reply-to', '')}"
    identity = (message["message-id"], sender, message["date"], message["subject"], text)
    return Letter(
        fingerprint=hashlib.sha256(repr(identity).encode()).hexdigest(),
        message_id=str(message["message-id"] or "").strip() or None,
        references=tuple(dict.fromkeys(re.findall(r"<[^<>\s]+>", threading))),
        sender=sender,
        sender_name=name,
        verified=passed and server.strip() == trust.authserv_id,
        to=tuple(address.lower() for _, address in getaddresses(message.get_all("to", []))),
        cc=tuple(address.lower() for _, address in getaddresses(message.get_all("cc", []))),
        subject=str(message.get("subject", "")),
        sent_at=message["date"].datetime if message["date"] else None,
        text=text[:cut].strip(),
        quoted=text[cut:].strip(),
        attachments=tuple(
            Attachment(re.sub(r"[^\w.]", "_", part.get_filename("attachment")), part.get_content_type(), content)
            for part in message.iter_attachments()
            if isinstance(content := part.get_payload(decode=True), bytes)
        ),
        automatic="The message was sent automatically." if automatic else None,
    )
