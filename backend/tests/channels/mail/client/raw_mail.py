"""Build the bytes of a message, exactly as a test spells them."""

from countersign.channels.mail.client.letter import Letter, Trust
from countersign.channels.mail.client.reading import read_letter

TRUST = Trust(frozenset({"support@acme.example"}), "mx.google.com")
JANE = "Jane Doe <jane@customer.example>"


def raw(body: str | bytes = "Hello", *headers: str | bytes, sender: str = JANE) -> bytes:
    lines = [*headers, f"From: {sender}", "", body]
    return b"\n".join(line.encode() if isinstance(line, str) else line for line in lines)


def read(body: str | bytes = "Hello", *headers: str | bytes, sender: str = JANE, trust: Trust = TRUST) -> Letter:
    return read_letter(raw(body, *headers, sender=sender), trust)


def read_html(html: str) -> Letter:
    return read(html, "Content-Type: text/html; charset=utf-8")


def part(media_type: str, body: str, *headers: str) -> str:
    return "\n".join([f"Content-Type: {media_type}", *headers, "", body])


def multipart(subtype: str, *parts: str, boundary: str = "") -> str:
    boundary = boundary or f"=_{subtype}"
    body = "".join(f"--{boundary}\n{one}\n" for one in parts)
    return part(f'multipart/{subtype}; boundary="{boundary}"', f"{body}--{boundary}--\n")


def read_part(whole: str) -> Letter:
    return read_letter(f"From: {JANE}\n{whole}".encode(), TRUST)
