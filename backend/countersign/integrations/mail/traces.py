"""What a message is to us: our own mail come back, an answer to it, or a bounce of it."""

import re
from dataclasses import dataclass
from uuid import UUID

from countersign.integrations.mail.bounces import failed_recipients
from countersign.integrations.mail.composing import OUR_HEADER
from countersign.integrations.mail.letter import Letter

# A report puts its verdict and the returned headers before any returned body.
_SEARCHED_BYTES = 300_000
_OUR_ID = re.compile(rb"<([0-9a-f]{32})\.countersign@")
_MARKED = re.compile(rb"^" + OUR_HEADER.encode() + rb":\s*" + _OUR_ID.pattern, re.IGNORECASE | re.MULTILINE)
_ACTION = re.compile(rb"^Action:[ \t]*(failed|delayed|delivered|relayed|expanded)\b", re.IGNORECASE | re.MULTILINE)
_FAILED_RECIPIENTS = re.compile(rb"^X-Failed-Recipients:", re.IGNORECASE | re.MULTILINE)
_STILL_TRYING = re.compile(r"delay|warning", re.IGNORECASE)


@dataclass(frozen=True)
class Traces:
    is_ours: UUID | None  # The mail of ours that this says it is.
    cites: tuple[UUID, ...]  # Ours that it answers or returns.
    is_bounce: bool = False  # A final failure, and no warning of a delay or receipt.
    failed: frozenset[str] = frozenset()  # The addresses that a bounce names.


def our_message_id(mail_id: UUID, address: str) -> str:
    return f"<{mail_id.hex}.countersign@{address.rpartition('@')[2]}>"


def our_ids(header_ids: tuple[str, ...]) -> tuple[UUID, ...]:
    return _ids_in(" ".join(header_ids).encode(errors="replace"))


def find_traces(raw: bytes, letter: Letter) -> Traces:
    start = raw[:_SEARCHED_BYTES]
    head = re.split(rb"\r?\n\r?\n", start, maxsplit=1)[0]
    marked = _MARKED.search(head)
    own = _ids_in(marked[0]) if marked else our_ids((letter.message_id or "",))
    cites = our_ids(letter.references)
    if not letter.automatic:
        return Traces(own[0] if own else None, cites)

    if actions := {action.lower() for action in _ACTION.findall(start)}:
        is_bounce = b"failed" in actions
    else:
        from_a_mail_system = letter.sign in ("mail_system", "postmaster") or _FAILED_RECIPIENTS.search(head)
        is_bounce = bool(from_a_mail_system) and not _STILL_TRYING.search(letter.subject)
    # Decoded too, since the returned part may be in base64.
    cites += _ids_in(start) + our_ids((letter.text[:_SEARCHED_BYTES], letter.quoted[:_SEARCHED_BYTES]))
    failed = failed_recipients(start, letter.text[:_SEARCHED_BYTES]) if is_bounce else frozenset()
    return Traces(own[0] if own else None, tuple(dict.fromkeys(cites)), is_bounce, failed)


def _ids_in(data: bytes) -> tuple[UUID, ...]:
    return tuple(UUID(found.decode().lower()) for found in _OUR_ID.findall(data))
