"""Whatever arrives is read or refused, and within the limits."""

import textwrap
from email import policy
from email.headerregistry import Address
from email.message import EmailMessage
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from countersign.guard.text import storable
from countersign.integrations.mail import history, limits, subjects
from countersign.integrations.mail.letter import Unreadable
from countersign.integrations.mail.reading import read_letter
from tests.integrations.mail.raw_mail import TRUST, multipart, part, raw, read, read_html, read_part

SAMPLES = [path.read_bytes() for path in sorted((Path(__file__).parent / "samples").glob("*.eml"))]
SYNTAX = [*(bytes([byte]) for byte in b'\0\xff\r\n"()<>\\;=@*{}'), b"\n\n", b"=?utf-7?Q?+2AA-?=", b"<!--", b"&#xD800;"]
EDITS = st.lists(
    st.tuples(st.integers(0, 2200), st.integers(0, 30), st.sampled_from(SYNTAX) | st.binary(max_size=6)), max_size=12
)
WORD = st.text(st.characters(categories=["Lu", "Ll", "Lo", "Nd"]), min_size=1, max_size=12)
PHRASE = st.lists(WORD, min_size=1, max_size=4).map(" ".join)
LINES = [
    "",
    "mine",
    "> old",
    "On 3/3/26 10:15, Acme wrote:",
    "From: a@b",
    "Sent: 10:15",
    "Subject: x",
    "_____",
    "wrote:",
]


@settings(max_examples=400)
@given(st.sampled_from(SAMPLES), EDITS)
def test_a_damaged_message_is_read_or_refused_for_a_known_cause(data, edits):
    for position, length, inserted in edits:
        data = data[:position] + inserted + data[position + length :]
    try:
        letter = read_letter(data, TRUST)
    except Unreadable as refusal:
        if refusal.__cause__:
            raise
        return
    names = [attachment.name for attachment in letter.attachments]
    one_liners = [letter.sender, letter.sender_name, letter.subject, *letter.to, *letter.cc, *letter.references, *names]
    assert all(storable(text) == text for text in [*one_liners, letter.text, letter.quoted])
    assert all(len(text.splitlines()) <= 1 for text in one_liners)


@settings(max_examples=60)
@given(
    PHRASE,
    st.lists(PHRASE, min_size=1, max_size=5).map("\n".join),
    st.lists(st.binary(max_size=200), max_size=2),
    st.sampled_from(["base64", "quoted-printable", "8bit"]),
    st.sampled_from([policy.SMTP, policy.SMTPUTF8, policy.default]),
    WORD,
)
def test_a_built_message_reads_back(subject, text, files, encoding, wire_format, name):
    message = EmailMessage(wire_format.clone(max_line_length=200))
    message["From"], message["Subject"] = Address(name, "jane", "customer.example"), subject
    message.set_content(text, cte=encoding)
    for content in files:
        message.add_attachment(content, "application", "pdf", filename="März 請求書.pdf")
    letter = read_letter(message.as_bytes(), TRUST)
    assert (letter.sender_name, letter.subject, letter.text) == (name, subject, text)
    assert [(one.name, one.content) for one in letter.attachments] == [("März 請求書.pdf", one) for one in files]


@given(st.lists(st.sampled_from([*LINES, "--- Original Message ---"]), max_size=15).map("\n".join))
def test_every_word_is_in_the_text_or_in_the_quoted(body):
    letter = read(body)
    assert sorted(f"{letter.text} {letter.quoted}".split()) == sorted(body.split())


def nested(depth):
    whole = part("text/plain", "Hello")
    for level in range(depth):
        whole = multipart("mixed", whole, boundary=f"b{level}")
    return whole


@pytest.mark.parametrize(
    ("reading", "cause"),
    [
        (lambda: read(b"x" * limits.MAX_MESSAGE_BYTES), "25 MB"),
        (lambda: read_part(multipart("mixed", *["\nx"] * 10_000)), "1,000 parts"),
        (lambda: read_part(nested(500)), "nested"),
        (lambda: read("x", "To: " + "a@b, " * 200_000), "bytes of headers"),
        (lambda: read("x" * (limits.MAX_BODY_BYTES + 1)), "bytes of text"),
        (lambda: read("x\n" * (limits.MAX_LINES + 1)), "lines"),
        (lambda: read_html("<br>" * (limits.MAX_TAGS + 1)), "HTML tags"),
        (lambda: read_html("<div>" * 10_000), "HTML nesting"),
    ],
)
def test_past_a_limit_a_message_is_refused(reading, cause):
    with pytest.raises(Unreadable, match=cause):
        reading()


def test_large_attachments_and_embedded_images_are_not_text():
    image = part("text/html", f'Hello<img src="data:image/png;base64,{"AAAA" * 1_000_000}">')
    file = part("application/zip", ("AAAA" * 19 + "\n") * 280_000, "Content-Transfer-Encoding: base64")
    letter = read_part(multipart("mixed", image, file))
    assert (letter.text, len(letter.attachments[0].content)) == ("Hello", 57 * 280_000)


@pytest.mark.parametrize(
    "data",
    [
        raw("Hello", "Cc: " + "(" * 100_000, "Subject: " + "=?a?q?" * 50_000),
        raw("Hello<p " + " ".join(f"a{n}" for n in range(100_000)) + ">", "Content-Type: text/html"),
        raw("Hello<p>" + "".join(f"<b id={n}>" for n in range(2000)) + "<p> " * 2000, "Content-Type: text/html"),
        raw("Hello" + "<a " * 100_000, "Content-Type: text/html"),
        raw("Hello<select>" + "<option></option>" * 10_000, "Content-Type: text/html"),
        raw("Hello\n" + ">" * 1_000_000),
    ],
    ids=range(6),
)
def test_input_that_is_quadratic_for_ordinary_parsers_is_read(data):
    assert read_letter(data, TRUST).text == "Hello"


@given(st.lists(PHRASE, min_size=1, max_size=8).map("\n".join), st.integers(40, 80))
def test_history_that_was_only_rewrapped_has_no_new_lines(said, width):
    wrapped = textwrap.fill(f"we have said {said}", width, break_long_words=False)
    assert history.new_lines(wrapped, [f"we have said {said}"]) == []
    assert history.new_lines(f"{wrapped}\nbut do stop that", [f"we have said {said}"]) == ["but do stop that"]


@given(PHRASE, st.lists(st.sampled_from(["Re: ", "AW: ", "Fwd: ", "[EXTERNAL] ", "[Case 12] ", "回复："]), max_size=5))
def test_marks_add_nothing_to_a_subject(subject, marks):
    assert subjects.added_to("".join(marks) + subject, [subject]) == ""
