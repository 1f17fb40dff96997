"""Who is calling: the owner token, an API key, or a person with a session."""

import hmac
from typing import Annotated

from fastapi import Depends, Request
from fastapi.openapi.models import HTTPBearer
from fastapi.security.base import SecurityBase

from countersign.access import keys, sessions
from countersign.access.tokens import hash_of
from countersign.api.context import Backend, backend_of
from countersign.domain.authority import OWNER_ID, Actor, Role
from countersign.errors import Forbidden, Unauthenticated

COOKIE = "countersign_session"
CSRF_HEADER = "X-CSRF-Token"
OWNER = Actor(OWNER_ID, "owner", "admin")


def csrf_token(session_token: str) -> str:
    """Another site can make a browser send the cookie, but cannot read this."""
    return hash_of(f"csrf:{session_token}").hex()


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(hash_of(given), hash_of(expected))


async def authenticate(request: Request, services: Backend) -> Actor:
    if "authorization" in request.headers:
        scheme, _, token = request.headers["authorization"].partition(" ")
        actor = await _holder_of(token.strip(), services) if scheme.lower() == "bearer" else None
        if actor is None:
            raise Unauthenticated("bad_token", "The token is wrong or revoked. The owner token changes at each start.")
        return actor

    if session := request.cookies.get(COOKIE):
        async with services.pool.connection() as conn:
            actor = await sessions.holder_of(conn, session)
        if actor and (actor.id != OWNER_ID or services.owner_token):
            if request.method != "GET" and not _same(request.headers.get(CSRF_HEADER, ""), csrf_token(session)):
                raise Forbidden("bad_csrf_token", f"Send the session's token in {CSRF_HEADER}.")
            return actor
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

    def __init__(self, *roles: Role) -> None:
        self._roles = roles

    async def __call__(self, request: Request) -> Actor:
        actor = await authenticate(request, await backend_of(request))
        if actor.role not in self._roles:
            roles = ", ".join(self._roles)
            raise Forbidden("role_too_low", f"This needs one of the roles {roles}. Yours is {actor.role}.")
        return actor


Anyone = Annotated[Actor, Depends(_Allowing("intake", "viewer", "agent", "lead", "admin"))]
Submitter = Annotated[Actor, Depends(_Allowing("intake", "agent", "lead", "admin"))]
Viewer = Annotated[Actor, Depends(_Allowing("viewer", "agent", "lead", "admin"))]
Agent = Annotated[Actor, Depends(_Allowing("agent", "lead", "admin"))]
Lead = Annotated[Actor, Depends(_Allowing("lead", "admin"))]
Admin = Annotated[Actor, Depends(_Allowing("admin"))]
