"""The private Postgres cluster of a home folder. The first process to need it starts it, and the last stops it."""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from psycopg.conninfo import make_conninfo

from countersign.errors import SetupError
from countersign.postgres import server
from countersign.postgres.binaries import find_binaries
from countersign.postgres.file_locks import is_locked, locked
from countersign.postgres.initdb import create_cluster
from countersign.postgres.layout import Layout
from countersign.postgres.system_user import SystemUser, make_reachable_folder


def default_home() -> Path:
    if os.geteuid() == 0:
        # Postgres runs as another user, who cannot enter /root.
        return Path("/var/lib/countersign")
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "countersign"


@contextmanager
def private_cluster(home: Path, *, durable: bool = True) -> Iterator[str]:
    """Yield the conninfo of the database's owner, making and starting the cluster if need be.

    `durable=False` turns fsync off, for data that will be thrown away. A running server is joined as it is.
    """
    home = home.expanduser().resolve()
    layout = Layout(home / "postgres")
    turnstile = home / "postgres.lock"  # One process at a time arrives or leaves.

    with ExitStack() as stay:
        try:
            _prepare_home(home)
            with locked(turnstile) as lock:
                binaries = None if layout.root.exists() else _create(layout, durable=durable, lock=lock)
                user = SystemUser.owning(layout.data)
                stay.callback(_stop_if_unused, layout, turnstile)
                stay.enter_context(locked(layout.clients_lock, shared=True))
                password = layout.password.read_text().strip()
                if not server.is_serving(layout):
                    user.require_access(layout.root, setting="COUNTERSIGN_HOME")
                    server.start(layout, binaries or find_binaries(user, _major(layout)), user, durable=durable)
        except OSError as error:
            raise _unusable(home, error) from error
        yield make_conninfo(server.address(layout), password=password)


@contextmanager
def draft_cluster(home: Path) -> Iterator[Path]:
    """Yield a home for a cluster that nobody else finds. If the block ends well, it becomes the cluster of `home`."""
    home = home.expanduser().resolve()
    layout, draft = Layout(home / "postgres"), home / "postgres.draft"
    try:
        _prepare_home(home)
        # Held throughout, so that a service that starts meanwhile waits, and does not make a cluster of its own.
        with locked(home / "postgres.lock"):
            if layout.root.exists():
                raise SetupError(
                    f"{home} already holds a database. Set COUNTERSIGN_HOME to a new folder, "
                    f"or stop Countersign and move {layout.root} away."
                )
            _discard(draft)  # One that was killed half way.
            try:
                yield draft
                (draft / "postgres").rename(layout.root)
            finally:
                _discard(draft)
    except OSError as error:
        raise _unusable(home, error) from error


def binaries_of(home: Path) -> Path:
    layout = Layout(home.expanduser().resolve() / "postgres")
    return find_binaries(SystemUser.owning(layout.data), _major(layout))


def _discard(draft: Path) -> None:
    server.stop(Layout(draft / "postgres"))
    shutil.rmtree(draft, ignore_errors=True)


def _unusable(home: Path, error: OSError) -> SetupError:
    return SetupError(
        f"Cannot keep a database in {home}: {error}. Mend that, or set COUNTERSIGN_HOME to another folder."
    )


def _prepare_home(home: Path) -> None:
    make_reachable_folder(home)
    if os.geteuid() == 0 and not any(home.iterdir()):
        # As `mktemp -d` leaves it, it is closed to the user of Postgres. Being empty, it has nothing to give away.
        home.chmod(home.stat().st_mode | 0o011)


def _create(layout: Layout, *, durable: bool, lock: int) -> Path:
    """Make the cluster, and return the folder of the programs that made it."""
    user = SystemUser.for_new_cluster()
    user.require_access(layout.root.parent, setting="COUNTERSIGN_HOME")
    binaries = find_binaries(user, major=None)
    create_cluster(layout, binaries, user, durable=durable, lock=lock)
    return binaries


def _major(layout: Layout) -> int:
    version_file = layout.data / "PG_VERSION"
    try:
        return int(version_file.read_text())
    except ValueError as error:
        raise SetupError(f"{version_file} is damaged. Restore {layout.root} from a backup.") from error


def _stop_if_unused(layout: Layout, turnstile: Path) -> None:
    if not layout.root.exists():
        return  # The home was deleted under us. Postgres notices that and exits.
    with locked(turnstile):
        if not is_locked(layout.clients_lock):
            server.stop(layout)
