"""One-time codes from an authenticator app (TOTP), which a person gives beside their password or link."""

from datetime import timedelta

import pyotp
import segno
from pydantic import BaseModel, Field
from pyotp.exceptions import OTPVerificationError

from countersign.access import people
from countersign.access.attempts import Limit
from countersign.access.code_key import CodeKey
from countersign.access.people import Person
from countersign.access.tokens import hash_of
from countersign.errors import Conflict, Invalid, Unauthenticated
from countersign.oversight import audit
from countersign.postgres.pools import Connection, fetch_optional


class NewAuthenticator(BaseModel):
    key: str = Field(description="For typing into the app.")
    uri: str = Field(description="Opens an app on the same device.")
    qr_code: str = Field(description="The `uri` as an image, in a data: address.")


async def begin(conn: Connection, key: CodeKey, person: Person) -> NewAuthenticator:
    """Nothing changes for the person until they confirm it."""
    secret = pyotp.random_base32()
    stored = await conn.execute(
        """INSERT INTO authenticators AS a (person_id, sealed_secret) VALUES (%s, %s)
           ON CONFLICT (person_id) DO UPDATE SET sealed_secret = excluded.sealed_secret WHERE NOT a.confirmed""",
        (person.id, key.seal(secret)),
    )
    if not stored.rowcount:
        raise Conflict("has_code", "You have a code already. Remove it first.")
    uri = pyotp.TOTP(secret).provisioning_uri(person.email, issuer_name="Countersign")
    return NewAuthenticator(key=secret, uri=uri, qr_code=segno.make_qr(uri).svg_data_uri(scale=4, light="white"))


async def confirm(conn: Connection, key: CodeKey, person_id: str, code: str, *, session: str) -> None:
    """Ends the person's other sessions, which were started without a code."""
    sealed = await _sealed_secret(conn, person_id, confirmed=False)
    if sealed is None:
        raise Conflict("no_new_code", "No code is being added. Start again.")
    await _spend(conn, key, person_id, sealed, code)
    async with conn.transaction():
        await people.lock(conn, person_id)
        query = "UPDATE authenticators SET confirmed = true WHERE person_id = %s AND sealed_secret = %s"
        if not (await conn.execute(query, (person_id, sealed))).rowcount:
            raise Conflict("no_new_code", "Another code was begun meanwhile. Start again.")
        await conn.execute(
            "DELETE FROM sessions WHERE person_id = %s AND token_hash <> %s", (person_id, hash_of(session))
        )
        await audit.record(conn, person_id, "person.code_added", person_id=person_id)


async def check(conn: Connection, key: CodeKey, person_id: str, code: str | None) -> bool:
    """False if the person has no authenticator. Raises unless that is so or the code is right."""
    sealed = await _sealed_secret(conn, person_id, confirmed=True)
    if sealed is None:
        return False
    if not code:
        raise needed()
    try:
        await _spend(conn, key, person_id, sealed, code)
    except Invalid as refusal:
        await audit.record(conn, person_id, "session.refused", reason=refusal.code)
        raise
    return True


def needed() -> Unauthenticated:
    return Unauthenticated("code_needed", "Enter the code from your authenticator app.")


async def remove(conn: Connection, id_or_email: str, *, by: str, session: str = "") -> Person:
    """Ends the person's sessions but for `session`, since one may be on the phone that was lost."""
    async with conn.transaction():
        person = await people.lock(conn, id_or_email)
        if not person.has_code:
            raise Conflict("no_code", "This person has no code.")
        await conn.execute("DELETE FROM authenticators WHERE person_id = %s", (person.id,))
        await conn.execute(
            "DELETE FROM sessions WHERE person_id = %s AND token_hash <> %s", (person.id, hash_of(session))
        )
        for limit in _limits(person.id):
            await limit.forget(conn)
        await audit.record(conn, by, "person.code_removed", person_id=person.id)
    return await people.find(conn, person.id)


async def _sealed_secret(conn: Connection, person_id: str, *, confirmed: bool) -> bytes | None:
    query = "SELECT sealed_secret FROM authenticators WHERE person_id = %s AND confirmed = %s"
    row = await fetch_optional(conn, query, (person_id, confirmed))
    return row["sealed_secret"] if row else None


def _limits(person_id: str) -> tuple[Limit, Limit]:
    # With the first alone, a year of guessing would probably find a code.
    return Limit(f"code:{person_id}"), Limit(f"codes in a day:{person_id}", 20, timedelta(days=1))


async def _spend(conn: Connection, key: CodeKey, person_id: str, sealed: bytes, code: str) -> None:
    generator = pyotp.TOTP(key.open(sealed))
    for limit in _limits(person_id):
        await limit.count(conn)
    try:
        # Apps show a space in the middle. The half-minutes on either side allow for a phone's clock.
        step = generator.verify_and_get_timecode("".join(code.split()), valid_window=1)
    except OTPVerificationError:
        raise Invalid("wrong_code", "That code is wrong. If the next is too, check your phone's clock.") from None
    query = "UPDATE authenticators SET last_step = %(step)s WHERE person_id = %(id)s AND last_step < %(step)s"
    if not (await conn.execute(query, {"id": person_id, "step": step})).rowcount:
        raise Invalid("code_used", "That code has been used. Wait for the next one.")
    for limit in _limits(person_id):
        await limit.forget(conn)
