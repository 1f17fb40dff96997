"""The accounts of staff."""

import re
import secrets
from datetime import datetime, timedelta

from psycopg.errors import UniqueViolation
from pydantic import BaseModel, Field

from countersign.access.tokens import hash_of, new_token
from countersign.domain.authority import OWNER_ID, StaffRole
from countersign.errors import Conflict, Invalid, NotFound
from countersign.oversight import audit
from countersign.postgres.pools import Connection, fetch_all, fetch_optional

LINK_LIFE = timedelta(days=7)

_PEOPLE = """
    SELECT id, name, email, role, created_at, issuer, disabled_at IS NOT NULL AS disabled,
           password_hash IS NOT NULL OR issuer IS NOT NULL AS joined, password_hash IS NOT NULL AS has_password,
           EXISTS (SELECT FROM authenticators WHERE person_id = id AND confirmed) AS has_code
    FROM people
"""


class Person(BaseModel):
    id: str
    name: str
    email: str | None
    role: StaffRole
    disabled: bool
    joined: bool
    has_password: bool
    has_code: bool
    issuer: str | None = Field(description="The provider at which they have a connected account.")
    created_at: datetime


async def list_people(conn: Connection) -> list[Person]:
    return [Person(**row) for row in await fetch_all(conn, f"{_PEOPLE} WHERE id <> %s ORDER BY name", (OWNER_ID,))]


async def find(conn: Connection, id_or_email: str) -> Person:
    row = await fetch_optional(
        conn, f"{_PEOPLE} WHERE (id = %s OR email = %s) AND id <> %s", (id_or_email, id_or_email.casefold(), OWNER_ID)
    )
    if row is None:
        raise NotFound("person_not_found", "There is no such person.")
    return Person(**row)


async def lock(conn: Connection, id_or_email: str) -> Person:
    """The person as they are until the transaction ends. Lock them before their links, sessions or code."""
    person_id = (await find(conn, id_or_email)).id
    await conn.execute("SELECT FROM people WHERE id = %s FOR NO KEY UPDATE", (person_id,))
    return await find(conn, person_id)


async def has_code(conn: Connection, caller_id: str) -> bool:
    query = "SELECT person_id FROM authenticators WHERE person_id = %s AND confirmed"
    return await fetch_optional(conn, query, (caller_id,)) is not None


async def invite(conn: Connection, name: str, email: str, role: StaffRole, *, by: str) -> tuple[Person, str]:
    """Make an account, and the token of the link with which its owner chooses how to sign in."""
    email, person_id = email.strip().casefold(), f"per_{secrets.token_hex(8)}"
    if not re.fullmatch(r"[^@\s]{1,64}@[^@\s]{1,255}", email):
        raise Invalid("bad_email", "That is not an e-mail address.")
    try:
        async with conn.transaction():
            await conn.execute(
                "INSERT INTO people (id, name, email, role) VALUES (%s, %s, %s, %s)",
                (person_id, _checked_name(name), email, role),
            )
            token = await new_link(conn, person_id)
            await audit.record(conn, by, "person.invited", person_id=person_id, role=role)
    except UniqueViolation:
        raise Conflict("email_taken", f"{email} has an account already. Send them a new link instead.") from None
    return await find(conn, person_id), token


async def reinvite(conn: Connection, id_or_email: str, *, by: str) -> tuple[Person, str]:
    """A new link, for an invitation that lapsed or a password that was forgotten."""
    async with conn.transaction():
        person = await find(conn, id_or_email)
        if person.disabled:
            raise Conflict("person_disabled", "This person is disabled. Enable them first.")
        token = await new_link(conn, person.id)
        await audit.record(conn, by, "person.reinvited", person_id=person.id)
    return person, token


async def new_link(conn: Connection, person_id: str) -> str:
    token = new_token()
    await conn.execute("DELETE FROM links WHERE person_id = %s OR expires_at < now()", (person_id,))
    await conn.execute("INSERT INTO links VALUES (%s, %s, now() + %s)", (hash_of(token), person_id, LINK_LIFE))
    return token


async def change(
    conn: Connection,
    id_or_email: str,
    *,
    name: str | None = None,
    role: StaffRole | None = None,
    disabled: bool | None = None,
    by: str,
) -> Person:
    """What is not given stays as it is. The audit entry holds only what really changed."""
    async with conn.transaction():
        was = await lock(conn, id_or_email)
        person_id = was.id
        name = None if name is None or name.strip() == was.name else _checked_name(name)
        role = None if role == was.role else role
        disabled = None if disabled == was.disabled else disabled
        if (name, role, disabled) == (None, None, None):
            return was
        if person_id == by and (role or disabled):
            raise Conflict("own_account", "Another admin must change your role or disable you.")
        await conn.execute(
            """UPDATE people SET name = coalesce(%(name)s, name), role = coalesce(%(role)s, role),
                   disabled_at = CASE WHEN %(disabled)s::boolean IS NULL THEN disabled_at
                                      WHEN %(disabled)s THEN now() END
               WHERE id = %(id)s""",
            {"id": person_id, "name": name, "role": role, "disabled": disabled},
        )
        if disabled:
            await conn.execute("DELETE FROM sessions WHERE person_id = %s", (person_id,))
            await conn.execute("DELETE FROM links WHERE person_id = %s", (person_id,))
        await audit.record(
            conn,
            by,
            "person.changed",
            person_id=person_id,
            renamed=name and True,
            role=role,
            earlier_role=role and was.role,
            disabled=disabled,
        )
    return await find(conn, person_id)


def _checked_name(name: str) -> str:
    if not name.strip():
        raise Invalid("blank_name", "The name is blank.")
    return name.strip()


def link_url(base_url: str, token: str) -> str:
    # In the fragment, which a browser sends to no server and no log.
    return f"{base_url.rstrip('/')}/sign-in#{token}"
