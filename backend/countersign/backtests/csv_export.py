"""Reads tickets from a CSV file, as helpdesks export them."""

import re
from collections.abc import Generator, Iterator
from dataclasses import replace
from datetime import datetime, time
from itertools import islice
from pathlib import Path

from countersign.backtests.exported import ExportedTicket, Skipped, exported
from countersign.channels.mail.client.letter import Unreadable
from countersign.channels.mail.client.markup import TagAllowance
from countersign.channels.mail.client.passages import text_and_quoted
from countersign.channels.mail.client.rendering import render
from countersign.company.files.problems import Problems
from countersign.company.files.tables.cells import (
    ROUNDED_BY_A_SPREADSHEET,
    BadCell,
    Choice,
    parse_email,
    parse_id,
    quoted,
)
from countersign.company.files.tables.layouts import Layout
from countersign.company.files.tables.table import Row, Table
from countersign.company.files.tables.times import TimeReader
from countersign.domain.identity import Requester
from countersign.domain.policy import CsvSettings
from countersign.records.messages import MAX_TEXT


def _of(owners: str, headings: str) -> str:
    return ",".join(f"{owner} {heading}" for owner in owners.split(",") for heading in headings.split(","))


_TICKET = "ticket,conversation,case,request,issue"
_WRITER = "requester,customer,contact,user,end user,sender,from,reporter,author,source author,client,web"
_FIRST_MESSAGE = "first message,initial message,first comment"
_CREATED = (
    "created at,created,created on,created time,created date,created timestamp,create date,creation date,"
    "creation time,date created,opened,opened at,opened on,date opened,date time opened,started at"
)
_LAYOUT = Layout(
    required={
        "id": f"{_of(_TICKET, 'id')}; {_of(_TICKET, 'number,no,key')}, display id; number, no, key, reference, ticket",
        "email": f"{_of('requester', 'email,email address')}; {_of(_WRITER, 'email,email address')}; "
        "email address, email id, mail; from; requester; sender; customer, contact, reporter",
        "created_at": f"{_CREATED}, {_of(_TICKET, _CREATED)}; requested, requested at, received, received at, "
        "submitted, submitted at; date, datetime, timestamp; time",
        "text": f"description text, plain body, body text; description, {_of(_TICKET, 'description')}; "
        f"{_FIRST_MESSAGE}, {_of(_TICKET, _FIRST_MESSAGE)}, source body; "
        f"body, message, message body, message text, content, {_of(_TICKET, 'body,text,message,content')}; "
        "comment, details, question; preview",
    },
    optional={
        "subject": f"{_of(_TICKET, 'subject')}, source subject; title, {_of(_TICKET, 'title,name')}; summary",
        "verified": "",
    },
    costly_to_miss=(),
    skips_bad_rows=True,
)
_VERIFIED = Choice("yes or no", {True: "yes,y,1", False: "no,n,0"})
# It starts with a tag, or breaks its lines with one. A tag elsewhere may be what the customer asks about.
_HTML = re.compile(
    r"\A<(?:div|p|html|head|meta|style|body|span|font|table|b|strong|!doctype)[\s>]|<br ?/?>", re.IGNORECASE
)
_EXCELS_CARRIAGE_RETURN = "_x000D_"


class CsvExport:
    def __init__(self, path: Path, settings: CsvSettings, now: datetime) -> None:
        # Each message is taken out as soon as it is there.
        self._problems = Problems(shown=2**31)
        # The setting is for the company's own files. It settles only what this file's dates leave open.
        self._table = Table(path, [_LAYOUT], settings.model_copy(update={"date_order": None}), now, self._problems)
        self._stated = TimeReader(now, settings.date_order) if settings.date_order else None

    @property
    def notes(self) -> list[str]:
        return self._problems.notes

    def read(self) -> Generator[ExportedTicket | Skipped]:
        lines_of_ids: dict[str, int] = {}
        for row in self._table:
            yield from self._skipped()
            ticket = self._ticket(row)
            if ticket and (first := lines_of_ids.setdefault(ticket.id, row.line)) != row.line:
                row.report("id", f"{quoted(ticket.id)} is on line {first} too. Only a ticket's first row is judged.")
            elif ticket:
                yield ticket
            yield from islice(self._skipped(), 1)  # One cause is enough for a row.
        yield from self._skipped()

    def _skipped(self) -> Iterator[Skipped]:
        messages, self._problems.messages = self._problems.messages, []
        return map(Skipped, messages)

    def _ticket(self, row: Row) -> ExportedTicket | None:
        ticket_id, email = _id_of(row), row.optional("email", _address, "")
        created_at, verified = self._created_at(row), row.optional("verified", _VERIFIED, True)
        subject = row.optional("subject", _as_text, "") or None
        # Some people write it all in the subject.
        text = row.read("text", _plain) if row.has("text") or not subject else subject
        if ticket_id is None or email is None or created_at is None or verified is None or text is None:
            return None
        requester = Requester(email or None, verified=bool(email and verified))
        ticket = exported(ticket_id, created_at, None if subject == text else subject, text, requester)
        zone = self._table.zone_of("created_at")
        is_a_day = ":" not in row["created_at"] and created_at.astimezone(zone).time() == time()
        return replace(ticket, has_no_time_of_day=is_a_day)

    def _created_at(self, row: Row) -> datetime | None:
        def parse(text: str) -> datetime:
            zone = self._table.zone_of("created_at")
            try:
                return self._table.times.parse(text, zone)
            except BadCell:
                if self._stated is None:
                    raise
                return self._stated.parse(text, zone)

        return row.read("created_at", parse)


def _id_of(row: Row) -> str | None:
    """The id only names a ticket in the report, so one that a spreadsheet has rounded need not cost the ticket."""
    if not ROUNDED_BY_A_SPREADSHEET.fullmatch(row["id"]):
        return row.read("id", parse_id)
    row.note("a spreadsheet has rounded long ids, so those tickets go by their line.")
    return f"line {row.line}"


def _address(text: str) -> str:
    if text.count("@") > 1:
        raise BadCell(f"{quoted(text)} is more than one address. Keep the writer's.")
    return parse_email(text)


def _as_text(text: str) -> str:
    text = text.replace(_EXCELS_CARRIAGE_RETURN, "")
    if _HTML.search(text):
        try:
            body = render(text, TagAllowance())
        except Unreadable as error:
            raise BadCell(str(error)) from None
        text, _ = text_and_quoted(body, len(body.lines))
    return text


def _plain(cell: str) -> str:
    text = _as_text(cell)
    if not text.strip():
        raise BadCell("the ticket has no text.")
    if len(text) > MAX_TEXT:
        raise BadCell(f"the text has {len(text):,} characters. The limit is {MAX_TEXT:,}.")
    return text
