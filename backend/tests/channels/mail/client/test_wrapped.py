"""Mail whose text is inside a signature, or inside Outlook's winmail.dat."""

import base64
import random
import struct

import pytest
from asn1crypto import cms
from compressed_rtf import compress

from countersign.channels.mail.client.letter import Unreadable
from tests.channels.mail.client.raw_mail import multipart, part, read_part

TEXT = "Grüße! We paid twice."
SMIME = 'application/pkcs7-mime; smime-type=signed-data; name="smime.p7m"'


def encoded(media_type, data):
    return part(media_type, base64.encodebytes(data).decode(), "Content-Transfer-Encoding: base64")


def signature_around(message):
    content = {"content_type": "data", "content": message.encode()}
    signed = {"version": "v1", "digest_algorithms": [], "encap_content_info": content, "signer_infos": []}
    return cms.ContentInfo({"content_type": "signed_data", "content": signed}).dump()


def attribute(level, name, kind, data):
    return struct.pack("<BHHI", level, name, kind, len(data)) + data + struct.pack("<H", sum(data) % 2**16)


def binary_property(name, data):
    return attribute(1, 0x9003, 6, struct.pack("<IHHII", 1, 0x0102, name, 1, len(data)) + data + bytes(-len(data) % 4))


def winmail(*attributes):
    code_page = attribute(1, 0x9007, 6, struct.pack("<II", 1252, 0))
    packed = struct.pack("<IH", 0x223E9F78, 1) + code_page + b"".join(attributes)
    return encoded('application/ms-tnef; name="winmail.dat"', packed)


@pytest.mark.parametrize("media_type", [SMIME, "application/x-pkcs7-mime", "application/octet-stream; name=smime.p7m"])
def test_opaque_signed_mail_has_its_text_and_files(media_type):
    inner = multipart("mixed", part("text/plain; charset=utf-8", TEXT), part("image/png; name=scan.png", "x"))
    letter = read_part(encoded(media_type, signature_around(inner)))
    assert (letter.text, [file.name for file in letter.attachments]) == (TEXT, ["scan.png"])


def test_a_signed_document_stays_a_file():
    document = encoded("application/pkcs7-mime; name=invoice.pdf.p7m", signature_around("%PDF"))
    letter = read_part(multipart("mixed", part("text/plain", "Hello"), document))
    assert (letter.text, [file.name for file in letter.attachments]) == ("Hello", ["invoice.pdf.p7m"])


def test_a_damaged_signature_is_read_or_refused_by_name():
    whole, chance, refusals = signature_around(part("text/plain", "Hello")), random.Random(1), set()
    for _ in range(300):
        damaged = bytearray(whole)
        damaged[chance.randrange(len(whole))] = chance.randrange(256)
        try:
            read_part(encoded(SMIME, damaged))
        except Unreadable as refusal:
            refusals.add(str(refusal))
    assert refusals == {"The message is encrypted, or its signed content is damaged."}


BODIES = {
    "plain": attribute(1, 0x800C, 2, TEXT.encode("cp1252") + b"\0"),
    "html": binary_property(0x1013, f"<html><p>{TEXT}</p></html>".encode()),
    "rtf": binary_property(0x1009, compress(rb"{\rtf1\ansi\ansicpg1252 Gr\'fc\'dfe! We paid twice.\par}")),
}


@pytest.mark.parametrize("form", BODIES)
def test_winmail_gives_its_text_and_files(form):
    file = [
        attribute(2, 0x9002, 6, bytes(14)),
        attribute(2, 0x8010, 1, b"bill.pdf\0"),
        attribute(2, 0x800F, 6, b"%PDF"),
    ]
    letter = read_part(multipart("mixed", part("text/plain", ""), winmail(BODIES[form], *file)))
    assert letter.text == TEXT
    assert [(each.name, each.content[:4]) for each in letter.attachments][1:] == [("bill.pdf", b"%PDF")]


def test_text_that_is_also_outside_winmail_is_read_once():
    assert read_part(multipart("mixed", part("text/plain", TEXT), winmail(BODIES["plain"]))).text == TEXT


def test_a_winmail_with_an_endless_count_stays_a_file():
    letter = read_part(multipart("mixed", part("text/plain", "Hello"), winmail(attribute(1, 0x9003, 6, b"\xff" * 4))))
    assert (letter.text, [file.name for file in letter.attachments]) == ("Hello", ["winmail.dat"])
