"""The mailbox."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AnyHttpUrl, Field, SecretStr, field_validator, model_validator

from countersign.settings.section import PREFIX, Section

Port = Annotated[int, Field(ge=1, le=65_535)]
Line = Annotated[str, Field(max_length=320, pattern=r"^[^\x00-\x1f\x7f]*$")]
Host = Annotated[str, Field(max_length=253)]

_ADDRESS = re.compile(r"[a-z0-9!#$%&'*+/=?^_`{|}~.-]+@[a-z0-9-]+(\.[a-z0-9-]+)*")
_HOST = re.compile(r"[\w-]{1,63}(\.[\w-]{1,63})*\.?|[0-9a-fA-F]*(:[0-9a-fA-F]*){2,7}")
_LOOPBACK = ("localhost", "127.0.0.1", "[::1]")


class MailSettings(Section):
    mail_address: str | None = None
    mail_name: Line = ""
    mail_aliases: str = ""
    mail_authserv_id: Line | None = None
    mail_trust_topmost_result: bool = False
    mail_replies_per_day: Annotated[int, Field(ge=1, le=10_000)] = 10
    mail_ca_file: Path | None = None
    mail_timeout: Annotated[float, Field(gt=0, le=600)] = 30

    imap_host: Host | None = None
    imap_port: Port | None = None
    imap_security: Literal["tls", "starttls", "none"] = "tls"
    imap_user: Line | None = None
    imap_password: SecretStr | None = None
    imap_folder: Line = "INBOX"
    imap_sent_folder: Line | None = None
    imap_poll_seconds: Annotated[float, Field(gt=0, le=3600)] = 15

    smtp_host: Host | None = None
    smtp_port: Port | None = None
    smtp_security: Literal["tls", "starttls", "none"] = "starttls"
    smtp_user: Line | None = None
    smtp_password: SecretStr | None = None

    mail_oauth_token_url: AnyHttpUrl | None = None
    mail_oauth_client_id: Line | None = None
    mail_oauth_client_secret: SecretStr | None = None
    mail_oauth_refresh_token: SecretStr | None = None
    mail_oauth_scope: Line | None = None

    @property
    def own_addresses(self) -> frozenset[str]:
        return frozenset(filter(None, [self.mail_address, *self.mail_aliases.split(",")]))

    @field_validator("mail_address")
    @classmethod
    def _is_an_address(cls, text: str | None) -> str | None:
        return text and _address(text)

    @field_validator("mail_aliases")
    @classmethod
    def _are_addresses(cls, text: str) -> str:
        return ",".join(_address(each) for each in re.split(r"[,;\s]+", text) if each)

    @field_validator("imap_host", "smtp_host")
    @classmethod
    def _is_a_host(cls, host: str | None) -> str | None:
        if host and not _HOST.fullmatch(host.strip()):
            raise ValueError("give the server's name alone, as in mail.example.com. The port has a setting of its own")
        return host and host.strip()

    @field_validator("imap_password", "smtp_password", "mail_oauth_client_secret", "mail_oauth_refresh_token")
    @classmethod
    def _is_one_line(cls, secret: SecretStr | None) -> SecretStr | None:
        text = secret.get_secret_value().strip("\r\n") if secret else ""
        if not text.isprintable():
            raise ValueError("it holds a line break or a control character. Copy it again")
        return SecretStr(text) if text else None

    @field_validator("mail_oauth_token_url")
    @classmethod
    def _is_encrypted(cls, url: AnyHttpUrl | None) -> AnyHttpUrl | None:
        if url and url.scheme != "https" and url.host not in _LOOPBACK:
            raise ValueError("the client's secret is sent there, so it must begin with https://")
        return url

    @model_validator(mode="after")
    def _mail_is_complete(self) -> Self:
        oauth = f"{PREFIX}MAIL_OAUTH_TOKEN_URL"
        grant = self.mail_oauth_client_secret or self.mail_oauth_refresh_token
        if (self.imap_host or self.smtp_host) and not self.mail_address:
            raise ValueError(f"A mail server is set, but {PREFIX}MAIL_ADDRESS, which customers write to, is not")
        if not self.imap_host and (self.imap_user or self.imap_password):
            raise ValueError(f"{PREFIX}IMAP_HOST is not set, but other IMAP settings are. Set it, or unset them")
        if not self.smtp_host and (self.smtp_user or self.smtp_password):
            raise ValueError(f"{PREFIX}SMTP_HOST is not set, but other SMTP settings are. Set it, or unset them")
        if self.imap_host and not (self.imap_password or self.mail_oauth_token_url):
            raise ValueError(f"{PREFIX}IMAP_HOST needs {PREFIX}IMAP_PASSWORD, or {oauth}")
        if self.smtp_user and not (self.smtp_password or self.mail_oauth_token_url):
            raise ValueError(f"{PREFIX}SMTP_USER needs {PREFIX}SMTP_PASSWORD, or {oauth}")
        if len({bool(each) for each in (self.mail_oauth_token_url, self.mail_oauth_client_id, grant)}) > 1:
            raise ValueError(
                f"OAuth needs {oauth}, {PREFIX}MAIL_OAUTH_CLIENT_ID, and {PREFIX}MAIL_OAUTH_REFRESH_TOKEN or "
                f"{PREFIX}MAIL_OAUTH_CLIENT_SECRET or both"
            )
        if self.mail_authserv_id and self.mail_trust_topmost_result:
            raise ValueError(f"Set {PREFIX}MAIL_AUTHSERV_ID or {PREFIX}MAIL_TRUST_TOPMOST_RESULT, and not both")
        return self


def _address(text: str) -> str:
    if not _ADDRESS.fullmatch(address := text.strip().lower()):
        raise ValueError("give a bare address in ASCII, as in support@example.com")
    return address
