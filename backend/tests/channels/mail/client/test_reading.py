import base64
from datetime import UTC, datetime
from pathlib import Path

import pytest

from countersign.channels.mail.client.letter import Attachment, Trust, Unreadable
from countersign.channels.mail.client.reading import read_letter
from tests.channels.mail.client.raw_mail import TRUST, multipart, part, raw, read, read_part

SAMPLES = Path(__file__).parent / "samples"
GMAIL = (SAMPLES / "gmail-reply.eml").read_bytes()


def test_a_reply_from_gmail():
    letter = read_letter(GMAIL, TRUST)
    assert (letter.sender, letter.sender_name, letter.verified) == ("zoe@customer.example", "Zoë Martin", True)
    assert (letter.to, letter.cc) == (("support@acme.example",), ("sam@customer.example",))
    assert letter.message_id == "<CAF+x=9@mail.customer.example>"
    assert letter.references == ("<first@customer.example>", "<reply-1@acme.example>")
    assert (letter.subject, letter.sent_at) == ("Re: Charged twice", datetime(2026, 3, 4, 9, 29, 53, tzinfo=UTC))
    assert letter.text == "Thanks, the €49 arrived.\n\nZoë"
    assert letter.quoted.startswith("On Tue")
    assert (letter.attachments, letter.automatic) == ((), None)


def test_a_reply_from_outlook():
    letter = read_letter((SAMPLES / "outlook-reply.eml").read_bytes(), Trust(topmost_result_is_ours=True))
    assert (letter.sender_name, letter.verified, letter.automatic) == ("Müller, Jörg", True, None)
    assert letter.text == "Danke, die 49 € sind da.\n\nGrüße\nJörg Müller"
    assert letter.quoted.startswith("Von: Acme Support")
    assert letter.quoted.endswith("Please refund me.")


def test_apple_mail_splits_its_text_round_an_image():
    letter = read_letter((SAMPLES / "apple-inline-image.eml").read_bytes(), TRUST)
    assert letter.text == "Here’s what I see:\nIs that right?"
    assert letter.attachments == (Attachment("Capture d’écran.png", "image/png", b"\x89PNG\r\n\x1a\n"),)


@pytest.mark.parametrize(
    "saved",
    [
        GMAIL.replace(b"\n", b"\r\n"),
        GMAIL.replace(b"\n", b"\r"),
        b"\xef\xbb\xbf" + GMAIL,
        b"\n\n" + GMAIL + b"\n\n",
        b"From zoe@customer.example Wed Mar  4 10:29:53 2026\n" + GMAIL,
        GMAIL.decode().encode("utf-16"),
        GMAIL.removesuffix(b"--000000000000a1b2c3--\n"),
        GMAIL.replace(b'; boundary="000000000000a1b2c3"', b""),
        GMAIL.replace(b'boundary="000000000000a1b2c3"', b"boundary=other"),
        GMAIL.replace(b"Subject: Re: Charged twice\n", b"Subject: Re: Charged\ntwice\n"),
    ],
    ids=range(10),
)
def test_the_way_a_message_was_saved_or_damaged_changes_nothing(saved):
    assert read_letter(saved, TRUST) == read_letter(GMAIL, TRUST)


@pytest.mark.parametrize(
    ("text", "codec", "label"),
    [
        ("It’s €49", "cp1252", "iso-8859-1"),
        ("Grüße, café", "cp1252", "utf-8"),
        ("Grüße, café", "cp1252", "us-ascii"),
        ("Grüße, café", "cp1252", "unknown-8bit"),
        ("Grüße, café", "utf-8", "iso-8859-1"),
        ("Grüße, café", "utf-16", "utf-16"),
        ("Zażółć gęślą", "iso8859-2", "ISO-8859-2"),
        ("환불해 주세요 똠", "cp949", "ks_c_5601-1987"),
        ("请退款 镕", "gbk", "gb2312"),
        ("返金してください①", "cp932", "Shift_JIS"),
        ("返金してください", "iso2022_jp", "ISO-2022-JP"),
        ("返金してください", "iso2022_jp", ""),
        ("ขอบคุณ", "cp874", "windows-874"),
        ("Здравствуйте, с меня дважды списали деньги за подписку. Верните, пожалуйста.", "cp1251", ""),
        ("こんにちは。今月の料金が二重に請求されています。返金をお願いいたします。", "cp932", "utf-8"),
        ("a \\x41 b", "ascii", "unicode_escape"),
        ("a b", "ascii", "hex"),
    ],
)
def test_charsets(text, codec, label):
    headers = f'Content-Type: text/plain; charset="{label}"', "Content-Transfer-Encoding: BASE64"
    assert read(base64.encodebytes(text.encode(codec)), *headers).text == text


def test_one_damaged_character_costs_only_itself():
    assert (
        read("Grüße, café ".encode() + b"\xe2\x82", "Content-Type: text/plain; charset=utf-8").text == "Grüße, café �"
    )


def test_nul_and_lone_surrogates_go():
    letter = read("a\0b+2AA-c", "Content-Type: text/plain; charset=utf-7", "Subject: =?utf-8?Q?a=00b=0D=0ABcc:_x?=")
    assert (letter.text, letter.subject) == ("abc", "ab Bcc: x")


@pytest.mark.parametrize(
    ("written", "subject"),
    [
        ("Grüße".encode(), "Grüße"),
        ("Grüße".encode("cp1252"), "Grüße"),
        (b"=?utf-8?B?R3LD?=\n =?utf-8?B?vMOfZQ?=", "Grüße"),
        (b"Re: =?ISO-8859-1*de?q?Gr=FC=DFe?= aus Bonn", "Re: Grüße aus Bonn"),
        (b"=?nonsense?Q?caf=E9?=", "café"),
        (b"=?utf-8?B?A?=", "=?utf-8?B?A?="),
        (b"one\n\ttwo", "one two"),
    ],
)
def test_subjects(written, subject):
    assert read("Hello", b"Subject: " + written).subject == subject


def test_a_raw_header_is_in_the_charset_of_the_body():
    assert read("x", "Subject: Счёт".encode("koi8-r"), "Content-Type: text/plain; charset=koi8-r").subject == "Счёт"


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("JANE@Customer.example", ""),
        ("jane@customer.example (Jane Doe)", "Jane Doe"),
        ("Doe, Jane <jane@customer.example>", "Doe, Jane"),
        ('"Jane \\"JD\\" Doe" <jane@customer.example>,', 'Jane "JD" Doe'),
        ('"boss@acme.example" <jane@customer.example>', "boss@acme.example"),
        ("=?utf-8?Q?=3Cboss=40acme.example=3E?= <jane@customer.example>", "<boss@acme.example>"),
        ("Jane :( <jane@customer.example>", ""),
        ("Jane Doe <jane@customer.example", "Jane Doe"),
    ],
)
def test_senders(written, name):
    letter = read(sender=written)
    assert (letter.sender, letter.sender_name) == ("jane@customer.example", name)


def test_recipients_come_from_groups_and_repeated_headers():
    letter = read(
        "x", "To: undisclosed-recipients:;", "Cc: Team: a@x.example, B <b@x.example>;", "Cc: a@x.example; c@x.example"
    )
    assert (letter.to, letter.cc) == ((), ("a@x.example", "b@x.example", "c@x.example"))


@pytest.mark.parametrize(
    ("written", "message_id"),
    [("a@b", "<a@b>"), ("<a@b> (added by postmaster)", "<a@b>"), ("<a\n @b>", "<a@b>"), ("<é@b>", None), ("<>", None)],
)
def test_message_ids(written, message_id):
    assert read("x", f"Message-ID: {written}").message_id == message_id


def test_a_long_thread_keeps_its_first_and_latest_references():
    references = read("x", "References: " + " ".join(f"<{n}@x>" for n in range(500)), "In-Reply-To: <p@x>").references
    assert (len(references), references[0], references[-2:]) == (100, "<0@x>", ("<499@x>", "<p@x>"))


@pytest.mark.parametrize(
    "date", ["", "soon", "31 Feb 2026 10:00 +0000", "31 Dec 9999 23:59 -1200", "1 Jan 2026 1:00 +9999"]
)
def test_a_date_that_is_none_is_left_out(date):
    assert read("x", f"Date: {date}").sent_at is None


@pytest.mark.parametrize(
    ("encoding", "body"),
    [
        ("base64", "SGVsbG8gdGhlcmU"),
        ("base64", "SGVsbG8=\nIHRoZXJl"),
        ("base64", "Hello there"),
        ("quoted-printable", "Hel= \r\nlo=20there"),
        ("8-bit", "Hello there"),
    ],
)
def test_sloppy_transfer_encodings(encoding, body):
    assert read(body, f"Content-Transfer-Encoding: {encoding}").text == "Hello there"


def test_flowed_lines_are_joined():
    letter = read(
        "One \ntwo.\n From here\n-- \nJane\n> old \n> words\n>> older", "Content-Type: text/plain; format=flowed"
    )
    assert (letter.text, letter.quoted) == ("One two.\nFrom here\n--\nJane", "> old words\n>> older")
    assert read("返金 \nです", "Content-Type: text/plain; format=flowed; DelSp=Yes").text == "返金です"


@pytest.mark.parametrize("plain", ["", " \n", "Please view this message in an HTML-capable client.", "."])
def test_an_empty_or_token_plain_part_gives_way_to_the_html(plain):
    whole = multipart("alternative", part("text/plain", plain), part("text/html", "<p>Where is my invoice?</p>"))
    assert read_part(whole).text == "Where is my invoice?"


def test_attachments_are_found_in_the_alternative_that_is_not_read():
    rich = multipart("mixed", part("text/html", "One"), part("application/pdf", "%PDF"), part("text/html", "Two"))
    letter = read_part(multipart("alternative", part("text/plain", "One\n\ufffc\nTwo"), rich))
    assert (letter.text, letter.attachments) == (
        "One\n\nTwo",
        (Attachment("attachment.pdf", "application/pdf", b"%PDF"),),
    )


def test_signed_mail_is_read_without_its_signature():
    letter = read_part(multipart("signed", part("text/plain", "Hello"), part("application/pkcs7-signature", "MIAG")))
    assert (letter.text, letter.attachments) == ("Hello", ())


def test_attached_messages_and_text_files_are_never_text():
    old = raw("Please refund me.").decode()
    letter = read_part(
        multipart(
            "mixed",
            part("text/plain", "See these."),
            part("message/rfc822", old, "Content-Disposition: inline"),
            multipart("digest", f"\n{old}"),
            part("text/plain", "refund", "Content-Disposition: inline; filename=log.txt"),
        )
    )
    assert letter.text == "See these."
    assert [(one.name, one.content.decode()) for one in letter.attachments] == [
        ("attachment.eml", old),
        ("attachment.eml", old),
        ("log.txt", "refund"),
    ]


def test_a_boundary_that_starts_like_another_is_not_it():
    inner = multipart("alternative", part("text/plain", "Hello"), boundary="b1")
    assert read_part(multipart("mixed", inner, part("image/png", "x"), boundary="b")).text == "Hello"


def test_a_multipart_without_parts_is_text():
    assert read("Hello", "Content-Type: multipart/mixed; boundary=b").text == "Hello"


@pytest.mark.parametrize(
    ("parameter", "name"),
    [
        ('filename="../../etc/passwd"', "passwd"),
        ('filename="C:\\Users\\jane\\a;b.pdf"', "a;b.pdf"),
        ("filename=March invoice.pdf; size=4", "March invoice.pdf"),
        ('filename="=?utf-8?B?w6kucGRm?="', "é.pdf"),
        ("filename*1*=%A9.pdf; filename*0*=utf-8'fr'caf%C3", "café.pdf"),
        ("filename*=utf-8''a%E2%80%AEfdp.exe", "afdp.exe"),
        ("filename*=utf-8''a%0D%0A%22b%00.pdf", "a _b.pdf"),
        ('filename="NUL.txt"', "_NUL.txt"),
        ('filename=".."', "attachment.pdf"),
        (f'filename="{"é" * 300}.pdf"', f"{'é' * 75}.pdf"),
    ],
)
def test_names_of_attachments(parameter, name):
    letter = read("%PDF", "Content-Type: application/pdf", f"Content-Disposition: attachment; {parameter}")
    assert (letter.text, letter.attachments[0].name) == ("", name)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not an e-mail"),
        (b"%PDF-1.7 secret", "not an e-mail"),
        (b"Subject: secret\n\nHello", "no sender"),
        (b"From: secret\n\nHello", "no sender"),
        (raw("MIAG", "Content-Type: application/pkcs7-mime; smime-type=enveloped-data"), "encrypted"),
    ],
)
def test_a_refusal_names_its_cause_and_quotes_nothing(data, cause):
    with pytest.raises(Unreadable, match=cause) as refusal:
        read_letter(data, TRUST)
    assert "secret" not in str(refusal.value)
