"""Signing in and out of the console."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from pydantic import BaseModel, Field

from countersign.access import codes, password_sign_in, people, sessions
from countersign.access.codes import NewAuthenticator
from countersign.access.people import Person
from countersign.access.sessions import Method
from countersign.api import cookies
from countersign.api.callers import Anyone, EvenWithoutCode, csrf_token, refuse_a_password_alone, session_of
from countersign.api.context import Conn, Services
from countersign.api.fields import Body, Short, Storable
from countersign.domain.authority import OWNER_ID, Role

public = APIRouter(prefix="/auth", tags=["Sessions"], dependencies=[Depends(cookies.from_our_own_pages)])
router = APIRouter(tags=["Sessions"])

Password = Annotated[str, Field(max_length=256), Storable]
Code = Annotated[str, Field(max_length=32), Storable]


class Credentials(Body):
    email: Short
    password: Password
    code: Code | None = Field(None, description="Send it after the refusal `code_needed`.")


class Link(Body):
    token: Short


class LinkUse(Link):
    password: Password | None = None
    code: Code | None = None


class PasswordChange(Body):
    current_password: Password
    new_password: Password


class OwnPassword(Body):
    password: Password


class OwnCode(Body):
    code: Code


class CodeRemoval(OwnPassword, OwnCode):
    pass


class LinkHolder(BaseModel):
    name: str
    needs_password: bool
    needs_code: bool


class Session(BaseModel):
    id: str
    name: str
    role: Role
    csrf_token: str | None = Field(description="With a cookie, send this as X-CSRF-Token on all but GET.")
    method: Method | None = Field(None, description="Null for a token.")
    must_add_code: bool = Field(False, description="Until then, other routes refuse with `code_required`.")
    person: Person | None = Field(None, description="Null for the owner and for a key.")


@public.post("/sign-in", status_code=204)
async def sign_in(body: Credentials, request: Request, response: Response, services: Services) -> None:
    address = request.client.host if request.client else ""
    token = await password_sign_in.sign_in(
        services.pool, services.code_key, body.email, body.password, body.code, address=address
    )
    cookies.put(response, request, services, cookies.SESSION, token)


@public.post("/link-holder")
async def read_link(body: Link, conn: Conn) -> LinkHolder:
    """Whose link this is. Asking does not use it up."""
    holder = await password_sign_in.link_holder(conn, body.token)
    needs_code = await people.has_code(conn, holder.id)
    return LinkHolder(name=holder.name, needs_password=holder.id != OWNER_ID, needs_code=needs_code)


@public.post("/link", status_code=204)
async def use_link(body: LinkUse, request: Request, response: Response, services: Services, conn: Conn) -> None:
    token = await password_sign_in.use_link(conn, services.code_key, body.token, body.password, body.code)
    cookies.put(response, request, services, cookies.SESSION, token)


@router.get("/session")
async def get_session(request: Request, caller: EvenWithoutCode, conn: Conn) -> Session:
    shown = Session(id=caller.id, name=caller.name, role=caller.role, csrf_token=None)
    if session := await session_of(request, conn):
        shown.csrf_token = csrf_token(request.cookies[cookies.SESSION])
        shown.method, shown.must_add_code = session.method, session.must_add_code
        shown.person = None if caller.id == OWNER_ID else await people.find(conn, caller.id)
    return shown


@router.post("/session/password", status_code=204)
async def change_password(body: PasswordChange, request: Request, caller: Anyone, services: Services) -> None:
    """Change your own password. Your other sessions end."""
    session = request.cookies.get(cookies.SESSION, "")
    await password_sign_in.change_password(
        services.pool, caller.id, body.current_password, body.new_password, session=session
    )


@router.post("/session/code")
async def begin_code(
    body: OwnPassword, request: Request, caller: EvenWithoutCode, services: Services
) -> NewAuthenticator:
    """A secret for your authenticator app. It counts once you confirm it."""
    await refuse_a_password_alone(request, services)
    await password_sign_in.confirm_password(services.pool, caller.id, body.password)
    async with services.pool.connection() as conn:
        return await codes.begin(conn, services.code_key, await people.find(conn, caller.id))


@router.post("/session/code/confirmation", status_code=204)
async def confirm_code(
    body: OwnCode, request: Request, caller: EvenWithoutCode, conn: Conn, services: Services
) -> None:
    """Your other sessions end."""
    await codes.confirm(conn, services.code_key, caller.id, body.code, session=request.cookies.get(cookies.SESSION, ""))


@router.post("/session/code/removal", status_code=204)
async def remove_code(body: CodeRemoval, request: Request, caller: Anyone, services: Services) -> None:
    """Your other sessions end."""
    await password_sign_in.confirm_password(services.pool, caller.id, body.password)
    async with services.pool.connection() as conn:
        await codes.check(conn, services.code_key, caller.id, body.code)
        await codes.remove(conn, caller.id, by=caller.id, session=request.cookies[cookies.SESSION])


@router.delete("/session", status_code=204)
async def sign_out(request: Request, response: Response, _: EvenWithoutCode, conn: Conn) -> None:
    await sessions.sign_out(conn, request.cookies.get(cookies.SESSION, ""))
    response.delete_cookie(cookies.SESSION)
