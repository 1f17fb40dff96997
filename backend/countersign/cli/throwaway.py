"""A database that lasts for one command, whatever the settings say about the live one."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

from countersign.errors import SetupError
from countersign.postgres.cluster import private_cluster


@contextlib.contextmanager
def throwaway_database() -> Iterator[str]:
    """The owner's conninfo."""
    with tempfile.TemporaryDirectory(prefix="countersign-throwaway-") as home, contextlib.ExitStack() as stack:
        try:
            conninfo = stack.enter_context(private_cluster(Path(home), durable=False))
        except SetupError as error:
            # The advice is written for a home folder, and another variable chooses this one.
            raise SetupError(str(error).replace("COUNTERSIGN_HOME", "TMPDIR")) from None
        yield conninfo
