"""An OpenID Connect provider, through Authlib: the code flow with PKCE, and a checked ID token."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import httpx2

from countersign.settings.section import PREFIX
from countersign.settings.sign_in import GOOGLE_ISSUER, SignInSettings

if TYPE_CHECKING:
    from authlib.integrations.starlette_client import StarletteOAuth2App

_TIMEOUT_SECONDS = 15
_METADATA_LIFE_SECONDS = 3600
_ENDPOINTS = ("authorization_endpoint", "token_endpoint", "jwks_uri")
_CLIENT_ERRORS = ("invalid_client", "unauthorized_client")


class ProviderTrouble(Exception):
    """The message is fit for anyone, and quotes nothing that the provider said."""


class CodeRefused(ProviderTrouble):
    pass


@dataclass(frozen=True)
class Visit:
    """What a browser's return from the provider is checked against."""

    nonce: str
    verifier: str
    redirect_uri: str


@dataclass(frozen=True)
class Account:
    subject: str
    is_in_our_organisation: bool
    verified_email: str | None  # None unless the provider vouches for it.


class Provider:
    def __init__(self, settings: SignInSettings, issuer: str) -> None:
        self.issuer = issuer
        usual_name = "Google" if settings.google_domains else "Microsoft" if settings.oidc_entra_tenant else None
        self.name = settings.oidc_name or usual_name or "single sign-on"
        self._settings = settings
        self._client: StarletteOAuth2App | None = None
        self._good_until = 0.0

    @classmethod
    def configured(cls, settings: SignInSettings) -> Self | None:
        return cls(settings, settings.issuer) if settings.issuer else None

    async def sign_in_url(self, state: str, visit: Visit, *, choose_account: bool) -> str:
        """Without `choose_account`, the provider may use whichever account the browser is signed in to."""
        extras = {}
        if choose_account:
            extras["prompt"] = "select_account" if self.issuer == GOOGLE_ISSUER else "login"
        if domains := self._settings.google_domains:
            extras["hd"] = domains[0] if len(domains) == 1 else "*"  # Only a hint. The token's `hd` decides.
        async with self._talking() as client:
            made = await client.create_authorization_url(
                visit.redirect_uri, state=state, nonce=visit.nonce, code_verifier=visit.verifier, **extras
            )
        return str(made["url"])

    async def account_for(self, code: str, visit: Visit) -> Account:
        async with self._talking() as client:
            token = await client.fetch_access_token(visit.redirect_uri, code=code, code_verifier=visit.verifier)
            issuers = [client.server_metadata["issuer"]]
            if self.issuer == GOOGLE_ISSUER:
                issuers.append(GOOGLE_ISSUER.removeprefix("https://"))
            claims = await client.parse_id_token(token, visit.nonce, {"iss": {"values": issuers}})
            if not (claims and _is_plain_text(claims["sub"])):
                raise ProviderTrouble("The provider sent no ID token that names an account.")
            if tenant := self._settings.oidc_entra_tenant:
                # An Entra address can be changed to anyone's, so it is never used.
                return Account(claims["sub"], claims.get("tid") == str(tenant), None)
            if domains := self._settings.google_domains:
                return Account(claims["sub"], str(claims.get("hd")).lower() in domains, _verified_email(claims))
            # The standard lets a provider keep the address out of the ID token.
            if "email_verified" not in claims and "userinfo_endpoint" in client.server_metadata:
                profile = await client.userinfo(token={**token, "userinfo": claims})
                return Account(claims["sub"], True, _verified_email(profile))
            return Account(claims["sub"], True, _verified_email(claims))

    async def probe(self, redirect_uri: str) -> None:
        """Raises `ProviderTrouble` unless it has keys, and refuses a made-up code for the code's sake alone."""
        async with self._talking() as client:
            if "S256" not in client.server_metadata.get("code_challenge_methods_supported", ["S256"]):
                raise ProviderTrouble("The provider does not offer PKCE with S256. Turn that on there.")
            if not (await client.fetch_jwk_set()).get("keys"):
                raise ProviderTrouble("The provider publishes no signing keys. Give it an RS256 key.")
        with contextlib.suppress(CodeRefused):
            await self.account_for("preflight", Visit("preflight", "preflight" * 5, redirect_uri))

    @contextlib.asynccontextmanager
    async def _talking(self) -> AsyncIterator["StarletteOAuth2App"]:
        # Slow to import, so only those who use it pay.
        from authlib.common.errors import AuthlibBaseError
        from authlib.integrations.base_client import InvalidIDTokenError, MismatchingIssuerError
        from joserfc.errors import JoseError

        check_the_issuer = f"Check {PREFIX}OIDC_ISSUER, or the tenant's id."
        try:
            async with asyncio.timeout(_TIMEOUT_SECONDS):
                yield await self._discovered()
        except (httpx2.TransportError, TimeoutError) as error:
            raise ProviderTrouble("The provider could not be reached. Try again in a moment.") from error
        except httpx2.HTTPStatusError as error:
            advice = "Try again in a moment." if error.response.is_server_error else check_the_issuer
            raise ProviderTrouble(f"The provider answered {error.response.status_code}. {advice}") from error
        except MismatchingIssuerError as error:
            raise ProviderTrouble(f"The provider calls itself by another address. {check_the_issuer}") from error
        except (InvalidIDTokenError, JoseError) as error:
            raise ProviderTrouble(
                "The provider's ID token is not valid: its signature, issuer, audience, nonce or time is wrong."
            ) from error
        except AuthlibBaseError as error:
            if error.error in _CLIENT_ERRORS:
                raise ProviderTrouble(
                    f"The provider refused Countersign itself. Check {PREFIX}OIDC_CLIENT_ID, and that "
                    f"{PREFIX}OIDC_CLIENT_SECRET is right and has not expired."
                ) from error
            raise CodeRefused("The provider did not accept this sign-in. Start again.") from error
        except (httpx2.HTTPError, httpx2.InvalidURL, ValueError, KeyError, TypeError, AttributeError) as error:
            raise ProviderTrouble(f"The provider's answer is not OpenID Connect. {check_the_issuer}") from error

    async def _discovered(self) -> "StarletteOAuth2App":
        """Authlib keeps the metadata and the keys for as long as its client lives, and a key may be withdrawn."""
        from authlib.integrations.starlette_client import OAuth

        if self._client and time.monotonic() < self._good_until:
            return self._client
        secret = self._settings.oidc_client_secret
        client: StarletteOAuth2App = OAuth().register(
            "provider",
            client_id=(self._settings.oidc_client_id or "").strip(),
            client_secret=secret and secret.get_secret_value().strip(),
            server_metadata_url=f"{self.issuer}/.well-known/openid-configuration",
            client_kwargs={"scope": "openid email", "code_challenge_method": "S256", "timeout": _TIMEOUT_SECONDS},
        )
        metadata = await client.load_server_metadata()
        schemes = ("https://",) if self.issuer.startswith("https:") else ("https://", "http://")
        if not all(metadata[name].startswith(schemes) for name in _ENDPOINTS):
            raise ProviderTrouble("The provider names an endpoint that is not https. Correct its public address.")
        metadata["id_token_signing_alg_values_supported"] = ["RS256"]
        if "client_secret_basic" not in metadata.get("token_endpoint_auth_methods_supported", ["client_secret_basic"]):
            client.client_kwargs["token_endpoint_auth_method"] = "client_secret_post"
        self._client, self._good_until = client, time.monotonic() + _METADATA_LIFE_SECONDS
        return client


def _verified_email(claims: Mapping[str, Any]) -> str | None:
    # Some providers send the word, not the boolean.
    is_verified = claims.get("email_verified") in (True, "true")
    return claims["email"] if is_verified and _is_plain_text(claims.get("email")) else None


def _is_plain_text(claim: object) -> bool:
    return isinstance(claim, str) and 0 < len(claim) <= 320 and claim.isprintable()
