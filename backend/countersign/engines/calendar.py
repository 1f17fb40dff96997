"""The day that a model is told it is."""

import contextlib
from collections.abc import Iterator
from contextvars import ContextVar
from datetime import UTC, date, datetime

_moment: ContextVar[datetime | None] = ContextVar("moment", default=None)


def today() -> date:
    return (_moment.get() or datetime.now(UTC)).date()


@contextlib.contextmanager
def as_if_at(moment: datetime) -> Iterator[None]:
    """For a past ticket, whose "yesterday" is not ours."""
    token = _moment.set(moment)
    try:
        yield
    finally:
        _moment.reset(token)
