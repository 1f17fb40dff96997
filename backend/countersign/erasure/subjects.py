"""Who is to be erased, and by which addresses and names they can be recognised."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from countersign.company.accounts import read_customers
from countersign.company.directory import contacts
from countersign.company.directory.lookup import search_customers
from countersign.company.files.tables.cells import BadCell, parse_email
from countersign.errors import Conflict, Invalid, NotFound
from countersign.postgres.pools import Connection, fetch_all

# Python and Postgres read these alike. In JSON, a line break before an address is a backslash and a letter.
_BEFORE, _AFTER = r"(?:(?<![\w.+-])|(?<=\\[nrt]))", r"(?![\w-]|\.\w)"
_NOTHING = r"(?!x)x"

_HOLDERS = """
    SELECT id AS customer_id, lower(email) AS address, NULL AS mirrored_contact FROM customers
    WHERE lower(email) = ANY(%(addresses)s)
    UNION SELECT customer_id, lower(email), mirrored FROM contacts WHERE lower(email) = ANY(%(addresses)s)
    ORDER BY 1
"""


@dataclass(frozen=True)
class Subject:
    customer_id: str | None  # None for someone who only wrote.
    addresses: list[str]  # In lower case.
    names: list[str]
    shared: dict[str, list[str]]  # Those of the addresses that other accounts have too, with these accounts.

    @property
    def own_addresses(self) -> list[str]:
        return [address for address in self.addresses if address not in self.shared]

    @property
    def full_names(self) -> list[str]:
        """A single word could be anybody's, or no name at all."""
        return [name for name in self.names if len(name.split()) > 1]


def pattern_of(phrases: Iterable[str]) -> str:
    """Finds any of them whole, so that ana@x.example is not found in joana@x.example."""
    choices = "|".join(map(re.escape, phrases))
    return f"{_BEFORE}(?:{choices}){_AFTER}" if choices else _NOTHING


async def customer(conn: Connection, customer_id: str) -> Subject:
    found = await read_customers(conn, [customer_id]) if customer_id.isprintable() else []
    if not found:
        raise NotFound("customer_not_found", f"No customer has that id. {await _advice(conn, customer_id)}")
    people = [(each.name, each.email) for each in found]
    people += [(each.name, each.email) for each in await contacts.of(conn, [customer_id])]
    addresses = sorted({email.lower() for _, email in people if email})
    shared: dict[str, list[str]] = {}
    for row in await fetch_all(conn, _HOLDERS, {"addresses": addresses}):
        if row["customer_id"] != customer_id:
            shared.setdefault(row["address"], []).append(row["customer_id"])
    return Subject(customer_id, addresses, [name for name, _ in people if name], shared)


async def _advice(conn: Connection, written: str) -> str:
    fitting = await search_customers(conn, written, limit=5) if written.strip() and written.isprintable() else []
    if fitting:
        return f"Give the id of the one you mean: {'; '.join(f'{c.id} ({c.name}, {c.email})' for c in fitting)}."
    if "@" in written:
        return "For someone who wrote and is no customer, use --email."
    return "CUSTOMER is an id, as the console shows it, and not a name."


async def writer(conn: Connection, written: str) -> Subject:
    try:
        address = parse_email(written.strip()).lower() if written.isprintable() else ""
    except BadCell:
        address = ""
    if not address:
        raise Invalid("bad_address", "--email needs one e-mail address, such as ana@example.com.")
    for row in await fetch_all(conn, _HOLDERS, {"addresses": [address]}):
        if row["mirrored_contact"] is None:
            raise Conflict("is_a_customer", f"That is the address of customer {row['customer_id']}. Erase them by id.")
        if row["mirrored_contact"]:
            raise Conflict(
                "mirrored_contact",
                f"The source lists that address as a contact of customer {row['customer_id']}, so the mirror would "
                "bring it back. Remove it there, run `countersign source sync`, and try again.",
            )
    names = await fetch_all(
        conn,
        """SELECT name FROM contacts WHERE lower(email) = %(address)s
           UNION SELECT sender_name FROM letters WHERE sender = %(address)s""",
        {"address": address},
    )
    return Subject(None, [address], [row["name"] for row in names if row["name"]], {})
