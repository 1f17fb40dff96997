"""The company's mail account, from the settings."""

from dataclasses import dataclass
from typing import Self

from pydantic import SecretStr

from countersign.integrations.mail.letter import Trust
from countersign.integrations.mail.oauth import Tokens, TokenStore
from countersign.integrations.mail.servers import Server
from countersign.settings.mail import MailSettings

_IMAP_PORTS = {"tls": 993, "starttls": 143, "none": 143}
_SMTP_PORTS = {"tls": 465, "starttls": 587, "none": 25}


@dataclass(frozen=True)
class Account:
    address: str
    name: str
    trust: Trust
    imap: Server | None
    smtp: Server | None
    tokens: Tokens | None
    inbox: str
    sent_folder: str | None  # None to ask the server.
    read_every_seconds: float
    replies_per_day: int

    @classmethod
    def of(cls, settings: MailSettings, store: TokenStore | None = None) -> Self:
        return cls(
            address=settings.mail_address or "",
            name=settings.mail_name,
            trust=trust_of(settings),
            imap=_imap(settings),
            smtp=_smtp(settings),
            tokens=_tokens(settings, store),
            inbox=settings.imap_folder,
            sent_folder=settings.imap_sent_folder,
            read_every_seconds=settings.imap_poll_seconds,
            replies_per_day=settings.mail_replies_per_day,
        )


def trust_of(settings: MailSettings) -> Trust:
    return Trust(settings.own_addresses, settings.mail_authserv_id, settings.mail_trust_topmost_result)


def _imap(settings: MailSettings) -> Server | None:
    if not settings.imap_host:
        return None
    return Server(
        host=settings.imap_host,
        port=settings.imap_port or _IMAP_PORTS[settings.imap_security],
        security=settings.imap_security,
        user=settings.imap_user or settings.mail_address,
        password=_revealed(settings.imap_password),
        ca_file=settings.mail_ca_file,
        timeout=settings.mail_timeout,
    )


def _smtp(settings: MailSettings) -> Server | None:
    if not settings.smtp_host:
        return None
    return Server(
        host=settings.smtp_host,
        port=settings.smtp_port or _SMTP_PORTS[settings.smtp_security],
        security=settings.smtp_security,
        # A relay that was given no user must not be shown the mailbox's token.
        user=settings.smtp_user or (settings.mail_address if settings.smtp_password else None),
        password=_revealed(settings.smtp_password),
        ca_file=settings.mail_ca_file,
        timeout=settings.mail_timeout,
    )


def _tokens(settings: MailSettings, store: TokenStore | None) -> Tokens | None:
    if not (settings.mail_oauth_token_url and settings.mail_oauth_client_id):
        return None
    return Tokens(
        url=str(settings.mail_oauth_token_url),
        client_id=settings.mail_oauth_client_id,
        client_secret=_revealed(settings.mail_oauth_client_secret),
        refresh_token=_revealed(settings.mail_oauth_refresh_token),
        scope=settings.mail_oauth_scope,
        timeout=settings.mail_timeout,
        store=store,
    )


def _revealed(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value() if secret else None
