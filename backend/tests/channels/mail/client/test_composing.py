from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from countersign.channels.mail.client.composing import BadAddress, Draft, compose, is_reply_or_forward, reply_subject
from tests.mail_servers import SUPPORT, parsed

DRAFT = Draft(
    subject_if_blank="Your message",
    sender=SUPPORT,
    sender_name="Lumen, Support",
    to="ada@firm.example",
    cc=(),
    subject="Help",
    text="Hello",
    message_id="<ours@lumen.example>",
    written_at=datetime(2026, 6, 1, tzinfo=UTC),
    by_a_person=False,
    answers=True,
    parent_id="<parent@firm.example>",
)
HOSTILE = st.lists(
    st.sampled_from(["\r\n", "\n", "\r", "\u2028", "\x85", "Bcc: x@y.example", "=?utf-8?q?a=0D=0ABcc:_x?=", "<", ">"])
    | st.sampled_from(["x" * 1000, " ", ",", "\n.\n"])
    | st.text(max_size=8),
    max_size=6,
).map("".join)


@given(subject=HOSTILE, text=HOSTILE, parent=HOSTILE, copy=HOSTILE)
def test_nothing_from_outside_adds_a_header_or_breaks_a_line(subject, text, parent, copy):
    draft = replace(DRAFT, subject=subject, text=text, parent_references=(f"<{parent}>",), cc=(f"{copy}@firm.example",))
    content = compose(draft).content
    mail = parsed(content)
    assert [name for name in mail if name != "Cc"] == parsed(compose(DRAFT).content).keys()
    assert mail["Subject"] == reply_subject(subject, DRAFT.subject_if_blank)
    assert content.isascii()
    assert all(len(line) <= 998 and b"\n" not in line and b"\r" not in line for line in content.split(b"\r\n"))


@pytest.mark.parametrize("subject", ["Help", "Re: Help", "RE: re:Help", "AW: Re[2]: Help", "回复：Help"])
def test_a_subject_gets_one_re(subject):
    assert reply_subject(subject, DRAFT.subject_if_blank) == "Re: Help"


@pytest.mark.parametrize("subject", ["Refund: twice", "Request: refund", "Invoice 12: wrong", "[Billing] Refund"])
def test_a_colon_does_not_make_a_subject_old(subject):
    assert not is_reply_or_forward(subject)


def test_a_long_thread_keeps_its_first_and_last_ids_unencoded():
    ids = tuple(f"<{number}{'x' * 90}@firm.example>" for number in range(50))
    content = compose(replace(DRAFT, parent_references=ids)).content
    assert parsed(content)["References"].split() == [ids[0], *ids[-18:], DRAFT.parent_id]
    assert ids[0].encode() in content


@pytest.mark.parametrize("address", ["", "ada", "a@b.example, c@d.example", "a@b.example\r\nRCPT TO:<c@d>", "a b@c"])
def test_what_is_not_one_address_is_refused(address):
    with pytest.raises(BadAddress):
        compose(replace(DRAFT, to=address))


def test_a_domain_is_written_in_ascii():
    assert compose(replace(DRAFT, to="ada@münchen.example")).to == "ada@xn--mnchen-3ya.example"
