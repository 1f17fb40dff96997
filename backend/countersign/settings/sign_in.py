"""The OpenID Connect provider, and the key that protects one-time codes. Only the API needs these."""

import re
from typing import Annotated, Self
from urllib.parse import urlsplit
from uuid import UUID

from pydantic import Field, SecretStr, field_validator, model_validator

from countersign.settings.section import PREFIX, Section

GOOGLE_ISSUER = "https://accounts.google.com"
_ENTRA_HOST = "login.microsoftonline.com"
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class SignInSettings(Section):
    oidc_client_id: str | None = None
    oidc_client_secret: SecretStr | None = None
    oidc_issuer: str | None = None
    oidc_google_domains: str | None = None  # With commas between.
    oidc_entra_tenant: UUID | None = None
    oidc_name: Annotated[str, Field(max_length=30)] | None = None
    code_key: Annotated[SecretStr, Field(min_length=32)] | None = None

    @property
    def issuer(self) -> str | None:
        """None while there is no provider."""
        if self.oidc_issuer:
            return self.oidc_issuer
        if self.oidc_entra_tenant:
            return f"https://{_ENTRA_HOST}/{self.oidc_entra_tenant}/v2.0"
        return GOOGLE_ISSUER if self.oidc_google_domains else None

    @property
    def google_domains(self) -> list[str]:
        return _domains_in(self.oidc_google_domains or "")

    @field_validator("oidc_issuer")
    @classmethod
    def _issuer_is_a_safe_address(cls, given: str | None) -> str | None:
        if given is None:
            return None
        issuer = given.strip().removesuffix("/.well-known/openid-configuration").rstrip("/")
        parts = urlsplit(issuer)
        is_safe = parts.scheme == "https" or (parts.scheme == "http" and parts.hostname in _LOOPBACK)
        if not (is_safe and parts.hostname) or parts.query or parts.fragment or parts.username:
            raise ValueError("it must be the provider's https address, such as https://id.acme.example")
        return issuer

    @field_validator("oidc_google_domains")
    @classmethod
    def _domains_are_domains(cls, given: str | None) -> str | None:
        if given is not None and not re.fullmatch(
            r"([a-z0-9-]+(\.[a-z0-9-]+)+,)+", ",".join([*_domains_in(given), ""])
        ):
            raise ValueError("it must be domains with commas between, such as acme.example")
        return given

    @model_validator(mode="after")
    def _provider_is_complete(self) -> Self:
        google, entra = f"{PREFIX}OIDC_GOOGLE_DOMAINS", f"{PREFIX}OIDC_ENTRA_TENANT"
        needed = (self.issuer, self.oidc_client_id, self.oidc_client_secret)
        if any(needed) and not all(needed):
            raise ValueError(
                f"A sign-in provider needs {PREFIX}OIDC_CLIENT_ID, {PREFIX}OIDC_CLIENT_SECRET, and one of "
                f"{google}, {entra} and {PREFIX}OIDC_ISSUER"
            )
        if self.oidc_google_domains and self.oidc_entra_tenant:
            raise ValueError(f"There can be one sign-in provider. Unset {google} or {entra}")
        host = urlsplit(self.issuer or "").hostname
        if host == urlsplit(GOOGLE_ISSUER).hostname and not self.oidc_google_domains:
            raise ValueError(f"Anyone can make a Google account. Set {google} to your Workspace's domain")
        if host == _ENTRA_HOST and self.issuer != f"https://{_ENTRA_HOST}/{self.oidc_entra_tenant}/v2.0":
            raise ValueError(f"For Entra, set {entra} to your tenant's id, and unset {PREFIX}OIDC_ISSUER")
        return self


def _domains_in(text: str) -> list[str]:
    return text.lower().replace(",", " ").split()
