"""The executors' credentials. Only the execute workers need them."""

from pydantic import AnyHttpUrl, SecretStr

from countersign.settings.section import Section


class PaymentSettings(Section):
    stripe_key: SecretStr | None = None
    stripe_url: AnyHttpUrl | None = None
