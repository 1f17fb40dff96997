"""Chatwoot."""

from typing import Annotated, Self

from pydantic import AnyHttpUrl, Field, SecretStr, field_validator, model_validator

from countersign.settings.section import PREFIX, Section

_LOOPBACK = ("localhost", "127.0.0.1", "[::1]")


class ChatwootSettings(Section):
    chatwoot_url: AnyHttpUrl | None = None
    chatwoot_account: Annotated[int, Field(ge=1)] | None = None
    chatwoot_token: SecretStr | None = None
    chatwoot_webhook_secret: SecretStr | None = None
    chatwoot_tickets: bool = True
    chatwoot_articles: bool = False
    chatwoot_inboxes: str = ""
    chatwoot_labels: str = ""
    chatwoot_poll_seconds: Annotated[float, Field(gt=0, le=3600)] = 10
    # A fifth of what Chatwoot allows one address, since each worker counts by itself.
    chatwoot_requests_per_minute: Annotated[int, Field(ge=1, le=1_000_000)] = 600

    @field_validator("chatwoot_url")
    @classmethod
    def _is_a_server(cls, url: AnyHttpUrl | None) -> AnyHttpUrl | None:
        if url and url.scheme != "https" and url.host not in _LOOPBACK:
            raise ValueError("the token is sent there, so it must begin with https://")
        if url and (url.path != "/" or url.username or url.query or url.fragment):
            raise ValueError("give the server's address alone, as in https://app.chatwoot.com")
        return url

    @field_validator("chatwoot_token", "chatwoot_webhook_secret")
    @classmethod
    def _is_a_token(cls, secret: SecretStr | None) -> SecretStr | None:
        text = secret.get_secret_value().strip() if secret else ""
        if not (text.isascii() and text.isprintable()):
            raise ValueError("it holds a line break or a character that Chatwoot does not use. Copy it again")
        return SecretStr(text) if text else None

    @model_validator(mode="after")
    def _chatwoot_is_complete(self) -> Self:
        place = f"{PREFIX}CHATWOOT_URL and {PREFIX}CHATWOOT_ACCOUNT"
        if bool(self.chatwoot_url) != bool(self.chatwoot_account):
            raise ValueError(f"{place} go together. Set both, or neither")
        if not self.chatwoot_url and (self.chatwoot_token or self.chatwoot_webhook_secret):
            raise ValueError(f"{place} are not set, but other Chatwoot settings are. Set them, or unset the others")
        if self.chatwoot_articles and not self.chatwoot_token:
            raise ValueError(f"{PREFIX}CHATWOOT_ARTICLES needs {PREFIX}CHATWOOT_TOKEN")
        return self
