"""Logs, metrics and traces."""

import re
from typing import Annotated, Literal

from pydantic import AnyHttpUrl, Field, SecretStr, field_validator

from countersign.settings.section import Section

_HEADER = re.compile(r" *([A-Za-z0-9_-]+) *= *([!-~][ -~]*?) *")


class OperatingSettings(Section):
    log_format: Literal["text", "json"] = "text"
    log_level: Literal["debug", "info", "warning", "error"] = "warning"

    worker_host: str = "127.0.0.1"
    worker_port: Annotated[int, Field(ge=0, le=65535)] | None = None

    otlp_url: AnyHttpUrl | None = None
    otlp_headers: SecretStr | None = None

    @property
    def collector_headers(self) -> dict[str, str]:
        return _headers_in(self.otlp_headers)

    @field_validator("log_format", "log_level", mode="before")
    @classmethod
    def _in_any_case(cls, word: str) -> str:
        return word.lower()

    @field_validator("otlp_headers")
    @classmethod
    def _headers_can_be_sent(cls, headers: SecretStr | None) -> SecretStr | None:
        _headers_in(headers)
        return headers


def _headers_in(setting: SecretStr | None) -> dict[str, str]:
    headers = {}
    for pair in setting.get_secret_value().split(",") if setting else ():
        if not (header := _HEADER.fullmatch(pair)):
            raise ValueError("write it as name=value, in ASCII, with commas between headers")
        headers[header[1]] = header[2]
    return headers
