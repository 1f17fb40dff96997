"""The spellings by which a customer is looked up. The same functions fold stored values and a ticket's words."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from countersign.language.words import words

KeyKind = Literal["id", "email", "name", "company"]

_LEGAL_FORMS = frozenset(
    """inc ltd llc llp plc gmbh ag kg ug co corp corporation limited sa sas sarl srl spa sl bv nv ab as aps
    oy pty""".split()
)
_TITLES = frozenset("mr mrs ms miss mx dr prof sir jr sr ii iii phd".split())
_MAX_KEY_LENGTH = 320


class Key(NamedTuple):
    """A row of `customer_keys`."""

    key: str
    kind: KeyKind
    customer_id: str
    contact_email: str | None = None


def name_words(name: str) -> list[str]:
    family, comma, given = name.partition(",")
    return [word for word in words(f"{given} {family}" if comma else name) if word not in _TITLES]


def company_words(company: str) -> list[str]:
    """Without a possessive, since a ticket's words lose theirs."""
    found = [word for word in words(re.sub(r"\.|['’]s\b", "", company)) if word not in ("the", "and")]
    while len(found) > 1 and found[-1] in _LEGAL_FORMS:
        found.pop()
    return found


def id_key(customer_id: str) -> str:
    return "".join(words(customer_id))[:_MAX_KEY_LENGTH]


def email_key(email: str) -> str:
    return email.strip().casefold()[:_MAX_KEY_LENGTH]


def domain_in(search: str) -> str | None:
    """The mail domain that a search consists of, as in "acme.com" or "@acme.com"."""
    found = re.fullmatch(r"@?([\w-]+(?:\.[\w-]+)+)", email_key(search))
    return found[1] if found else None


def untagged(email: str) -> str:
    """jane+billing@example.com is, at most providers, the mailbox of jane@example.com."""
    return re.sub(r"(?<=[^@])\+[^@]*+(?=@)", "", email[:_MAX_KEY_LENGTH], count=1)


def _person_keys(name: str, email: str) -> Iterator[tuple[str, KeyKind]]:
    parts = name_words(name)
    # People drop their middle names, or the second of two family names.
    spellings = [parts, [parts[0], parts[-1]], parts[:2], [parts[0], *parts[-2:]]] if len(parts) > 2 else [parts]
    yield from ((key[:_MAX_KEY_LENGTH], "name") for key in {" ".join(spelling) for spelling in spellings} if key)
    if email:
        yield email_key(email), "email"


def customer_keys(customer_id: str, name: str, email: str, company: str) -> Iterator[Key]:
    yield Key(id_key(customer_id), "id", customer_id)
    if number := re.fullmatch(r"[a-z]+([0-9]{3,})", id_key(customer_id)):
        yield Key(number[1], "id", customer_id)  # "Customer 10442" for K-10442.
    yield from (Key(key, kind, customer_id) for key, kind in _person_keys(name, email))
    parts = company_words(company)
    # Without spaces, since "Game Dev" and "GameDev" are one firm; and cut short, as people cut "Acme Tools" to "Acme".
    for key in {"".join(parts), "".join(parts[:2]), "".join(parts[:1])}:
        if len(key) > 2:
            yield Key(key[:_MAX_KEY_LENGTH], "company", customer_id)


def contact_keys(customer_id: str, name: str, email: str) -> Iterator[Key]:
    return (Key(key, kind, customer_id, email) for key, kind in _person_keys(name, email))
