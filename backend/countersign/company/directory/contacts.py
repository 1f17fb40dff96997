"""The other people who may write for an account."""

from collections.abc import Sequence
from dataclasses import dataclass

from countersign.company.directory.keys import contact_keys
from countersign.domain.policy import ContactRole
from countersign.postgres.pools import Connection, fetch_all


@dataclass(frozen=True)
class Contact:
    customer_id: str
    name: str
    email: str
    role: ContactRole = "billing"


async def of(conn: Connection, customer_ids: Sequence[str]) -> list[Contact]:
    rows = await fetch_all(
        conn,
        "SELECT customer_id, name, email, role FROM contacts WHERE customer_id = ANY(%s) ORDER BY name",
        (list(customer_ids),),
    )
    return [Contact(**row) for row in rows]


async def add(conn: Connection, customer_id: str, name: str, email: str, role: ContactRole = "billing") -> None:
    added = await conn.execute(
        "INSERT INTO contacts (customer_id, name, email, role) VALUES (%s, %s, %s, %s) ON CONFLICT DO NOTHING",
        (customer_id, name, email, role),
    )
    if added.rowcount:
        await conn.cursor().executemany(
            "INSERT INTO customer_keys VALUES (%s, %s, %s, %s)", list(contact_keys(customer_id, name, email))
        )


async def remove(conn: Connection, customer_id: str, email: str) -> bool:
    gone = await fetch_all(
        conn,
        "DELETE FROM contacts WHERE customer_id = %s AND lower(email) = lower(%s) RETURNING customer_id, name, email",
        (customer_id, email),
    )
    await conn.cursor().executemany(
        "DELETE FROM customer_keys WHERE (key, kind, customer_id, contact_email) = (%s, %s, %s, %s)",
        [key for row in gone for key in contact_keys(**row)],
    )
    return bool(gone)
