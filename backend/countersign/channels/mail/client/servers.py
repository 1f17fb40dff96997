"""What the IMAP and SMTP clients share: where a server is, how to sign in, and words for what goes wrong."""

import socket
import ssl
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal


class MailTrouble(Exception):
    """A server cannot be used. The text is ours, since a server's own words can quote a credential."""


@dataclass(frozen=True)
class Server:
    host: str
    port: int
    security: Literal["tls", "starttls", "none"]
    user: str | None  # None where the server asks for no sign-in.
    password: str | None = field(repr=False)  # None for XOAUTH2.
    ca_file: Path | None
    timeout: float

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"

    def tls_context(self) -> ssl.SSLContext:
        context = ssl.create_default_context()
        if self.ca_file:
            try:
                context.load_verify_locations(self.ca_file)
            except OSError:
                raise MailTrouble(f"{self.ca_file} is not a readable file of PEM certificates.") from None
        return context

    def trouble(self, error: BaseException) -> MailTrouble:
        """Why a connection failed, from the error that lies at the root of it."""
        cause: BaseException | None = error
        while cause is not None:
            match cause:
                case ssl.SSLCertVerificationError():
                    return MailTrouble(f"The certificate of {self} is not trusted: {cause.verify_message.rstrip('.')}.")
                case ssl.SSLError():
                    return MailTrouble(f"TLS with {self} failed. Check that the port goes with `{self.security}`.")
                case socket.gaierror():
                    return MailTrouble(f"The name {self.host} was not found.")
                case ConnectionRefusedError():
                    return MailTrouble(f"{self} refused the connection.")
                case TimeoutError():
                    return MailTrouble(
                        f"{self} did not answer within {self.timeout:g} s. "
                        f"Check that the port goes with `{self.security}`."
                    )
            cause = cause.__cause__ or cause.__context__
        return MailTrouble(f"The connection to {self} broke off, or its answer made no sense.")
