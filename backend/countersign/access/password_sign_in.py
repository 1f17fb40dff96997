"""Signing in with a password, or with a link that works once. A person who has a code gives that too."""

from psycopg.rows import DictRow

from countersign.access import attempts, codes, passwords, people, sessions, sign_in_rules
from countersign.access.code_key import CodeKey
from countersign.access.tokens import hash_of
from countersign.domain.authority import OWNER_ID, Actor
from countersign.errors import Conflict, Invalid, Unauthenticated
from countersign.oversight import audit
from countersign.postgres.pools import Connection, Pool, fetch_one, fetch_optional


async def sign_in(pool: Pool, key: CodeKey, email: str, password: str, code: str | None, *, address: str) -> str:
    """Takes the pool, since hashing is slow and must not hold a connection."""
    email = email.strip().casefold()
    from_here, for_email = attempts.from_address(address), attempts.for_email(email)
    async with pool.connection() as conn:
        await sign_in_rules.require_passwords(conn)
        await from_here.count(conn)
        await for_email.count(conn)
        person = await fetch_optional(conn, "SELECT * FROM people WHERE email = %s AND disabled_at IS NULL", (email,))
    matches = await passwords.matches(password, person["password_hash"] if person else None)
    async with pool.connection() as conn:
        if person and matches:
            await for_email.forget(conn)
            await from_here.take_back(conn)
            with_code = await codes.check(conn, key, person["id"], code)
            async with conn.transaction():
                await _lock_with_code(conn, person["id"], with_code)
                return await sessions.start(conn, person["id"], "password", with_code=with_code)
        if person:
            await audit.record(conn, person["id"], "session.refused")
    raise Unauthenticated("wrong_password", "The e-mail address or the password is wrong.")


async def _lock_with_code(conn: Connection, person_id: str, with_code: bool) -> None:
    """A code that was added a moment ago must not be missed, or this session would count as having given it."""
    if (await people.lock(conn, person_id)).has_code and not with_code:
        raise codes.needed()


async def link_holder(conn: Connection, token: str) -> Actor:
    row = await fetch_optional(
        conn,
        """SELECT p.id, p.name, p.role FROM links l JOIN people p ON p.id = l.person_id
           WHERE l.token_hash = %s AND l.expires_at > now() AND p.disabled_at IS NULL""",
        (hash_of(token),),
    )
    if row is None:
        raise spent_link()
    if row["id"] == OWNER_ID:
        await sign_in_rules.require_the_owner_admitted(conn)
    return Actor(**row)


def spent_link() -> Unauthenticated:
    return Unauthenticated(
        "link_spent",
        "This link has been used or has expired. Ask an admin for another, or run `countersign users link`.",
    )


async def use_link(conn: Connection, key: CodeKey, token: str, password: str | None, code: str | None) -> str:
    """The owner's link only signs in. A person's sets their password, and ends every other way into their account."""
    holder = await link_holder(conn, token)
    if holder.id == OWNER_ID:
        async with conn.transaction():
            await _spend_link(conn, token)
            return await sessions.start(conn, holder.id, "link")
    await sign_in_rules.require_passwords(conn)
    password_hash = await passwords.hash_new(password or "")
    with_code = await codes.check(conn, key, holder.id, code)
    async with conn.transaction():
        await _lock_with_code(conn, holder.id, with_code)
        await _spend_link(conn, token)
        person = await fetch_one(
            conn,
            "UPDATE people SET password_hash = %s, issuer = NULL, subject = NULL WHERE id = %s RETURNING email",
            (password_hash, holder.id),
        )
        await conn.execute("DELETE FROM sessions WHERE person_id = %s", (holder.id,))
        await attempts.for_email(person["email"]).forget(conn)
        return await sessions.start(conn, holder.id, "link", with_code=with_code)


async def _spend_link(conn: Connection, token: str) -> None:
    if not (await conn.execute("DELETE FROM links WHERE token_hash = %s", (hash_of(token),))).rowcount:
        raise spent_link()


async def confirm_password(pool: Pool, person_id: str, password: str) -> DictRow:
    """Asked before a change to how someone signs in, so that an open session is not enough. Guesses are counted."""
    async with pool.connection() as conn:
        query = "SELECT email, password_hash FROM people WHERE id = %s AND password_hash IS NOT NULL"
        person = await fetch_optional(conn, query, (person_id,))
        if person is None:
            raise Conflict("no_password", "This account has no password.")
        await sign_in_rules.require_passwords(conn)
        await attempts.for_email(person["email"]).count(conn)
    if not await passwords.matches(password, person["password_hash"]):
        raise _wrong_current_password()
    async with pool.connection() as conn:
        await attempts.for_email(person["email"]).forget(conn)
    return person


def _wrong_current_password() -> Invalid:
    return Invalid("wrong_password", "The current password is wrong.")


async def change_password(pool: Pool, person_id: str, current: str, new: str, *, session: str) -> None:
    """Ends the person's links, and their sessions but for `session`."""
    person = await confirm_password(pool, person_id, current)
    new_hash = await passwords.hash_new(new)
    async with pool.connection() as conn, conn.transaction():
        change = "UPDATE people SET password_hash = %s WHERE id = %s AND password_hash = %s"
        if not (await conn.execute(change, (new_hash, person_id, person["password_hash"]))).rowcount:
            raise _wrong_current_password()
        await conn.execute(
            "DELETE FROM sessions WHERE person_id = %s AND token_hash <> %s", (person_id, hash_of(session))
        )
        await conn.execute("DELETE FROM links WHERE person_id = %s", (person_id,))
        await audit.record(conn, person_id, "person.password_changed", person_id=person_id)
