"""Who is calling: the owner token, an API key, or a person with a session."""

import hmac
from typing import Annotated

from fastapi import Depends, Request
from fastapi.openapi.models import HTTPBearer
from fastapi.security.base import SecurityBase

from countersign.access import keys, people, sessions, sign_in_rules
from countersign.access.sessions import OpenSession
from countersign.access.tokens import hash_of
from countersign.api import cookies
from countersign.api.context import Backend, backend_of
from countersign.domain.authority import OWNER_ID, Actor, Role
from countersign.errors import Forbidden, Unauthenticated
from countersign.postgres.pools import Connection

CSRF_HEADER = "X-CSRF-Token"
OWNER = Actor(OWNER_ID, "owner", "admin")


def csrf_token(session_token: str) -> str:
    """Another site can make a browser send the cookie, but cannot read this."""
    return hash_of(f"csrf:{session_token}").hex()


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(hash_of(given), hash_of(expected))


async def session_of(request: Request, conn: Connection) -> OpenSession | None:
    """None for a caller with a token."""
    token = None if "authorization" in request.headers else request.cookies.get(cookies.SESSION)
    return await sessions.find(conn, token) if token else None


async def refuse_a_password_alone(request: Request, services: Backend) -> None:
    """Someone who uses the provider may never add a code, and a thief of their password must not add one for them."""
    async with services.pool.connection() as conn:
        session = await session_of(request, conn)
        person = await people.find(conn, session.actor.id) if session and session.must_add_code else None
    if person and services.provider and person.issuer == services.provider.issuer:
        raise Forbidden("use_the_provider", f"Sign in with {services.provider.name} first.")


async def authenticate(request: Request, services: Backend, *, even_without_code: bool = False) -> Actor:
    if "authorization" in request.headers:
        scheme, _, token = request.headers["authorization"].partition(" ")
        actor = await _holder_of(token.strip(), services) if scheme.lower() == "bearer" else None
        if actor is None:
            raise Unauthenticated("bad_token", "The token is wrong or revoked. The owner token changes at each start.")
        return actor

    if cookie := request.cookies.get(cookies.SESSION):
        async with services.pool.connection() as conn:
            session = await sessions.find(conn, cookie)
        if session and (session.actor.id != OWNER_ID or services.owner_token):
            if request.method != "GET" and not _same(request.headers.get(CSRF_HEADER, ""), csrf_token(cookie)):
                raise Forbidden("bad_csrf_token", f"Send the session's token in {CSRF_HEADER}.")
            if session.must_add_code and not even_without_code:
                raise Forbidden("code_required", "An admin requires a code of everyone who approves. Add one first.")
            return session.actor
    raise Unauthenticated("not_signed_in", "Sign in, or send `Authorization: Bearer TOKEN`.")


async def _holder_of(token: str, services: Backend) -> Actor | None:
    if services.owner_token and _same(token, services.owner_token):
        return OWNER
    async with services.pool.connection() as conn:
        return await keys.holder_of(conn, token)


class _Allowing(SecurityBase):
    """Both the check and its description in OpenAPI, since each further dependency slows every request."""

    scheme_name = "HTTPBearer"
    model = HTTPBearer(description="The owner token or an API key.")

    def __init__(self, *roles: Role, even_without_code: bool = False) -> None:
        self._roles, self._even_without_code = roles, even_without_code
        self._is_closed_to_keys = {"intake", "viewer"}.isdisjoint(roles)

    async def __call__(self, request: Request) -> Actor:
        services = await backend_of(request)
        actor = await authenticate(request, services, even_without_code=self._even_without_code)
        if actor is OWNER and self._is_closed_to_keys:
            async with services.pool.connection() as conn:
                await sign_in_rules.require_the_owner_admitted(conn)
        if actor.role not in self._roles:
            roles = ", ".join(self._roles)
            raise Forbidden("role_too_low", f"This needs one of the roles {roles}. Yours is {actor.role}.")
        return actor


Anyone = Annotated[Actor, Depends(_Allowing("intake", "viewer", "agent", "lead", "admin"))]
# For what someone who must add a code can do before they have.
EvenWithoutCode = Annotated[
    Actor, Depends(_Allowing("intake", "viewer", "agent", "lead", "admin", even_without_code=True))
]
Submitter = Annotated[Actor, Depends(_Allowing("intake", "agent", "lead", "admin"))]
Viewer = Annotated[Actor, Depends(_Allowing("viewer", "agent", "lead", "admin"))]
Agent = Annotated[Actor, Depends(_Allowing("agent", "lead", "admin"))]
Lead = Annotated[Actor, Depends(_Allowing("lead", "admin"))]
Admin = Annotated[Actor, Depends(_Allowing("admin"))]
