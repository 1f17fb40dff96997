"""The key that encrypts the secrets behind one-time codes. It is in neither the database nor a backup."""

import base64
import contextlib
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

from cryptography.fernet import Fernet, InvalidToken
from pydantic import SecretStr

from countersign.access.tokens import hash_of, new_token
from countersign.errors import Conflict
from countersign.settings import PREFIX

FILE_NAME = "code-key"


@dataclass(frozen=True)
class CodeKey:
    configured: SecretStr | None
    # Only the private database's. Replicas of any other have homes of their own, and must all be given the key.
    home: Path | None

    def require(self) -> None:
        if not (self.configured or self.home):
            raise Conflict(
                "no_code_key",
                f"Codes are not set up. Whoever runs the service must set {PREFIX}CODE_KEY to 32 or more random "
                "characters, the same for every replica.",
            )

    def seal(self, secret: str) -> bytes:
        self.require()
        if self.home and not self.configured:
            _create_once(self.home / FILE_NAME)
        return self._cipher().encrypt(secret.encode())

    def open(self, sealed: bytes) -> str:
        try:
            return self._cipher().decrypt(sealed).decode()
        except (InvalidToken, FileNotFoundError):
            raise Conflict(
                "code_unreadable",
                "The code cannot be checked, because the service's key is missing or has changed. Put back "
                f"{PREFIX}CODE_KEY or the file {FILE_NAME}, or run `countersign users reset-code`.",
            ) from None

    def _cipher(self) -> Fernet:
        if self.configured:
            key = self.configured.get_secret_value()
        elif self.home:
            key = (self.home / FILE_NAME).read_text()
        else:
            raise FileNotFoundError
        return Fernet(base64.urlsafe_b64encode(hash_of(key.strip())))


def _create_once(file: Path) -> None:
    """With mode 0600, and whole. Of two processes that make it at once, the first wins."""
    with tempfile.NamedTemporaryFile("w", dir=file.parent) as draft, contextlib.suppress(FileExistsError):
        print(new_token(), file=draft, flush=True)
        os.fsync(draft.fileno())
        file.hardlink_to(draft.name)
