"""How actions are carried out. Only the execute workers need the credentials."""

from typing import Annotated, Self

from pydantic import AnyHttpUrl, Field, SecretStr, field_validator, model_validator

from countersign.settings.section import PREFIX, Section


class PaymentSettings(Section):
    stripe_key: SecretStr | None = None
    stripe_url: AnyHttpUrl | None = None
    executor_url: AnyHttpUrl | None = None
    executor_secret: SecretStr | None = None
    executor_timeout: Annotated[float, Field(gt=0, le=120)] = 20
    # If unset, it is on for the demo company alone. `serve` reads it, and stores it for the workers.
    local_ledger: bool | None = None

    @field_validator("stripe_key")
    @classmethod
    def _is_a_secret_key(cls, key: SecretStr | None) -> SecretStr | None:
        if key is None:
            return None
        text = key.get_secret_value().strip()
        if not (text.startswith(("sk_", "rk_")) and text.isascii() and text.replace("_", "").isalnum()):
            raise ValueError("it is not a secret key (sk_...) or a restricted key (rk_...). Copy it again")
        return SecretStr(text)

    @model_validator(mode="after")
    def _the_webhook_is_signed(self) -> Self:
        if bool(self.executor_url) != bool(self.executor_secret):
            raise ValueError(f"{PREFIX}EXECUTOR_URL and {PREFIX}EXECUTOR_SECRET go together. Set both, or neither")
        return self
