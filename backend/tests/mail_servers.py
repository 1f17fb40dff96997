"""Real mail servers on loopback: Dovecot for IMAP, and aiosmtpd for SMTP.

    with dovecot() as imap:
        async with smtp_server() as smtp:
            settings = mail_settings(imap, smtp)
            ...  # Start the service. Mail from before its start is backlog.
            imap.deliver(letter("ada@firm.example", "Please refund me."))
            (reply,) = await smtp.wait_for("ada@firm.example")

Dovecot is found by the DOVECOT variable, or on the PATH or in /usr/sbin. Certificates are made by `openssl`.
"""

import asyncio
import base64
import contextlib
import grp
import imaplib
import logging
import os
import pwd
import shutil
import socket
import ssl
import subprocess
import tempfile
import time
import uuid
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import format_datetime
from pathlib import Path

from aiosmtpd.smtp import SMTP, AuthResult

from countersign.settings import Settings

SUPPORT = "support@lumen.example"
PASSWORD = "an-app-password"
AUTHSERV_ID = "mx.lumen.example"

logging.getLogger("mail.log").setLevel(logging.ERROR)

_DOVECOT_CONFIG = """
base_dir = {home}/run
state_dir = {home}/state
log_path = {home}/log
protocols = imap
listen = 127.0.0.1
ssl_cert = <{certificate.file}
ssl_key = <{certificate.key}
auth_mechanisms = plain xoauth2
auth_failure_delay = 0
default_login_user = {user}
default_internal_user = {user}
default_internal_group = {group}
first_valid_uid = 1
first_valid_gid = 0
mail_location = maildir:~/Maildir
mail_fsync = never
passdb {{
  driver = static
  args = password={password}
}}
userdb {{
  driver = static
  args = uid={uid} gid={gid} home={home}/mail/%u
}}
namespace inbox {{
  inbox = yes
  mailbox "{sent}" {{
    auto = create
    special_use = \\Sent
  }}
}}
service imap-login {{
  chroot =
  service_count = 0
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
"""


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
class Certificate:
    file: Path
    key: Path


def self_signed(folder):
    made = Certificate(folder / "certificate.pem", folder / "key.pem")
    command = "openssl req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -subj /CN=loopback"
    files = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", made.file, "-keyout", made.key]
    subprocess.run([*command.split(), *files], check=True, capture_output=True)
    return made


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@dataclass(frozen=True)
class Dovecot:
    """Every user's name is a mailbox of its own. `PASSWORD` is both the password and the XOAUTH2 token."""

    home: Path
    port: int  # Plain, with STARTTLS.
    tls_port: int
    certificate: Certificate
    user: str = SUPPORT
    sent: str = "Postausgang"  # No client would guess it, so only its flag finds it.

    @property
    def settings(self):
        return {
            "imap_host": "127.0.0.1",
            "imap_port": self.tls_port,
            "imap_user": self.user,
            "imap_password": PASSWORD,
            "imap_poll_seconds": 0.2,
            "mail_ca_file": self.certificate.file,
        }

    def new_mailbox(self):
        return replace(self, user=f"box-{uuid.uuid4().hex[:8]}@lumen.example")

    @contextlib.contextmanager
    def client(self):
        with imaplib.IMAP4("127.0.0.1", self.port, timeout=30) as client:
            client.login(self.user, PASSWORD)
            yield client

    def deliver(self, raw, folder="INBOX", at=None):
        with self.client() as client:
            status, said = client.append(folder, None, at, raw)
            assert status == "OK", said

    def unread(self):
        with self.client() as client:
            client.select("INBOX", readonly=True)
            return len(client.search(None, "UNSEEN")[1][0].split())

    def renumber(self, *, restamp=False):
        """Lose the inbox's UIDs, as a restore does. With `restamp` its times of arrival go too, as in a migration."""
        maildir = self.home / "mail" / self.user / "Maildir"
        for file in (maildir / "dovecot-uidlist", *maildir.glob("dovecot.index*"), *maildir.glob("dovecot.list.*")):
            file.unlink()
        for file in (*maildir.glob("cur/*"), *maildir.glob("new/*")) if restamp else ():
            os.utime(file, (time.time() + 2,) * 2)


@contextlib.contextmanager
def dovecot():
    program = os.environ.get("DOVECOT") or shutil.which("dovecot", path=f"{os.environ['PATH']}:/usr/sbin")
    assert program, "Dovecot is not installed. Install dovecot-imapd, or set DOVECOT to the program."
    # It refuses to keep mail as root, and another user cannot enter pytest's folders.
    user = pwd.getpwnam("nobody") if os.getuid() == 0 else pwd.getpwuid(os.getuid())
    with tempfile.TemporaryDirectory(prefix="dovecot-", ignore_cleanup_errors=True) as folder:
        home = Path(folder)
        home.chmod(0o755)
        (home / "mail").mkdir()
        os.chown(home / "mail", user.pw_uid, user.pw_gid)
        server = Dovecot(home, free_port(), free_port(), self_signed(home))
        owner = {"user": user.pw_name, "group": grp.getgrgid(user.pw_gid).gr_name, "uid": user.pw_uid}
        config = _DOVECOT_CONFIG.format(**vars(server) | owner, gid=user.pw_gid, password=PASSWORD)
        (home / "dovecot.conf").write_text(config)
        with (home / "log").open("a") as log:
            process = subprocess.Popen([program, "-F", "-c", home / "dovecot.conf"], stdout=log, stderr=log)
        try:
            _wait_until_ready(server, process)
            yield server
        finally:
            process.terminate()
            process.wait(30)


def _wait_until_ready(server, process):
    deadline = time.monotonic() + 30
    while True:
        with contextlib.suppress(OSError, imaplib.IMAP4.error), server.client():
            return
        assert process.poll() is None, (server.home / "log").read_text()
        assert time.monotonic() < deadline, (server.home / "log").read_text()
        time.sleep(0.05)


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
