"""Hands mail to the company's SMTP server."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

import aiosmtplib

from countersign.channels.mail.client.composing import Envelope
from countersign.channels.mail.client.oauth import Tokens
from countersign.channels.mail.client.servers import MailTrouble, Server

_SIGN_IN_FIRST = 530


class Refused(Exception):
    """The server works, and does not take this message."""

    def __init__(self, why: str, *, for_good: bool) -> None:
        super().__init__(why)
        self.for_good = for_good


async def send(server: Server, tokens: Tokens | None, envelope: Envelope) -> None:
    async with _session(server, tokens) as smtp:
        international = not envelope.to.isascii()
        if international and not smtp.supports_extension("smtputf8"):
            raise Refused("The mail server takes only addresses in ASCII.", for_good=True)
        await _announce(smtp, server, envelope.sender, ["SMTPUTF8"] if international else [])
        try:
            await smtp.rcpt(envelope.to, encoding="utf-8")
            for address in envelope.cc:
                with contextlib.suppress(aiosmtplib.SMTPRecipientRefused):
                    await smtp.rcpt(address)
            await smtp.data(envelope.content)
        except (aiosmtplib.SMTPRecipientRefused, aiosmtplib.SMTPDataError) as error:
            if error.code == _SIGN_IN_FIRST:
                raise MailTrouble(f"{server} wants a user to sign in.") from None
            why = f"The mail server answered {error.code}: {' '.join(error.message.split())[:300]}"
            raise Refused(why, for_good=error.code >= 500) from None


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
