"""Read the addresses in a header.

`email.utils.getaddresses` gives up on a whole header for one stray comma, in some patch releases of Python only.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from countersign.channels.mail.client.headers import phrase, pieces_of

_LONGEST_ADDRESS = 254
_LONGEST_NAME = 200
_ADDRESS = re.compile(r'(?:[^\s"(),:;<>@\[\]\\]++|"[^"\\<>@]++")@[^\s!-,./:-@\[-^`{-~]++(?:\.[^\s!-,./:-@\[-^`{-~]++)*')
_PUNCTUATION = re.compile(r"([,;:<>])")


@dataclass(frozen=True)
class Mailbox:
    name: str
    address: str  # Lower case. Empty if what stands in its place is no address.

    @property
    def domain(self) -> str:
        return self.address.rpartition("@")[2]


def mailboxes(value: str) -> list[Mailbox]:
    """One for everything in the header that is written as an address, valid or not."""
    found: list[Mailbox] = []
    words: list[str] = []
    comment = ""
    name: str | None = None  # Set between angle brackets.
    bare_address = False
    for token in (*_tokens(value), ">"):
        if token[0] == "(":
            comment = token[1:-1]
        elif token == "<":
            name, words = "".join(words), []
        elif token == ">" or (token in ",;" and name is None and bare_address):
            if name is not None or bare_address:
                found.append(Mailbox(_name(name or comment), _address("".join(words))))
            words, comment, name, bare_address = [], "", None, False
        elif token == ":" and not bare_address:  # After a group's name, or "mailto".
            words = []
        elif words or token.strip(",; \t"):
            words.append(token)
            bare_address = bare_address or (token[0] != '"' and "@" in token)
        elif name is None and token == ",":
            comment = ""
    return found


def ascii_domain(domain: str) -> str:
    """The domain as DNS has it. Python's `idna` codec would make one domain of faß.de and fass.de."""
    labels = unicodedata.normalize("NFC", domain[:_LONGEST_ADDRESS].lower()).removesuffix(".").split(".")
    return ".".join(label if label.isascii() else f"xn--{label.encode('punycode').decode()}" for label in labels)


def _tokens(value: str) -> Iterator[str]:
    for piece in pieces_of(value):
        yield from [piece] if piece[0] in '"(' else filter(None, _PUNCTUATION.split(piece))


def _name(written: str) -> str:
    return phrase(re.sub(r'\\(.)|"', r"\1", written))[:_LONGEST_NAME]


def _address(written: str) -> str:
    address = written.strip().lower().removesuffix(".")
    valid = len(address) <= _LONGEST_ADDRESS and address.isprintable() and _ADDRESS.fullmatch(address)
    return address if valid else ""
