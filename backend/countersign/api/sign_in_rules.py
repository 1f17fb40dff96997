"""Which ways of signing in are open."""

from fastapi import APIRouter, Request
from pydantic import BaseModel

from countersign.access import people, sign_in_rules
from countersign.access.sign_in_rules import SignInRules
from countersign.api.callers import Admin, Viewer, session_of
from countersign.api.context import Conn, Services
from countersign.api.fields import Body
from countersign.errors import Conflict

public = APIRouter(prefix="/auth", tags=["Sessions"])
router = APIRouter(tags=["People and keys"])


class ProviderName(BaseModel):
    name: str
    issuer: str


class SignInMethods(BaseModel):
    passwords: bool
    provider: ProviderName | None


class SignInRulesChange(Body):
    passwords: bool | None = None
    code_required: bool | None = None


@public.get("/methods")
async def get_sign_in_methods(services: Services, conn: Conn) -> SignInMethods:
    provider = services.provider and ProviderName(name=services.provider.name, issuer=services.provider.issuer)
    return SignInMethods(passwords=(await sign_in_rules.read(conn)).passwords, provider=provider)


@router.get("/sign-in-rules")
async def get_sign_in_rules(_: Viewer, conn: Conn) -> SignInRules:
    return await sign_in_rules.read(conn)


@router.post("/sign-in-rules")
async def change_sign_in_rules(
    body: SignInRulesChange, request: Request, caller: Admin, conn: Conn, services: Services
) -> SignInRules:
    """Send only what should change. You must meet a rule yourself to set it, so an admin can always get in."""
    session = await session_of(request, conn)
    if not (session and session.method == "provider"):
        if body.passwords is False:
            raise Conflict("would_lock_out", "Sign in through the provider first, to show that you can.")
        if body.code_required and not (session and await people.has_code(conn, caller.id)):
            raise Conflict("would_lock_out", "First sign in with your own account, and add a code to it.")
    return await sign_in_rules.change(
        conn,
        passwords=body.passwords,
        code_required=body.code_required,
        issuer=services.settings.issuer,
        key=services.code_key,
        by=caller.id,
    )
