"""Zendesk."""

import base64
from typing import Annotated, Self

from pydantic import AnyHttpUrl, Field, SecretStr, field_validator, model_validator

from countersign.settings.section import PREFIX, Section

PerMinute = Annotated[int, Field(ge=1, le=1_000_000)]

_LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
# Zendesk signs with it when a webhook is tried before it is saved, and publishes it.
_PUBLIC_TEST_SECRET = base64.b64encode(b"this_secret_is_for_testing_only").decode()


class ZendeskSettings(Section):
    zendesk_url: AnyHttpUrl | None = None
    zendesk_client_id: str | None = None
    zendesk_client_secret: SecretStr | None = None
    zendesk_webhook_secret: SecretStr | None = None
    zendesk_tickets: bool = True
    zendesk_articles: bool = False
    zendesk_groups: str = ""
    zendesk_tags: str = ""
    zendesk_verified_channels: str = ""
    zendesk_poll_seconds: Annotated[float, Field(gt=0, le=3600)] = 15
    # Below the limits of the smallest plan, which the company's other apps share.
    zendesk_requests_per_minute: PerMinute = 150
    zendesk_updates_per_minute: PerMinute = 80
    zendesk_exports_per_minute: PerMinute = 8

    @field_validator("zendesk_url")
    @classmethod
    def _is_an_account(cls, url: AnyHttpUrl | None) -> AnyHttpUrl | None:
        if url and url.scheme != "https" and url.host not in _LOOPBACK:
            raise ValueError("the client's secret is sent there, so it must begin with https://")
        if url and (url.path != "/" or url.username or url.query or url.fragment):
            raise ValueError("give the account's address alone, as in https://example.zendesk.com")
        return url

    @field_validator("zendesk_client_secret", "zendesk_webhook_secret")
    @classmethod
    def _is_a_secret(cls, secret: SecretStr | None) -> SecretStr | None:
        text = secret.get_secret_value().strip() if secret else ""
        if text == _PUBLIC_TEST_SECRET:
            raise ValueError("that is Zendesk's public secret for tests. Save the webhook, and copy its own")
        return SecretStr(text) if text else None

    @model_validator(mode="after")
    def _zendesk_is_complete(self) -> Self:
        client = f"{PREFIX}ZENDESK_CLIENT_ID and {PREFIX}ZENDESK_CLIENT_SECRET"
        if bool(self.zendesk_client_id) != bool(self.zendesk_client_secret):
            raise ValueError(f"{client} go together. Set both, or neither")
        if not self.zendesk_url and (self.zendesk_client_id or self.zendesk_webhook_secret):
            raise ValueError(f"{PREFIX}ZENDESK_URL is not set, but other Zendesk settings are. Set it, or unset them")
        if self.zendesk_articles and not self.zendesk_client_id:
            raise ValueError(f"{PREFIX}ZENDESK_ARTICLES needs {client}")
        return self
