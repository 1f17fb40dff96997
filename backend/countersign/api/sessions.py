"""Signing in and out of the console."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from pydantic import BaseModel, Field

from countersign.access import sessions
from countersign.api.callers import COOKIE, Anyone, csrf_token
from countersign.api.context import Backend, Conn, Services
from countersign.api.fields import Body, Short, Storable
from countersign.domain.authority import OWNER_ID, Role
from countersign.errors import Forbidden


async def _from_our_own_pages(request: Request) -> None:
    """There is no session yet to hold a CSRF token, and another site must not sign a browser in to its account."""
    if request.headers.get("sec-fetch-site", "same-origin") not in ("same-origin", "none"):
        raise Forbidden("cross_site", "Sign in from the console's own page.")


public = APIRouter(prefix="/auth", tags=["Sessions"], dependencies=[Depends(_from_our_own_pages)])
router = APIRouter(tags=["Sessions"])

Password = Annotated[str, Field(max_length=256), Storable]


class Credentials(Body):
    email: Short
    password: Password


class Link(Body):
    token: Short


class LinkUse(Link):
    password: Password | None = None


class PasswordChange(Body):
    current_password: Password
    new_password: Password


class LinkHolder(BaseModel):
    name: str
    needs_password: bool


class Session(BaseModel):
    id: str
    name: str
    role: Role
    csrf_token: str | None = Field(description="With a cookie, send this as X-CSRF-Token on all but GET.")


def _set_cookie(response: Response, request: Request, services: Backend, token: str) -> None:
    secure = request.scope["scheme"] == "https" or (services.public_url or "").startswith("https:")
    life = int(sessions.SESSION_LIFE.total_seconds())
    response.set_cookie(COOKIE, token, max_age=life, httponly=True, samesite="strict", secure=secure)


@public.post("/sign-in", status_code=204)
async def sign_in(body: Credentials, request: Request, response: Response, services: Services) -> None:
    address = request.client.host if request.client else ""
    token = await sessions.sign_in(services.pool, body.email, body.password, address=address)
    _set_cookie(response, request, services, token)


@public.post("/link-holder")
async def read_link(body: Link, conn: Conn) -> LinkHolder:
    """Whose link this is. Asking does not use it up."""
    holder = await sessions.link_holder(conn, body.token)
    return LinkHolder(name=holder.name, needs_password=holder.id != OWNER_ID)


@public.post("/link", status_code=204)
async def use_link(body: LinkUse, request: Request, response: Response, services: Services, conn: Conn) -> None:
    _set_cookie(response, request, services, await sessions.use_link(conn, body.token, body.password))


@router.get("/session")
async def get_session(request: Request, caller: Anyone) -> Session:
    cookie = None if "authorization" in request.headers else request.cookies[COOKIE]
    return Session(id=caller.id, name=caller.name, role=caller.role, csrf_token=cookie and csrf_token(cookie))


@router.post("/session/password", status_code=204)
async def change_password(body: PasswordChange, request: Request, caller: Anyone, services: Services) -> None:
    """Change your own password. Your other sessions end."""
    session = request.cookies.get(COOKIE, "")
    await sessions.change_password(services.pool, caller.id, body.current_password, body.new_password, session=session)


@router.delete("/session", status_code=204)
async def sign_out(request: Request, response: Response, _: Anyone, conn: Conn) -> None:
    await sessions.sign_out(conn, request.cookies.get(COOKIE, ""))
    response.delete_cookie(COOKIE)
