"""Hands mail to the company's SMTP server."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass

import aiosmtplib

from countersign.integrations.mail.composing import Envelope
from countersign.integrations.mail.oauth import Tokens
from countersign.integrations.mail.servers import MailTrouble, Server

_SIGN_IN_FIRST = 530


@dataclass(frozen=True)
class Refusal:
    """The server works, and does not take the message for a recipient."""

    why: str
    for_good: bool


async def send(
    server: Server, tokens: Tokens | None, envelope: Envelope, before_data: Callable[[], Awaitable[None]]
) -> dict[str, Refusal]:
    """Returns those whom it was refused for. If the addressee is among them, nobody got it.

    Until `before_data` has been awaited, nobody can have got it.
    """
    recipients = [*filter(None, [envelope.to]), *envelope.cc]
    async with _session(server, tokens) as smtp:
        international = not envelope.content.isascii() or not all(map(str.isascii, recipients))
        if international and not smtp.supports_extension("smtputf8"):
            return dict.fromkeys(recipients, Refusal("The mail server takes only addresses in ASCII.", for_good=True))
        await _announce(smtp, server, envelope.sender, ["SMTPUTF8"] if international else [])
        refusals: dict[str, Refusal] = {}
        for address in recipients:
            try:
                await smtp.rcpt(address, encoding="utf-8")
            except aiosmtplib.SMTPRecipientRefused as error:
                if error.code == _SIGN_IN_FIRST:
                    raise MailTrouble(f"{server} wants a user to sign in.") from None
                refusals[address] = _refusal(error)
                if address == envelope.to:
                    return refusals
        if len(refusals) < len(recipients):
            await before_data()
            try:
                await smtp.data(envelope.content)
            except aiosmtplib.SMTPDataError as error:
                return dict.fromkeys(recipients, _refusal(error)) | refusals
        return refusals


def _refusal(error: aiosmtplib.SMTPResponseException) -> Refusal:
    why = f"The mail server answered {error.code}: {' '.join(error.message.split())[:300]}"
    return Refusal(why, for_good=error.code >= 500 and error.code != _SIGN_IN_FIRST)


async def probe(server: Server, tokens: Tokens | None, sender: str) -> None:
    """Goes as far as it can without a recipient."""
    async with _session(server, tokens) as smtp:
        await _announce(smtp, server, sender, [])


async def _announce(smtp: aiosmtplib.SMTP, server: Server, sender: str, options: list[str]) -> None:
    try:
        await smtp.mail(sender, options=options)
    except aiosmtplib.SMTPSenderRefused as error:
        if error.code == _SIGN_IN_FIRST:
            raise MailTrouble(f"{server} wants STARTTLS, or a user to sign in.") from None
        raise MailTrouble(f"{server} does not take mail from {sender} (status {error.code}).") from None


@contextlib.asynccontextmanager
async def _session(server: Server, tokens: Tokens | None) -> AsyncIterator[aiosmtplib.SMTP]:
    smtp = aiosmtplib.SMTP(
        hostname=server.host,
        port=server.port,
        use_tls=server.security == "tls",
        start_tls=False,
        tls_context=None if server.security == "none" else await asyncio.to_thread(server.tls_context),
        timeout=server.timeout,
    )
    try:
        await smtp.connect()
        await smtp.ehlo()
        if server.security == "starttls":
            if not smtp.supports_extension("starttls"):
                raise MailTrouble(f"{server} does not offer STARTTLS, so nothing was sent to it.")
            await smtp.starttls()
            await smtp.ehlo()
        await _sign_in(smtp, server, tokens)
        yield smtp
        # The message is delivered by now, however the goodbye goes.
        with contextlib.suppress(aiosmtplib.SMTPException, OSError):
            await smtp.quit(timeout=2)
    except aiosmtplib.SMTPResponseException as error:
        raise MailTrouble(f"{server} turned the connection away (status {error.code}).") from None
    except (aiosmtplib.SMTPException, OSError) as error:
        raise server.trouble(error) from None
    finally:
        smtp.close()


async def _sign_in(smtp: aiosmtplib.SMTP, server: Server, tokens: Tokens | None) -> None:
    if server.user is None:
        return
    if not smtp.supports_extension("auth"):
        raise MailTrouble(f"{server} offers no way to sign in over `{server.security}`.")
    try:
        if server.password:
            await smtp.login(server.user, server.password)
        elif tokens:
            await smtp.auth_xoauth2(server.user, await tokens.current())
    except aiosmtplib.SMTPAuthenticationError as error:
        if tokens:
            tokens.forget()
        given = "password" if server.password else "token"
        raise MailTrouble(f"{server} refused the user and {given} (status {error.code}).") from None
