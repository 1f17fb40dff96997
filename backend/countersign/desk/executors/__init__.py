"""What carries an action out, beyond this database."""

import contextlib
from collections.abc import AsyncIterator

from countersign.desk.executors.interface import Executors
from countersign.settings import Settings


@contextlib.asynccontextmanager
async def open_executors(settings: Settings) -> AsyncIterator[Executors]:
    yield {}
