"""A real IMAP server on loopback.

Dovecot is found by the DOVECOT variable, or on the PATH or in /usr/sbin. Certificates are made by `openssl`.
"""

import contextlib
import grp
import imaplib
import os
import pwd
import shutil
import socket
import subprocess
import tempfile
import time
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Self

SUPPORT = "support@lumen.example"
PASSWORD = "an-app-password"

_CONFIG = """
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


@dataclass(frozen=True)
class Certificate:
    file: Path
    key: Path


def self_signed(folder: Path) -> Certificate:
    made = Certificate(folder / "certificate.pem", folder / "key.pem")
    command = "openssl req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -subj /CN=loopback"
    files = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", str(made.file), "-keyout", str(made.key)]
    subprocess.run([*command.split(), *files], check=True, capture_output=True)
    return made


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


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
    def settings(self) -> dict[str, object]:
        return {
            "imap_host": "127.0.0.1",
            "imap_port": self.tls_port,
            "imap_user": self.user,
            "imap_password": PASSWORD,
            "imap_poll_seconds": 0.2,
            "mail_ca_file": self.certificate.file,
        }

    def new_mailbox(self) -> Self:
        return replace(self, user=f"box-{uuid.uuid4().hex[:8]}@lumen.example")

    @contextlib.contextmanager
    def client(self) -> Iterator[imaplib.IMAP4]:
        with imaplib.IMAP4("127.0.0.1", self.port, timeout=30) as client:
            client.login(self.user, PASSWORD)
            yield client

    def deliver(self, raw: bytes, folder: str = "INBOX", at: datetime | float | None = None) -> None:
        with self.client() as client:
            status, said = client.append(folder, None, at, raw)
            assert status == "OK", said

    def unread(self) -> int:
        with self.client() as client:
            client.select("INBOX", readonly=True)
            return len(client.search(None, "UNSEEN")[1][0].split())

    def renumber(self, *, restamp: bool = False) -> None:
        """Lose the inbox's UIDs, as a restore does. With `restamp` its times of arrival go too, as in a migration."""
        maildir = self.home / "mail" / self.user / "Maildir"
        for file in (maildir / "dovecot-uidlist", *maildir.glob("dovecot.index*"), *maildir.glob("dovecot.list.*")):
            file.unlink()
        for file in (*maildir.glob("cur/*"), *maildir.glob("new/*")) if restamp else ():
            os.utime(file, (time.time() + 2, time.time() + 2))


@contextlib.contextmanager
def dovecot() -> Iterator[Dovecot]:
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
        config = _CONFIG.format(**vars(server) | owner, gid=user.pw_gid, password=PASSWORD)
        (home / "dovecot.conf").write_text(config)
        with (home / "log").open("a") as log:
            process = subprocess.Popen([program, "-F", "-c", home / "dovecot.conf"], stdout=log, stderr=log)
        try:
            _wait_until_ready(server, process)
            yield server
        finally:
            process.terminate()
            process.wait(30)


def _wait_until_ready(server: Dovecot, process: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + 30
    while True:
        with contextlib.suppress(OSError, imaplib.IMAP4.error), server.client():
            return
        assert process.poll() is None, (server.home / "log").read_text()
        assert time.monotonic() < deadline, (server.home / "log").read_text()
        time.sleep(0.05)
