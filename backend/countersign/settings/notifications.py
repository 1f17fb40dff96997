"""Outgoing webhooks and Slack. Only the execute workers need these."""

from typing import Annotated, Self

from pydantic import AnyHttpUrl, Field, SecretStr, ValidationError, field_validator, model_validator

from countersign.settings.section import PREFIX, Section


class NotificationSettings(Section):
    events_url: AnyHttpUrl | None = None
    events_secret: SecretStr | None = None
    slack_url: SecretStr | None = None  # Whoever has the address can post.
    slack_remind_hours: Annotated[float, Field(ge=0, le=24 * 30)] = 4  # 0 switches the reminder off.

    @field_validator("slack_url")
    @classmethod
    def _slack_url_is_an_address(cls, url: SecretStr | None) -> SecretStr | None:
        try:
            return url and SecretStr(str(AnyHttpUrl(url.get_secret_value().strip())))
        except ValidationError:
            raise ValueError("it is not an address. Copy the incoming webhook's URL from Slack again") from None

    @model_validator(mode="after")
    def _events_are_signed(self) -> Self:
        if bool(self.events_url) != bool(self.events_secret):
            raise ValueError(f"{PREFIX}EVENTS_URL and {PREFIX}EVENTS_SECRET go together. Set both, or neither")
        return self
