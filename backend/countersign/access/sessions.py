"""Sessions. Each request is held to the sign-in rules as they are now, not as they were at its sign-in."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from countersign.access.tokens import hash_of, new_token
from countersign.domain.authority import OWNER_ID, Actor
from countersign.oversight import audit
from countersign.postgres.pools import Connection, fetch_optional

Method = Literal["password", "link", "provider"]

SESSION_LIFE = timedelta(days=7)
# The provider does not tell us when someone leaves, so it is asked again each day.
PROVIDER_SESSION_LIFE = timedelta(days=1)


@dataclass(frozen=True)
class OpenSession:
    actor: Actor
    method: Method
    must_add_code: bool


async def start(conn: Connection, person_id: str, method: Method, *, with_code: bool = False) -> str:
    token, life = new_token(), PROVIDER_SESSION_LIFE if method == "provider" else SESSION_LIFE
    await conn.execute("DELETE FROM sessions WHERE expires_at < now()")
    await conn.execute(
        "INSERT INTO sessions VALUES (%s, %s, now() + %s, %s)", (hash_of(token), person_id, life, method)
    )
    await audit.record(conn, person_id, "session.started", method=method, with_code=with_code or None)
    return token


async def find(conn: Connection, token: str) -> OpenSession | None:
    row = await fetch_optional(
        conn,
        """SELECT p.id, p.name, p.role, s.method,
                  r.code_required AND p.role <> 'viewer' AND s.method <> 'provider'
                      AND NOT EXISTS (SELECT FROM authenticators WHERE person_id = p.id AND confirmed) AS must_add_code
           FROM sessions s JOIN people p ON p.id = s.person_id CROSS JOIN sign_in_rules r
           WHERE s.token_hash = %s AND s.expires_at > now() AND p.disabled_at IS NULL
             AND (r.passwords OR s.method = 'provider') AND NOT (r.code_required AND p.id = %s)""",
        (hash_of(token), OWNER_ID),
    )
    return OpenSession(Actor(row["id"], row["name"], row["role"]), row["method"], row["must_add_code"]) if row else None


async def sign_out(conn: Connection, token: str) -> None:
    await conn.execute("DELETE FROM sessions WHERE token_hash = %s", (hash_of(token),))
