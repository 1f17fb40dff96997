"""The settings, from `COUNTERSIGN_*` environment variables."""

import contextlib
import os
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Self

from pydantic import AnyHttpUrl, Field, SecretStr, ValidationError, field_validator, model_validator
from pydantic_settings import SettingsError

from countersign.errors import SetupError
from countersign.settings.chatwoot import ChatwootSettings
from countersign.settings.limits import LimitSettings
from countersign.settings.mail import MailSettings
from countersign.settings.notifications import NotificationSettings
from countersign.settings.operating import OperatingSettings
from countersign.settings.payments import PaymentSettings
from countersign.settings.section import PREFIX as PREFIX
from countersign.settings.sign_in import SignInSettings
from countersign.settings.sources import SourceSettings
from countersign.settings.zendesk import ZendeskSettings

_TRACING_SWITCHES = (
    "LANGSMITH_TRACING",
    "LANGSMITH_TRACING_V2",
    "LANGCHAIN_TRACING",
    "LANGCHAIN_TRACING_V2",
    "LANGCHAIN_HANDLER",
)

# Each vendor has its own words, such as none, minimal and low.
ReasoningEffort = Annotated[str, Field(pattern=r"^[a-z]+$")]
Dollars = Annotated[Decimal, Field(ge=0, le=1_000_000)]


class Settings(
    OperatingSettings,
    LimitSettings,
    NotificationSettings,
    MailSettings,
    PaymentSettings,
    SignInSettings,
    SourceSettings,
    ZendeskSettings,
    ChatwootSettings,
):
    home: Path | None = None
    database_url: SecretStr | None = None
    investigator_database_url: SecretStr | None = None
    query_database_url: SecretStr | None = None
    executor_database_url: SecretStr | None = None
    redis_url: SecretStr | None = None
    public_url: AnyHttpUrl | None = None
    owner_token: bool = True
    langsmith: bool = False

    model: str | None = None
    model_url: AnyHttpUrl | None = None
    model_key: SecretStr | None = None
    sql_model: str | None = None
    backup_model: str | None = None
    backup_model_url: AnyHttpUrl | None = None
    backup_model_key: SecretStr | None = None
    model_reasoning_effort: ReasoningEffort | None = None
    sql_model_reasoning_effort: ReasoningEffort | None = None
    backup_model_reasoning_effort: ReasoningEffort | None = None
    model_timeout: Annotated[float, Field(gt=0, le=3600)] = 30
    model_max_tokens: Annotated[int, Field(ge=16, le=1_000_000)] = 2000
    # For each model, US dollars for a million tokens: input, cached input, output.
    model_prices: dict[str, tuple[Dollars, Dollars, Dollars]] = Field(default_factory=dict)

    @property
    def role_conninfos(self) -> dict[str, str]:
        """The database roles that were given one by one, for a worker."""
        urls = {
            "investigator": self.investigator_database_url,
            "query": self.query_database_url,
            "executor": self.executor_database_url,
        }
        return {role: url.get_secret_value() for role, url in urls.items() if url}

    guard_model: str | None = None
    guard_model_url: AnyHttpUrl | None = None
    guard_model_key: SecretStr | None = None

    @field_validator("model_key", "backup_model_key", "guard_model_key")
    @classmethod
    def _key_fits_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        text = key.get_secret_value().strip() if key else ""
        if not (text.isascii() and text.isprintable()):
            raise ValueError("it holds a line break or a character that no key has. Copy it again")
        return SecretStr(text) if text else None

    @model_validator(mode="after")
    def _models_are_complete(self) -> Self:
        if not self.model and (self.model_url or self.sql_model or self.backup_model):
            raise ValueError(f"{PREFIX}MODEL is not set, but other model settings are. Set it, or unset them")
        if self.model and not (self.model_url or self.model_key):
            raise ValueError(f"{PREFIX}MODEL needs {PREFIX}MODEL_URL for its server, or {PREFIX}MODEL_KEY for OpenAI")
        if self.backup_model and not (self.backup_model_url or self.backup_model_key):
            raise ValueError(f"{PREFIX}BACKUP_MODEL needs {PREFIX}BACKUP_MODEL_URL or {PREFIX}BACKUP_MODEL_KEY")
        if bool(self.guard_model) != bool(self.guard_model_url):
            raise ValueError(f"{PREFIX}GUARD_MODEL and {PREFIX}GUARD_MODEL_URL go together. Set both, or neither")
        return self


def load_settings() -> Settings:
    try:
        return Settings()
    except SettingsError as error:
        raise SetupError(f"A {PREFIX} setting that takes JSON does not hold JSON: {error}.") from None
    except ValidationError as error:
        # Never the value: it may be a key.
        problems = [
            f"{PREFIX}{str(problem['loc'][0]).upper()}: {problem['msg']}."
            if problem["loc"]
            else f"{problem['msg'].removeprefix('Value error, ')}."
            for problem in error.errors()
        ]
        raise SetupError("\n".join(problems)) from None


def drop_stray_tracing() -> None:
    """LangChain uploads every ticket when it finds one of these variables, which may be meant for another program."""
    with contextlib.suppress(SetupError):
        if load_settings().langsmith:
            return
    for name in _TRACING_SWITCHES:
        os.environ.pop(name, None)
