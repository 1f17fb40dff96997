"""Who wrote, whether that is proven, whether they are a person, and whether we have had the message before."""

import pytest

from countersign.channels.mail.client.letter import Trust
from countersign.channels.mail.client.reading import read_letter
from tests.channels.mail.client.raw_mail import TRUST, multipart, part, raw, read, read_part

RESULTS = "Authentication-Results: "
PASS = "dmarc=pass header.from=customer.example"
GOOD = f"{RESULTS}mx.google.com; {PASS}"
MICROSOFT = Trust(topmost_result_is_ours=True)
GROUP = (
    "Return-Path: <support+bncBAABB@acme.example>",
    "Precedence: list",
    "Mailing-list: list support@acme.example; contact support+owners@acme.example",
    "List-ID: <support.acme.example>",
    "List-Post: <https://groups.google.com/a/acme.example/group/support/post>, <mailto:support@acme.example>",
    "List-Help: <mailto:support+help@acme.example>",
    "List-Unsubscribe: <mailto:googlegroups-manage+1+unsubscribe@googlegroups.com>",
)
VIA = "\"'Jane Doe' via Support\" <support@acme.example>"
FOOTER = "\n\n-- \nTo unsubscribe from this group and stop receiving emails from it, send an email to\nx@acme.example."


@pytest.mark.parametrize(
    "results",
    [
        f"mx.google.com; {PASS}",
        "MX.Google.com 1; DMARC = Pass (p=none; (nested) ü) Header.From = CUSTOMER.example.;",
        '(ours) "mx.google.com"; dmarc/1=pass reason="a; b" header.from="customer.example" policy.x=y',
        f"mx.google.com; spf=pass client-ip=192.0.2.1; helo=x; dkim=pass header.b=Ab9=; {PASS}",
    ],
)
def test_the_own_servers_pass_verifies(results):
    assert read("x", RESULTS + results, f"{RESULTS}other.example; dmarc=fail").verified


@pytest.mark.parametrize(
    "results",
    [
        "",
        PASS,
        "mx.google.com; none",
        f"mx.google.com.evil.example; {PASS}",
        f"evil.example (mx.google.com); {PASS}",
        "mx.google.com; spf=pass smtp.mailfrom=customer.example; dkim=pass header.d=customer.example",
        "mx.google.com; dmarc=pass",
        "mx.google.com; dmarc=bestguesspass header.from=customer.example",
        "mx.google.com; dmarc=pass header.from=evil.example",
        "mx.google.com; dmarc=pass header.from=customer.example.evil.example",
        "mx.google.com; dmarc=pass (header.from=customer.example) header.from=evil.example",
        f"mx.google.com; {PASS} header.from=evil.example",
        f"mx.google.com; x-{PASS}",
        f"mx.google.com; spf=pass (; {PASS}; )",
        f"mx.google.com; spf=pass (\\); {PASS}; )",
        f'mx.google.com; spf=pass smtp.mailfrom="; {PASS}; "@evil.example',
        f"mx.google.com; spf=pass smtp.helo=x; {PASS}; dmarc=fail header.from=customer.example",
        f"mx.google.com; {PASS} (; dmarc=fail",
        f"=?utf-8?Q?mx.google.com=3B?= {PASS}",
    ],
)
def test_nothing_else_verifies_even_with_a_pass_below_it(results):
    assert not read("x", RESULTS + results, GOOD).verified


def test_nothing_verifies_until_a_server_is_named():
    assert not read("x", GOOD, trust=Trust()).verified
    assert not read("x", f'{RESULTS}""; {PASS}', trust=Trust()).verified
    assert not read("x", f"ARC-{GOOD}").verified


def test_microsofts_header_counts_by_its_position():
    ours = f"{RESULTS}spf=pass (sender IP is 192.0.2.1) smtp.mailfrom=x; acme.example; {PASS};"
    assert read("x", ours, trust=MICROSOFT).verified
    assert not read("x", f"{RESULTS}spf=none; dmarc=none", ours, trust=MICROSOFT).verified
    assert not read("x", f"{RESULTS}evil.example; {PASS}", trust=MICROSOFT).verified


@pytest.mark.parametrize(
    "sender",
    [
        "jane@customer.example, sam@customer.example",
        "<jane@customer.example> <sam@evil.example>",
        "<jane@customer.example> sam@evil.example",
        "jane@customer.example\nFrom : sam@evil.example",
        "jane@customer.example)<sam@customer.example>",
        '"jane@customer.example" <sam@evil.example>',
        "jane@notcustomer.example",
    ],
)
def test_only_one_address_of_the_passed_domain_is_verified(sender):
    assert not read("x", GOOD, sender=sender).verified


@pytest.mark.parametrize("trust", [MICROSOFT, Trust(authserv_id="mx.microsoft.com")])
@pytest.mark.parametrize("start", ["", "mx.microsoft.com 1; "])
def test_microsoft_may_or_may_not_name_itself(trust, start):
    header = f"{RESULTS}{start}spf=pass smtp.mailfrom=customer.example; {PASS}; compauth=pass reason=100"
    assert read("x", header, trust=trust).verified
    assert not read("x", header).verified
    assert not read("x", f"{RESULTS}{start}dmarc=fail header.from=customer.example", header, trust=trust).verified


@pytest.mark.parametrize(
    ("passed", "domain", "verified"),
    [
        ("customer.example", "eu.mail.customer.example", True),
        ("firm.co.uk", "accounts.firm.co.uk", True),
        ("co.uk", "firm.co.uk", False),
        ("github.io", "firm.github.io", False),
        ("sales.firm.co.uk", "accounts.firm.co.uk", False),
        ("sales.firm.co.uk", "firm.co.uk", False),
    ],
)
def test_a_pass_for_the_organisation_verifies_its_subdomains(passed, domain, verified):
    header = f"{RESULTS}mx.google.com; dmarc=pass header.from={passed}"
    assert read("x", header, sender=f"jane@{domain}").verified is verified


def test_others_at_a_public_provider_are_not_our_company():
    assert read(sender="sam@eu.acme.example").from_our_company
    assert not read(sender="sam@gmail.com", trust=Trust(frozenset({"acme.help@gmail.com"}))).from_our_company


def test_international_domains_are_compared_as_dns_has_them():
    passed = f"{RESULTS}mx.google.com; dmarc=pass header.from="
    assert read("x", f"{passed}xn--bcher-kva.example", sender="jane@BÜCHER.example").verified
    assert read("x", f"{passed}bücher.example", sender="jane@xn--bcher-kva.example").verified
    assert not read("x", f"{passed}fass.example", sender="jane@faß.example").verified


def test_no_header_changes_an_outside_sender():
    letter = read("x", GOOD, *GROUP, "Reply-To: sam@evil.example", "X-Original-Sender: sam@evil.example")
    assert (letter.sender, letter.verified, letter.automatic) == ("jane@customer.example", True, None)


@pytest.mark.parametrize("header", ["X-Original-From", "X-Original-Sender", "Reply-To"])
def test_the_person_behind_the_group_is_the_sender_and_is_not_verified(header):
    passed = f"{RESULTS}mx.google.com; dmarc=pass header.from=acme.example"
    letter = read(f"Hello{FOOTER}", passed, *GROUP, f"{header}: jane@customer.example", sender=VIA)
    assert (letter.sender, letter.sender_name) == ("jane@customer.example", "Jane Doe")
    assert (letter.verified, letter.automatic, letter.text) == (False, None, "Hello")


def test_our_own_mail_stays_ours():
    assert "own" in read("x", "Reply-To: jane@customer.example", sender="support@acme.example").automatic
    returned = ("X-Original-Sender: support@acme.example", "Reply-To: jane@customer.example")
    assert "own" in read("x", *GROUP, *returned, sender=VIA).automatic


@pytest.mark.parametrize(
    ("header", "why"),
    [
        ("Auto-Submitted: Auto-Replied; owner-email=x", "automatic reply"),
        ("Auto-Submitted: (no) auto-generated", "automatic reply"),
        ("X-Autoreply: yes", "automatic reply"),
        ("X-Autorespond:", "automatic reply"),
        ("X-Auto-Response-Suppress: All", "automatic reply"),
        ("Subject: =?utf-8?Q?R=C3=A9ponse_automatique=C2=A0:?= Facture", "automatic reply"),
        ("Return-Path: <>", "return path"),
        ("Content-Type: multipart/report; report-type=delivery-status", "bounce"),
        ("X-Failed-Recipients: sam@customer.example", "bounce"),
        ("Precedence: Bulk", "bulk"),
        ("List-Id: News <news.other.example>", "list"),
        ('List-Id: "support@acme.example" <support.acme.example.other.example>', "list"),
        ("List-Unsubscribe: <https://other.example/leave>", "list"),
    ],
)
@pytest.mark.parametrize("route", [(), GROUP], ids=["direct", "group"])
def test_automatic_mail(header, why, route):
    assert why in read("x", header, *route).automatic


@pytest.mark.parametrize(
    "sender",
    [
        "MAILER-DAEMON",
        "MAILER-DAEMON@x.example",
        "postmaster@x.example",
        "billing-noreply@x.example",
        "Do_Not_Reply@x.example",
    ],
)
def test_senders_that_are_no_person(sender):
    assert read(sender=sender).automatic


@pytest.mark.parametrize(
    "header", ["Auto-Submitted: No (a person)", "Subject: Out of office replies are broken", "Precedence: normal"]
)
def test_a_persons_mail_is_not_automatic(header):
    assert read("x", header, sender="bruno.reply@customer.example").automatic is None


SENT = ("Message-ID: <1@customer.example>", "Date: Wed, 4 Mar 2026 10:29:53 +0100")


def test_a_message_delivered_twice_has_one_fingerprint():
    direct = raw("Hello\nthere", *SENT, "Subject: Invoice")
    again = b"Received: by b\nDelivered-To: b@acme.example\nReturn-Path: <b@c>\n" + GOOD.encode() + b"\n" + direct
    rewritten = (*SENT, *GROUP, "Subject: [Support] Invoice", "X-Original-Sender: jane@customer.example")
    copies = [direct, again.replace(b"\n", b"\r\n") + b"\r\n", raw(f"Hello\nthere{FOOTER}", *rewritten, sender=VIA)]
    assert len({read_letter(copy, TRUST).fingerprint for copy in copies}) == 1


@pytest.mark.parametrize("shared", [SENT[:1], ()], ids=["one id", "no id"])
def test_different_messages_have_different_fingerprints(shared):
    letters = [
        read("Hello", *shared),
        read("Hello!", *shared),
        read("Hello\n> old", *shared),
        read("Hello", *shared, SENT[1]),
        read("Hello", *shared, "Subject: [1]"),
        read("Hello", *shared, "In-Reply-To: <a@b>"),
        read("Hello", *shared, sender="sam@customer.example"),
        read("Hello", "Message-ID: <2@customer.example>"),
        *(read_part("\n".join([*shared, multipart("mixed", part("image/png", data))])) for data in "ab"),
    ]
    assert len({letter.fingerprint for letter in letters}) == len(letters)
