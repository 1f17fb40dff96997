"""Signing in, with a password or with a link that works once."""

import ipaddress
import math
from datetime import timedelta

from countersign.access import passwords
from countersign.access.tokens import hash_of, new_token
from countersign.domain.authority import OWNER_ID, Actor
from countersign.errors import Conflict, Invalid, Throttled, Unauthenticated
from countersign.oversight import audit
from countersign.postgres.pools import Connection, Pool, fetch_one, fetch_optional

SESSION_LIFE = timedelta(days=7)
ATTEMPT_WINDOW = timedelta(minutes=5)
ATTEMPTS_FOR_AN_EMAIL = 5
ATTEMPTS_FROM_AN_ADDRESS = 50


async def sign_in(pool: Pool, email: str, password: str, *, address: str) -> str:
    """Takes the pool, since hashing is slow and must not hold a connection."""
    email, address = email.strip().casefold(), _network_of(address)
    async with pool.connection() as conn:
        # Counted before the check, so that guesses sent at once cannot all slip under the limit.
        await _count_attempt(conn, f"address:{address}", ATTEMPTS_FROM_AN_ADDRESS)
        await _count_attempt(conn, f"email:{email}", ATTEMPTS_FOR_AN_EMAIL)
        person = await fetch_optional(conn, "SELECT * FROM people WHERE email = %s AND disabled_at IS NULL", (email,))
    matches = await passwords.matches(password, person["password_hash"] if person else None)
    async with pool.connection() as conn, conn.transaction():
        if person and matches:
            await _forget_attempts(conn, email)
            await conn.execute(
                "UPDATE sign_in_attempts SET attempts = attempts - 1 WHERE subject = %s",
                (hash_of(f"address:{address}"),),
            )
            return await _start(conn, person["id"], "password")
        if person:
            await audit.record(conn, person["id"], "session.refused")
    raise Unauthenticated("wrong_password", "The e-mail address or the password is wrong.")


def _network_of(address: str) -> str:
    """Whoever has one IPv6 address has its whole /64, and could guess from a new one each time."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))


async def _count_attempt(conn: Connection, subject: str, limit: int) -> None:
    await conn.execute("DELETE FROM sign_in_attempts WHERE resets_at <= now()")
    row = await fetch_one(
        conn,
        """INSERT INTO sign_in_attempts AS a VALUES (%s, 1, now() + %s)
           ON CONFLICT (subject) DO UPDATE SET attempts = a.attempts + 1
           RETURNING attempts, resets_at - now() AS wait""",
        (hash_of(subject), ATTEMPT_WINDOW),
    )
    if row["attempts"] > limit:
        seconds = max(1, math.ceil(row["wait"].total_seconds()))
        raise Throttled(f"Too many sign-in attempts. Try again in {seconds} seconds.", retry_after=seconds)


async def _forget_attempts(conn: Connection, email: str) -> None:
    await conn.execute("DELETE FROM sign_in_attempts WHERE subject = %s", (hash_of(f"email:{email}"),))


async def link_holder(conn: Connection, token: str) -> Actor:
    row = await fetch_optional(
        conn,
        """SELECT p.id, p.name, p.role FROM links l JOIN people p ON p.id = l.person_id
           WHERE l.token_hash = %s AND l.expires_at > now() AND p.disabled_at IS NULL""",
        (hash_of(token),),
    )
    if row is None:
        raise _spent_link()
    return Actor(**row)


def _spent_link() -> Unauthenticated:
    return Unauthenticated(
        "link_spent",
        "This link has been used or has expired. Ask an admin for another, or run `countersign users link`.",
    )


async def use_link(conn: Connection, token: str, password: str | None) -> str:
    """The owner's link only signs in. A person's link also sets their password, and ends their other sessions."""
    holder, password_hash = await link_holder(conn, token), None
    if holder.id != OWNER_ID:
        password_hash = await passwords.hash_new(password or "")
    async with conn.transaction():
        if not (await conn.execute("DELETE FROM links WHERE token_hash = %s", (hash_of(token),))).rowcount:
            raise _spent_link()
        if password_hash:
            person = await fetch_one(
                conn, "UPDATE people SET password_hash = %s WHERE id = %s RETURNING email", (password_hash, holder.id)
            )
            await conn.execute("DELETE FROM sessions WHERE person_id = %s", (holder.id,))
            await _forget_attempts(conn, person["email"])
        return await _start(conn, holder.id, "link")


async def change_password(pool: Pool, person_id: str, current: str, new: str, *, session: str) -> None:
    """Ends the person's links, and their sessions but for `session`. Guesses at `current` count as sign-ins do."""
    async with pool.connection() as conn:
        query = "SELECT * FROM people WHERE id = %s AND password_hash IS NOT NULL"
        person = await fetch_optional(conn, query, (person_id,))
    if person is None:
        raise Conflict("no_password", "Only a person's account has a password.")
    new_hash = await passwords.hash_new(new)
    async with pool.connection() as conn:
        await _count_attempt(conn, f"email:{person['email']}", ATTEMPTS_FOR_AN_EMAIL)
    matches = await passwords.matches(current, person["password_hash"])
    async with pool.connection() as conn, conn.transaction():
        change = "UPDATE people SET password_hash = %s WHERE id = %s AND password_hash = %s"
        if not (matches and (await conn.execute(change, (new_hash, person_id, person["password_hash"]))).rowcount):
            raise Invalid("wrong_password", "The current password is wrong.")
        await conn.execute(
            "DELETE FROM sessions WHERE person_id = %s AND token_hash <> %s", (person_id, hash_of(session))
        )
        await conn.execute("DELETE FROM links WHERE person_id = %s", (person_id,))
        await _forget_attempts(conn, person["email"])
        await audit.record(conn, person_id, "person.password_changed", person_id=person_id)


async def _start(conn: Connection, person_id: str, method: str) -> str:
    token = new_token()
    await conn.execute("DELETE FROM sessions WHERE expires_at < now()")
    await conn.execute("INSERT INTO sessions VALUES (%s, %s, now() + %s)", (hash_of(token), person_id, SESSION_LIFE))
    await audit.record(conn, person_id, "session.started", method=method)
    return token


async def holder_of(conn: Connection, token: str) -> Actor | None:
    row = await fetch_optional(
        conn,
        """SELECT p.id, p.name, p.role FROM sessions s JOIN people p ON p.id = s.person_id
           WHERE s.token_hash = %s AND s.expires_at > now() AND p.disabled_at IS NULL""",
        (hash_of(token),),
    )
    return Actor(**row) if row else None


async def sign_out(conn: Connection, token: str) -> None:
    await conn.execute("DELETE FROM sessions WHERE token_hash = %s", (hash_of(token),))
