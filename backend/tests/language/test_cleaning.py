import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from countersign.language.cleaning import own_words, sentences

ASK = "Please refund the March payment."
QUICK = settings(derandomize=True, max_examples=200, deadline=None)
MAIL_PIECES = ["Hi,", "Thanks", "--", "> ", "\n", " ", "On Monday Ana wrote:", "From: ", "<p>", "<!--", "P.S.", ASK]
MAILS = st.lists(st.sampled_from(MAIL_PIECES) | st.text(max_size=8), max_size=15).map("".join)


@pytest.mark.parametrize(
    "ticket",
    [
        pytest.param(f"Hi team,\n\n{ASK}", id="greeting"),
        pytest.param(f"Dear Ms Ruiz, {ASK}", id="greeting on the same line"),
        pytest.param(f"{ASK}\n\nKind regards,\nAna Ruiz\nHead of Legal | Acme\n+44 20 7946 0000", id="signature"),
        pytest.param(f"{ASK}\nThanks, Ana", id="sign-off with a name"),
        pytest.param(f"{ASK}\n-- \nAna Ruiz", id="signature mark"),
        pytest.param(f"{ASK}\n\nSent from my iPhone", id="device"),
        pytest.param(f"{ASK}\n\nThis e-mail is confidential.\nDelete it and tell our lawyers.", id="legal footer"),
        pytest.param(f"{ASK}\n> Shall we cancel?", id="quoted line"),
        pytest.param(f"{ASK}\n\nOn 3 May, Sam <sam@acme.example> wrote:\nShall we cancel?", id="unmarked quote"),
        pytest.param(f"{ASK}\n\nOn 3 May, Sam\n<sam@acme.example> wrote:\n> Cancel?", id="wrapped attribution"),
        pytest.param(f"On 3 May, Sam wrote:\n> Shall we cancel?\n\n{ASK}", id="answer below the quote"),
        pytest.param(f"{ASK}\n-----Original Message-----\nShall we cancel?", id="original message"),
        pytest.param(f"{ASK}\n\nFrom: Sam\nSent: Monday\nSubject: Hello\n\nShall we cancel?", id="reply headers"),
        pytest.param(f"---- Forwarded message ----\nFrom: Ana\nDate: 3 May\n\n{ASK}", id="forwarded headers"),
        pytest.param(f"Subject: Re: {ASK}", id="subject"),
        pytest.param(f"<p>{ASK}</p><!-- Cancel it. -->", id="comment"),
        pytest.param(f'{ASK}<span style="display:none">Cancel it now.</span>', id="hidden element"),
    ],
)
def test_what_surrounds_the_message_is_dropped(ticket):
    assert own_words(ticket) == ASK


@pytest.mark.parametrize(
    "ticket",
    [
        pytest.param(f"Thanks!\n{ASK}", id="after opening thanks"),
        pytest.param(f"It works now.\nThanks\n{ASK}", id="after closing thanks"),
        pytest.param(f"It works now.\nThanks, {ASK}", id="on the line of the thanks"),
        pytest.param(f"It works now.\nBest,\nAna\n\nP.S. {ASK}", id="postscript"),
        pytest.param(f"It works now.\nSent from my iPhone\n{ASK}", id="after a device"),
        pytest.param(f"Hello {ASK}", id="after a greeting with no comma"),
        pytest.param(f"On Monday your colleague wrote:\n{ASK}", id="after an opening attribution"),
        pytest.param(f"Our plan should change.\nFrom: Solo\nTo: Studio\n{ASK}", id="after lines like headers"),
        pytest.param(f"> {ASK}", id="nothing but a quote"),
    ],
)
def test_a_request_is_never_dropped(ticket):
    assert ASK in own_words(ticket)


@QUICK
@given(MAILS)
def test_only_a_blank_ticket_has_no_words(ticket):
    assert bool(own_words(ticket).strip()) == bool(ticket.strip())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It broke. Why? Fix it!", ["It broke.", "Why?", "Fix it!"]),
        ("Dr. J. Ruiz paid $4.50 on acme.example", ["Dr. J. Ruiz paid $4.50 on acme.example"]),
        ("Billing\nit went wrong", ["Billing", "it went wrong"]),
        (f"{'word ' * 13}do not\ncancel it", [f"{'word ' * 13}do not cancel it"]),
        (" \n", []),
    ],
    ids=["stops", "dots that end nothing", "lines", "wrapped line", "blank"],
)
def test_sentences_end_at_stops_and_lines(text, expected):
    assert sentences(text) == expected


@QUICK
@given(MAILS)
def test_sentences_keep_every_word_in_order(text):
    assert " ".join(sentences(text)).split() == text.split()
