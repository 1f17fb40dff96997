"""The names and paths of a private cluster."""

import hashlib
import os
import re
from dataclasses import dataclass
from pathlib import Path

DATABASE = "countersign"
OWNER = "countersign_owner"
PORT = 5432  # No port is opened. The number only names the socket.
SOCKET_NAME = f".s.PGSQL.{PORT}"

_LONGEST_SOCKET_PATH = 103  # In bytes, on macOS. Linux allows 107.


@dataclass(frozen=True)
class Layout:
    root: Path

    @property
    def data(self) -> Path:
        return self.root / "data"

    @property
    def pid_file(self) -> Path:
        return self.data / "postmaster.pid"

    @property
    def password(self) -> Path:
        return self.root / "password"

    @property
    def log(self) -> Path:
        return self.root / "server.log"

    @property
    def server_lock(self) -> Path:
        """Held by every process of the running server."""
        return self.root / "server.lock"

    @property
    def clients_lock(self) -> Path:
        """Shared by every Countersign process that is using the server."""
        return self.root / "clients.lock"

    @property
    def socket_folder(self) -> Path:
        """Always the same for one home, so that connections find a server that another process restarted."""
        nearby = self.root / "socket"
        fits = len(os.fsencode(nearby / SOCKET_NAME)) <= _LONGEST_SOCKET_PATH
        # Postgres and libpq read this path as a list, with their own rules for commas and quotes.
        if fits and re.fullmatch(r"[\w/ .-]+", str(nearby), re.ASCII):
            return nearby
        return Path("/tmp") / f"countersign-{hashlib.sha256(os.fsencode(self.root)).hexdigest()[:16]}"
