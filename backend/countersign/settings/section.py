"""What every group of settings shares."""

from pydantic_settings import BaseSettings, SettingsConfigDict

PREFIX = "COUNTERSIGN_"


class Section(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True, protected_namespaces=())
