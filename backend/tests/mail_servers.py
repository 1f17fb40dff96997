"""Mail for tests, and a real SMTP server on loopback. `standins.dovecot` serves IMAP.

with dovecot() as imap:
    async with smtp_server() as smtp:
        settings = mail_settings(imap, smtp)
        ...  # Start the service. Mail from before its start is backlog.
        imap.deliver(letter("ada@firm.example", "Please refund me."))
        (reply,) = await smtp.wait_for("ada@firm.example")
"""

import asyncio
import base64
import contextlib
import logging
import ssl
import uuid
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import format_datetime

from aiosmtpd.smtp import SMTP, AuthResult

from countersign.settings import Settings
from standins.dovecot import SUPPORT, Certificate

AUTHSERV_ID = "mx.lumen.example"

logging.getLogger("mail.log").setLevel(logging.ERROR)


def letter(sender, text, *, subject="Help", to=SUPPORT, verified=True, answering=None, files=(), **headers):
    """The bytes of an e-mail as our mail server hands it on. `answering` is an earlier one, as bytes or parsed."""
    mail = EmailMessage(policy.SMTP)
    result = "pass" if verified else "fail"
    mail["Authentication-Results"] = f"{AUTHSERV_ID}; dmarc={result} header.from={sender.rpartition('@')[2]}"
    fields = {
        "From": sender,
        "To": to,
        "Subject": subject,
        "Date": format_datetime(datetime.now(UTC)),
        "Message-ID": f"<{uuid.uuid4().hex}@sender.example>",
    }
    if answering is not None:
        parent = parsed(answering) if isinstance(answering, bytes) else answering
        references = f"{parent['References'] or ''} {parent['Message-ID']}".strip()
        mail.set_raw("In-Reply-To", str(parent["Message-ID"]))
        mail.set_raw("References", "\n ".join(references.split()))
        fields["Subject"] = f"Re: {parent['Subject'].removeprefix('Re: ')}"
    for name, value in (fields | {name.replace("_", "-"): value for name, value in headers.items()}).items():
        mail[name] = value
    mail.set_content(text)
    for name, media_type, content in files:
        mail.add_attachment(content, *media_type.split("/"), filename=name)
    return mail.as_bytes()


def parsed(raw):
    return message_from_bytes(raw, policy=policy.default)


def mail_variables(imap=None, smtp=None, **more):
    """The environment that connects a process to these servers."""
    return {f"COUNTERSIGN_{name.upper()}": str(value) for name, value in _values(imap, smtp, more).items()}


def mail_settings(imap=None, smtp=None, **more):
    """The same as settings. `more` may hold any other setting."""
    return Settings(**_values(imap, smtp, more))


def _values(imap, smtp, more):
    values = {"mail_address": SUPPORT, "mail_authserv_id": AUTHSERV_ID}
    values |= (imap.settings if imap else {}) | (smtp.settings if smtp else {}) | more
    return {name: value for name, value in values.items() if value is not None}


@dataclass(frozen=True)
class Received:
    sender: str
    recipients: list[str]
    raw: bytes

    @property
    def message(self):
        return parsed(self.raw)

    @property
    def text(self):
        return self.message.get_content().replace("\r\n", "\n").strip()


@dataclass
class SmtpServer:
    """Keeps what it receives. Its `handle_` and `auth_` methods are aiosmtpd's hooks."""

    security: str
    certificate: Certificate | None
    password: str | None  # Also the XOAUTH2 token.
    port: int = 0
    received: list[Received] = field(default_factory=list)
    refusals: dict[str, str] = field(default_factory=dict)  # For an address, the answer to RCPT.
    hang_up_on: set[str] = field(default_factory=set)  # Their mail is kept, and the line drops before the answer.
    stalls: dict[str, asyncio.Event] = field(default_factory=dict)  # Their mail is kept, and the answer waits for this.
    _news: asyncio.Condition = field(default_factory=asyncio.Condition)

    @property
    def settings(self):
        return {
            "smtp_host": "127.0.0.1",
            "smtp_port": self.port,
            "smtp_security": self.security,
            "smtp_password": self.password,
        } | ({"mail_ca_file": self.certificate.file} if self.certificate else {})

    def to(self, address):
        return [mail for mail in self.received if address in mail.recipients]

    async def wait_for(self, address, count=1):
        async with asyncio.timeout(30), self._news:
            await self._news.wait_for(lambda: len(self.to(address)) >= count)
        return self.to(address)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address not in self.refusals:
            envelope.rcpt_tos.append(address)
        return self.refusals.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        async with self._news:
            self.received.append(Received(envelope.mail_from, list(envelope.rcpt_tos), envelope.content))
            self._news.notify_all()
        for address in self.stalls.keys() & envelope.rcpt_tos:
            await self.stalls[address].wait()
        if self.hang_up_on.intersection(envelope.rcpt_tos):
            server.transport.abort()
        return "250 OK"

    async def auth_XOAUTH2(self, server, arguments):
        expected = f"user={SUPPORT}\1auth=Bearer {self.password}\1\1".encode()
        return AuthResult(success=base64.b64decode(arguments[1]) == expected, handled=False)

    def check_password(self, server, session, envelope, mechanism, given):
        return AuthResult(success=given.password.decode() == self.password, handled=False)


@contextlib.asynccontextmanager
async def smtp_server(*, security="none", certificate=None, password=None):
    """Runs in the test's own event loop. `tls` and `starttls` need a certificate, such as Dovecot's."""
    server, context = SmtpServer(security, certificate, password), None
    if certificate:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate.file, certificate.key)

    def session():
        return SMTP(
            server,
            hostname="smtp.lumen.example",
            enable_SMTPUTF8=True,
            tls_context=context if security == "starttls" else None,
            require_starttls=security == "starttls",
            authenticator=server.check_password,
            auth_required=password is not None,
            auth_require_tls=security == "starttls",
        )

    loop = asyncio.get_running_loop()
    async with await loop.create_server(
        session, "127.0.0.1", 0, ssl=context if security == "tls" else None
    ) as listening:
        server.port = listening.sockets[0].getsockname()[1]
        yield server
