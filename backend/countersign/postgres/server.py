"""Start and stop the server of a private cluster.

A pid file cannot say whether the server runs: after a crash, its number may be some other process's. So the
server inherits a lock, which is held exactly as long as one of its processes lives.
"""

import os
import shutil
import signal
import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from psycopg import pq
from psycopg.conninfo import make_conninfo

from countersign.errors import SetupError
from countersign.postgres.file_locks import is_locked, locked
from countersign.postgres.layout import DATABASE, OWNER, PORT, SOCKET_NAME, Layout
from countersign.postgres.system_user import SystemUser
from countersign.threads import give_way

_START_OR_STOP_TIMEOUT_SECONDS = 120
_SETTINGS = {
    "listen_addresses": "",
    "port": PORT,
    "max_connections": 200,
    "jit": "off",
    "timezone": "UTC",
    "log_timezone": "UTC",
    "log_checkpoints": "off",
    "log_error_verbosity": "terse",  # The detail of an error quotes rows, which hold people's text.
}


def is_serving(layout: Layout) -> bool:
    """Whether a server is up. One that is starting or dying is given time to finish."""
    if not _wait_until(lambda: _answers(layout) or not is_locked(layout.server_lock)):
        raise SetupError(
            f"The Postgres of {layout.data} is running but does not answer. "
            f"End its processes and try again. Its log is {layout.log}."
        )
    return _answers(layout)


def start(layout: Layout, binaries: Path, user: SystemUser, *, durable: bool) -> None:
    """Start a server that `is_serving` has found to be down, and wait until it has recovered and answers."""
    _prepare_socket_folder(layout.socket_folder, user)
    layout.pid_file.unlink(missing_ok=True)
    settings = _SETTINGS | {"unix_socket_directories": layout.socket_folder}
    if not durable:
        settings |= {"fsync": "off", "full_page_writes": "off"}

    layout.log.touch(mode=0o600)
    with locked(layout.server_lock) as lock, layout.log.open("ab") as log:
        log_start = log.tell()
        server = subprocess.Popen(
            [binaries / "postgres", "-D", layout.data, *(f"--{name}={value}" for name, value in settings.items())],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            pass_fds=[lock],
            start_new_session=True,  # Ctrl-C must reach only us: we need the database while we drain.
            **user.process_options(),
        )
    give_way(server.pid)
    threading.Thread(target=server.wait, name="postgres-reaper", daemon=True).start()

    if not is_serving(layout):
        complaint = layout.log.read_bytes()[log_start:].decode(errors="replace").strip()
        raise SetupError(f"Postgres did not start:\n{complaint}\nMend that and try again. The log is {layout.log}.")


def stop(layout: Layout) -> None:
    if is_locked(layout.server_lock):
        # Without a pid file or its process, the server is already on its way out.
        with suppress(FileNotFoundError, ProcessLookupError, ValueError):
            pid = int(layout.pid_file.read_bytes().partition(b"\n")[0])
            os.kill(pid, signal.SIGINT)  # A "fast" shutdown: roll back what is open, write a checkpoint, exit.
        if not _wait_until(lambda: not is_locked(layout.server_lock)):
            raise SetupError(f"The Postgres of {layout.data} did not stop. See {layout.log}, then end its processes.")
    with suppress(OSError):
        layout.socket_folder.rmdir()


def address(layout: Layout) -> str:
    """A conninfo for the owner, without its password."""
    return make_conninfo(host=str(layout.socket_folder), port=PORT, dbname=DATABASE, user=OWNER)


def _answers(layout: Layout) -> bool:
    if not (layout.socket_folder / SOCKET_NAME).exists() or not layout.pid_file.exists():
        return False
    return pq.PGconn.ping(make_conninfo(address(layout), connect_timeout=5).encode()) == pq.Ping.OK


def _prepare_socket_folder(folder: Path, user: SystemUser) -> None:
    # Made anew, since one that lies in /tmp could be anybody's. This also clears the last server's socket.
    shutil.rmtree(folder, ignore_errors=True)
    try:
        user.make_private_folder(folder)
    except FileExistsError as error:
        raise SetupError(f"Postgres needs {folder} for its socket, but it is someone else's. Remove it.") from error


def _wait_until(condition: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + _START_OR_STOP_TIMEOUT_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True
