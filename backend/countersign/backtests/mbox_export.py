"""Reads tickets from an mbox: each message from outside that starts a thread."""

import contextlib
import mailbox
import re
from collections import Counter
from collections.abc import Generator
from dataclasses import replace
from email.parser import BytesHeaderParser
from email.utils import getaddresses
from pathlib import Path

from countersign.backtests.exported import ExportedTicket, Skipped, exported
from countersign.channels.mail import forms, letters, unread
from countersign.channels.mail.client.letter import NO_PERSON_WROTE_IT, Letter, Trust, Unreadable
from countersign.channels.mail.client.limits import MAX_HEADER_BYTES, MAX_MESSAGE_BYTES
from countersign.company.files.tables.cells import MAX_ID_LENGTH
from countersign.domain.identity import Requester
from countersign.errors import SetupError
from countersign.language.notices import speaks_as_a_customer

_START = re.compile(rb"\s*From [^\n]*\n[!-9;-~]+:")
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)


def is_an_mbox(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return bool(_START.match(file.read(1000)))
    except OSError as error:
        raise SetupError(f"{path.name} cannot be read: {error.strerror}.") from None


class MboxExport:
    def __init__(self, path: Path, trust: Trust) -> None:
        self._path, self._trust = path, trust
        self._assumed: list[str] = []
        self._left_out: Counter[str] = Counter()

    @property
    def notes(self) -> list[str]:
        return [*self._assumed, *(f"{what} left out: {count:,}." for what, count in self._left_out.items())]

    def read(self) -> Generator[ExportedTicket | Skipped]:
        with contextlib.closing(mailbox.mbox(self._path, create=False)) as box:
            message_ids, trust = self._survey(box)
            fingerprints: set[str] = set()
            taken_ids: set[str] = set()
            for number, key in enumerate(box.iterkeys(), start=1):
                raw = _ESCAPED_FROM.sub(rb"\1", box.get_file(key).read(MAX_MESSAGE_BYTES + 1))
                try:
                    arrival = _from_its_writer(letters.arrival_of(raw, trust))
                except Unreadable as error:
                    yield Skipped(f"{self._path.name}, message {number}: {error}")
                    continue
                letter = arrival.letter
                if what := "Copies" if letter.fingerprint in fingerprints else _no_ticket(letter, message_ids):
                    self._left_out[what] += 1
                elif letter.sent_at is None:
                    yield Skipped(f"{self._path.name}, message {number}: it has no Date that can be read.")
                else:
                    its_id = (letter.message_id or "").strip("<>")
                    if not 0 < len(its_id) <= MAX_ID_LENGTH or its_id in taken_ids:
                        its_id = f"message {number}"
                    fingerprints.add(letter.fingerprint)
                    taken_ids.add(its_id)
                    reading = unread.of_a_first_message(arrival)
                    requester = Requester(letter.sender, verified=_is_verified(letter, trust))
                    ticket = exported(its_id, letter.sent_at, arrival.fresh_subject, reading.text, requester)
                    yield replace(
                        ticket, has_unread_text=reading.has_unread_text, why_for_a_person=reading.why_for_a_person
                    )

    def _survey(self, box: mailbox.mbox) -> tuple[set[str], Trust]:
        """The ids of all its messages, since an answer may come before what it answers, and whose mailbox it is."""
        message_ids: set[str] = set()
        recipients: Counter[str] = Counter()
        for key in box.iterkeys():
            headers = BytesHeaderParser().parsebytes(box.get_file(key).read(MAX_HEADER_BYTES))
            message_ids.add("".join(str(headers.get("message-id", "")).split()).strip("<>"))
            # Answers go to customers, and would outnumber the support address in a long thread.
            if not (headers.get("references") or headers.get("in-reply-to")):
                recipients.update(address.lower() for _, address in getaddresses([str(headers.get("to", ""))]))
        own = next((address for address, _ in recipients.most_common() if "@" in address), None)
        if self._trust.own_addresses or own is None:
            return message_ids, self._trust
        self._assumed = [f"{own} is taken for the company's address. If it is not, set COUNTERSIGN_MAIL_ADDRESS."]
        return message_ids, replace(self._trust, own_addresses=frozenset([own]))


def _from_its_writer(arrival: letters.Arrival) -> letters.Arrival:
    """A contact form sends from an address of its own, and names the writer in Reply-To."""
    letter = arrival.letter
    if letter.reply_to and (letter.from_our_company or forms.is_an_entry(letter)):
        written = arrival.written_by(letter.reply_to)
        return replace(written, letter=replace(written.letter, reply_to=letter.reply_to))
    return arrival


def _is_verified(letter: Letter, trust: Trust) -> bool:
    if trust.authserv_id or trust.topmost_result_is_ours:
        return letter.verified
    return letter.reply_to is None


def _no_ticket(letter: Letter, message_ids: set[str]) -> str | None:
    """What it is, if it would not have opened a ticket."""
    if letter.from_our_company or letter.sign == "own":
        return "The company's own messages"
    if letter.sign in NO_PERSON_WROTE_IT or (letter.sign and not speaks_as_a_customer(letter.text)):
        return "Automatic messages"
    if any(each.strip("<>") in message_ids for each in letter.references if each != letter.message_id):
        return "Later messages of a thread"
    return None
