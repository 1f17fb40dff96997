"""Signing in through the provider. It says which account this is, and our own records say whose that is.

An account is connected to a person once: by their link, from their open session, or by an address that the provider
has verified. From then on only its issuer and subject count.
"""

import logging
import re
from dataclasses import dataclass
from datetime import timedelta

from psycopg.errors import UniqueViolation
from psycopg.rows import DictRow

from countersign.access import people, sessions
from countersign.access.attempts import Limit
from countersign.access.password_sign_in import spent_link
from countersign.access.tokens import hash_of, new_token
from countersign.errors import Conflict, Forbidden, Unauthenticated
from countersign.integrations.oidc import Account, Provider, ProviderTrouble, Visit
from countersign.oversight import audit
from countersign.postgres.pools import Connection, Pool, fetch_optional

logger = logging.getLogger(__name__)

VISIT_LIFE = timedelta(minutes=15)

_REFUSALS = {
    "wrong_organisation": "That account is not one of this company's. Sign in with your work account.",
    "not_invited": "Nobody with that account has been invited. Use another account, or ask an admin to invite you.",
    "not_connected": (
        "That account is not connected to anyone here. The first time, start from the link that an admin gives you."
    ),
    "invitation_lapsed": "Your invitation has lapsed. Ask an admin for a new link.",
    "person_disabled": "An admin has disabled your account.",
    "other_account": "Your address is connected to another account at the provider. Ask an admin for a new link.",
    "account_taken": "That account is connected to someone else here. Sign in with your own.",
}


class _NotAdmitted(Forbidden):
    def __init__(self, code: str, person_id: str | None = None) -> None:
        super().__init__(code, _REFUSALS[code])
        self.person_id = person_id


@dataclass(frozen=True)
class Departure:
    browser: str  # A secret in a cookie. Only the browser that holds it can finish this sign-in.
    redirect_uri: str
    choose_account: bool = False
    # With either, the account is connected to its holder. The caller has checked their code or password.
    link: str | None = None
    session: str | None = None


def redirect_uri(base_url: str) -> str:
    """A page of the console. It posts the provider's answer to us, so no cookie has to cross from another site."""
    return f"{base_url.rstrip('/')}/sign-in/callback"


async def begin(pool: Pool, provider: Provider, departure: Departure) -> str:
    """The address at the provider to send the browser to."""
    state, visit = new_token(), Visit(new_token(), new_token(), departure.redirect_uri)
    link, session = (hash_of(token) if token else None for token in (departure.link, departure.session))
    try:
        url = await provider.sign_in_url(state, visit, choose_account=departure.choose_account or bool(link or session))
    except ProviderTrouble as trouble:
        raise _failed(trouble) from None
    async with pool.connection() as conn:
        await conn.execute("DELETE FROM provider_visits WHERE expires_at < now()")
        await conn.execute(
            "INSERT INTO provider_visits VALUES (%s, %s, %s, %s, %s, %s, %s, now() + %s)",
            (
                *(hash_of(state), hash_of(departure.browser), visit.nonce, visit.verifier, visit.redirect_uri),
                *(link, session, VISIT_LIFE),
            ),
        )
    return url


async def finish(
    pool: Pool, provider: Provider, *, browser: str, state: str, code: str | None, error: str | None
) -> str:
    """The new session's token. The provider gives either a code or an error."""
    async with pool.connection() as conn:
        visit = await fetch_optional(
            conn,
            """DELETE FROM provider_visits WHERE state_hash = %s AND browser_hash = %s AND expires_at > now()
               RETURNING *""",
            (hash_of(state), hash_of(browser)),
        )
    if visit is None:
        raise Unauthenticated(
            "sign_in_spent", "This sign-in has been used, has expired, or began in another browser. Start again."
        )
    if not code:
        raise Unauthenticated("provider_refused", _why_refused(error))
    try:
        account = await provider.account_for(code, Visit(visit["nonce"], visit["verifier"], visit["redirect_uri"]))
    except ProviderTrouble as trouble:
        raise _failed(trouble) from None
    async with pool.connection() as conn:
        try:
            async with conn.transaction():
                return await sessions.start(conn, await _admit(conn, provider.issuer, account, visit), "provider")
        except _NotAdmitted as refusal:
            # So that one stranger cannot fill the audit log.
            await Limit(f"account:{account.subject}").count(conn)
            actor = refusal.person_id or audit.SYSTEM
            await audit.record(conn, actor, "session.refused", method="provider", reason=refusal.code)
            raise


def _why_refused(error: str | None) -> str:
    if error and error != "access_denied" and re.fullmatch(r"[a-z_]{1,40}", error):
        return (
            f"The provider answered {error}. Try again, or ask an admin to check how Countersign is registered there."
        )
    return "The sign-in was cancelled, or the provider does not let you use Countersign."


def _failed(trouble: ProviderTrouble) -> Conflict:
    logger.warning("A sign-in through the provider failed. %s (%r)", trouble, trouble.__cause__)
    return Conflict("provider_failed", str(trouble))


async def _admit(conn: Connection, issuer: str, account: Account, visit: DictRow) -> str:
    """The id of the person whose account this is."""
    if not account.is_in_our_organisation:
        raise _NotAdmitted("wrong_organisation")
    if visit["link_hash"]:
        person_id, proof = await _holder_of_link(conn, visit["link_hash"]), "link"
    elif visit["session_hash"]:
        person_id, proof = await _holder_of_session(conn, visit["session_hash"]), "session"
    elif known := await fetch_optional(
        conn, "SELECT * FROM people WHERE issuer = %s AND subject = %s FOR NO KEY UPDATE", (issuer, account.subject)
    ):
        if known["disabled_at"]:
            raise _NotAdmitted("person_disabled", known["id"])
        return str(known["id"])
    else:
        person_id, proof = await _invited_by_address(conn, issuer, account.verified_email), "email"
    try:
        await conn.execute(
            "UPDATE people SET issuer = %s, subject = %s WHERE id = %s", (issuer, account.subject, person_id)
        )
    except UniqueViolation:
        raise _NotAdmitted("account_taken", person_id) from None
    await conn.execute("DELETE FROM links WHERE person_id = %s", (person_id,))
    await audit.record(conn, person_id, "person.connected", person_id=person_id, proof=proof)
    return person_id


async def _holder_of_link(conn: Connection, link_hash: bytes) -> str:
    """As when a link sets a password, every other way into the account ends."""
    query = "SELECT person_id FROM links WHERE token_hash = %s AND expires_at > now()"
    if not (person_id := await _lock_holder(conn, query, link_hash)):
        raise spent_link()
    await conn.execute("UPDATE people SET password_hash = NULL WHERE id = %s", (person_id,))
    await conn.execute("DELETE FROM sessions WHERE person_id = %s", (person_id,))
    return person_id


async def _holder_of_session(conn: Connection, session_hash: bytes) -> str:
    """That session ends, and so does any that an earlier account at the provider started."""
    query = "SELECT person_id FROM sessions WHERE token_hash = %s AND expires_at > now()"
    if not (person_id := await _lock_holder(conn, query, session_hash)):
        raise Unauthenticated("sign_in_spent", "You were signed out meanwhile. Sign in, and start again.")
    await conn.execute(
        "DELETE FROM sessions WHERE person_id = %s AND (token_hash = %s OR method = 'provider')",
        (person_id, session_hash),
    )
    return person_id


async def _lock_holder(conn: Connection, query: str, token_hash: bytes) -> str | None:
    """Asked again under the lock, since disabling a person deletes their links and sessions."""
    if row := await fetch_optional(conn, query, (token_hash,)):
        await people.lock(conn, row["person_id"])
        row = await fetch_optional(conn, query, (token_hash,))
    return row["person_id"] if row else None


async def _invited_by_address(conn: Connection, issuer: str, email: str | None) -> str:
    if email is None:
        raise _NotAdmitted("not_connected")
    # Outside ASCII, changing the case can turn one mailbox's name into another's.
    person = await fetch_optional(
        conn, "SELECT * FROM people WHERE email = %s FOR NO KEY UPDATE", (email.lower() if email.isascii() else email,)
    )
    if person is None:
        raise _NotAdmitted("not_invited")
    if person["disabled_at"]:
        raise _NotAdmitted("person_disabled", person["id"])
    if person["issuer"] == issuer:
        raise _NotAdmitted("other_account", person["id"])
    invitation = "SELECT person_id FROM links WHERE person_id = %s AND expires_at > now()"
    if not (person["password_hash"] or person["issuer"] or await fetch_optional(conn, invitation, (person["id"],))):
        raise _NotAdmitted("invitation_lapsed", person["id"])
    return str(person["id"])
