"""Reading a CSV export and an mbox."""

import csv
import io
import mailbox
from datetime import UTC, datetime
from email.message import EmailMessage

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from countersign.backtests import files
from countersign.backtests.files import Contents, tickets_in
from countersign.company.files.policy_file import parse_policy
from countersign.company.files.tables.splitting import split_records
from countersign.domain.identity import Requester
from countersign.errors import SetupError
from tests.builders import NOW, POLICY, POLICY_TEXT
from tests.service import NO_SETTINGS

HEADER = "id,email,created_at,text\n"
WHEN = datetime(2030, 3, 14, 9, 30, tzinfo=UTC)


@pytest.fixture
def read(tmp_path):
    def read(content, policy=POLICY):
        path, contents = tmp_path / "export.csv", Contents()
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(tickets_in(path, policy, NO_SETTINGS, NOW, contents)), contents

    return read


@pytest.mark.parametrize(
    ("heading", "row"),
    [
        ("Id,Requester,Requester email,Assignee,Description,Created at", "7,Zoë,{0},Sam,{1},2030-03-14 09:30"),
        ("Ticket ID;Description;Created time;Email;Contact ID", "7;{1};14.03.2030 09:30;{0};88"),
        ("Conversation ID\tUser email\tConversation created at\tFirst message", "7\t{0}\t1899711000\t{1}"),
        ("Case Number,Web Email,Date/Time Opened,Description", "7,{0},3/14/2030 9:30 AM,{1}"),
        ("Number,From,Date,Body", "7,Zoë <{0}>,2030-03-14T10:30:00+01:00,<div>{1}</div>"),
        (
            "Conversation ID,Conversation created at (America/New_York),User email,Conversation first message",
            "7,2030-03-14 05:30:00,{0},<meta charset=utf-8><style>p{{top:0}}</style><p>{1}</p>",
        ),
        ("id,created_at,source.author.email,source.body", "7,1899711000,{0},{1}<br/>"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_helpdesks_own_headings_and_ways_of_saving_give_the_same_ticket(read, heading, row, encoding):
    content = f"Tickets of March\r\n\r\n{heading}\r\n{row.format('zoe@café.example', 'Où est ma facture ?')}\r\n"
    (ticket,), contents = read(content.encode(encoding))
    assert (ticket.id, ticket.created_at, ticket.text) == ("7", WHEN, "Où est ma facture ?")
    assert (ticket.requester, contents.skipped) == (Requester("zoe@café.example", verified=True), [])


def test_what_excel_does_to_an_export_costs_no_ticket(read):
    row = '2.15471E+14,a@x.example,3/14/30 9:30,"Two_x000D_\nlines"\n'
    tickets, contents = read(HEADER + row + row)
    assert [(each.id, each.text) for each in tickets] == [("line 2", "Two\nlines"), ("line 4", "Two\nlines")]
    assert (contents.skipped, len(contents.notes)) == ([], 1)


def test_html_becomes_text_and_a_tag_that_is_asked_about_stays(read):
    rows = "1,,2030-03-14,Hi<br>It&#39;s down,<p>Help</p>\n2,,2030-03-14,Why is my <div> blank?,\n"
    tickets, _ = read(f"id,email,created_at,text,subject\n{rows}")
    assert [(each.subject, each.text) for each in tickets] == [
        ("Help", "Hi\nIt's down"),
        (None, "Why is my <div> blank?"),
    ]


def test_each_bad_row_is_named_and_the_rows_below_it_are_read(read):
    rows = [
        '1,a@x.example,2030-03-14,"Two\nlines"',
        "2,a@x.example,last spring,Hello",
        "3,nobody,2030-03-14,Hello",
        '4,a@x.example,2030-03-14,"Never closed',
        '5,,2030-03-14 09:30,"From a chat"',
        "1,a@x.example,2030-03-14,Again",
        "6,a@x.example,2030-03-14,",
        "7,a@x.example,2030-03-14,One,too many",
        f"8,a@x.example,2030-03-14,{'long ' * 21_000}",
        "9,a@x.example,2030-03-14,My card is 4242 4242 4242 4242",
        '10,a@x.example,2030-03-14,"Cut short',
    ]
    tickets, contents = read(HEADER + "\n".join(rows))
    assert [(each.id, each.has_no_time_of_day) for each in tickets] == [("1", True), ("5", False), ("9", True)]
    assert tickets[1].requester == Requester()
    assert "4242 4242" not in tickets[2].text
    causes = {4: "is not a time", 5: "not an e-mail", 6: "never closed", 8: "on line 2 too", 9: "no text"}
    causes |= {10: "more cells", 11: "The limit is", 13: "never closed"}
    for why, (line, cause) in zip(contents.skipped, causes.items(), strict=True):
        assert why.startswith(f"export.csv, line {line}")
        assert cause in why


def test_the_files_own_dates_settle_their_order_before_the_companys_setting_does(read):
    day_first, vague = parse_policy(f'{POLICY_TEXT}\n[csv]\ndate_order = "dmy"'), "1,a@x.example,03/04/2030,Hi\n"
    assert read(HEADER + vague, day_first)[0][0].created_at.month == 4
    assert read(HEADER + vague + "2,a@x.example,03/25/2030,Hi", day_first)[0][0].created_at.month == 3
    with pytest.raises(SetupError, match="may be 3 April 2030 or 4 March 2030"):
        read(HEADER + vague)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "there is no header"),
        (HEADER.encode(), "has no ticket"),
        (b"id,email,text\n1,a@x.example,Hi", "no column created_at"),
        (b"PK\x03\x04", "workbook"),
        (f"{HEADER}1,a@x.example,2030-03-14,Café’s\n2,a@x.example,2030-03-14,".encode() + b"\xff", "line 3"),
        (f"{HEADER}1,,2030-03-14,A\n2,,2030-03-14,B\n3,,2030-03-14,C".encode(), "over 2 tickets"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(read, monkeypatch, content, cause):
    monkeypatch.setattr(files, "MOST_TICKETS", 2)
    with pytest.raises(SetupError, match=cause):
        read(content)


@settings(max_examples=60)
@given(st.lists(st.lists(st.text('a,"\n'), min_size=2, max_size=3), max_size=5))
def test_a_row_with_a_stray_quote_costs_no_other_row(rows):
    written = io.StringIO()
    csv.writer(written, lineterminator="\n").writerows(rows)
    lines = ['1,"said "hi" twice"\n', *written.getvalue().splitlines(keepends=True)]
    assert [cells for _, cells in split_records(iter(lines), ",", 1)] == [None, *rows]


def mail(name, sender, text, to="help@lumen.example", **headers):
    message = EmailMessage()
    usual = {"From": sender, "To": to, "Subject": name, "Message-ID": f"<{name}@mail.example>", "Date": WHEN}
    for header, value in (usual | {key.replace("_", "-"): value for key, value in headers.items()}).items():
        if value:
            message[header] = value
    message.set_content(text)
    return message


def test_an_mbox_gives_the_first_message_of_each_thread_from_outside(read, tmp_path):
    box, first = mailbox.mbox(tmp_path / "box"), mail("first", "ana@ruiz.example", "Hello.\nFrom May I paid twice.")
    for message in (
        mail("chaser", "ana@ruiz.example", "Any news?", References="<first@mail.example>"),
        mail("ours", "sam@lumen.example", "Refunded.", to="ana@ruiz.example", References="<first@mail.example>"),
        first,
        first,
        mail("away", "bo@firm.example", "I am away.", Auto_Submitted="auto-replied"),
        mail("undated", "bo@firm.example", "Hello?", Date=None),
        mail("nameless", None, "Hello?"),
        mail("form", "site@lumen.example", "Where is my invoice?", Reply_To="cy@firm.example"),
    ):
        box.add(message)
    box.close()

    (ticket, form), contents = read((tmp_path / "box").read_bytes())
    assert (ticket.id, ticket.created_at, ticket.text) == ("first@mail.example", WHEN, "Hello.\nFrom May I paid twice.")
    assert ticket.requester == Requester("ana@ruiz.example", verified=True)
    assert form.requester == Requester("cy@firm.example", verified=False)
    assert [why.partition(":")[0] for why in contents.skipped] == ["export.csv, message 6", "export.csv, message 7"]
    assert contents.notes[0].startswith("help@lumen.example is taken for the company's address")
    assert [note.rpartition(" left out")[0] for note in contents.notes[1:]] == [
        *("Later messages of a thread", "The company's own messages", "Copies", "Automatic messages")
    ]
