"""Signing in through the company's OpenID Connect provider."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from pydantic import BaseModel, Field

from countersign.access import codes, password_sign_in, provider_sign_in
from countersign.access.provider_sign_in import VISIT_LIFE, Departure
from countersign.access.tokens import new_token
from countersign.api import cookies
from countersign.api.callers import Anyone
from countersign.api.context import Backend, Services
from countersign.api.fields import Body, Short, Storable
from countersign.api.sessions import Code, OwnPassword
from countersign.domain.authority import OWNER_ID
from countersign.errors import Conflict
from countersign.integrations.oidc import Provider

public = APIRouter(prefix="/auth/provider", tags=["Sessions"], dependencies=[Depends(cookies.from_our_own_pages)])
router = APIRouter(tags=["Sessions"])


class ProviderStart(Body):
    link: Short | None = Field(None, description="A sign-in link's token, to connect the account to its holder.")
    code: Code | None = Field(None, description="With a link whose holder has an authenticator.")
    choose_account: bool = Field(False, description="Have the provider ask who this is, even if it knows.")


class ProviderAnswer(Body):
    state: Short
    code: Annotated[str, Field(max_length=10_000), Storable] | None = None
    error: Short | None = None


class ProviderAddress(BaseModel):
    url: str = Field(description="Send the browser here. It comes back to /sign-in/callback.")


def _provider_of(services: Backend) -> Provider:
    if services.provider is None:
        raise Conflict("no_provider", "No sign-in provider is set up.")
    return services.provider


def _departure(request: Request, response: Response, services: Backend) -> Departure:
    # Kept if it is there, so that two tabs can sign in at once.
    browser = request.cookies.get(cookies.BROWSER) or new_token()
    cookies.put(response, request, services, cookies.BROWSER, browser, VISIT_LIFE)
    return Departure(browser, provider_sign_in.redirect_uri(services.public_url or str(request.base_url)))


@public.post("/start")
async def start_provider_sign_in(
    body: ProviderStart, request: Request, response: Response, services: Services
) -> ProviderAddress:
    provider = _provider_of(services)
    if body.link:
        async with services.pool.connection() as conn:
            holder = await password_sign_in.link_holder(conn, body.link)
            if holder.id == OWNER_ID:
                raise Conflict("not_a_person", "The owner has no account at the provider. Invite yourself.")
            await codes.check(conn, services.code_key, holder.id, body.code)
    departure = replace(_departure(request, response, services), link=body.link, choose_account=body.choose_account)
    return ProviderAddress(url=await provider_sign_in.begin(services.pool, provider, departure))


@public.post("/finish", status_code=204)
async def finish_provider_sign_in(
    body: ProviderAnswer, request: Request, response: Response, services: Services
) -> None:
    """Takes what the provider put in the address. It works once, in the browser that started."""
    browser = request.cookies.get(cookies.BROWSER, "")
    token = await provider_sign_in.finish(
        services.pool, _provider_of(services), browser=browser, state=body.state, code=body.code, error=body.error
    )
    cookies.put(response, request, services, cookies.SESSION, token)


@router.post("/session/provider")
async def connect_provider(
    body: OwnPassword, request: Request, response: Response, caller: Anyone, services: Services
) -> ProviderAddress:
    """Connect your account at the provider to yourself."""
    provider = _provider_of(services)
    await password_sign_in.confirm_password(services.pool, caller.id, body.password)
    departure = replace(_departure(request, response, services), session=request.cookies[cookies.SESSION])
    return ProviderAddress(url=await provider_sign_in.begin(services.pool, provider, departure))
