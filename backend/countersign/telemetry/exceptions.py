"""Describes an exception without its message, which can quote a ticket: a row, an input, a provider's answer."""

import os
import sys
import traceback
from collections.abc import Iterator

from pydantic import ValidationError

from countersign.errors import Refusal

_MAX_CAUSES = 8


def describe(error: BaseException) -> str:
    kind = type(error)
    name = kind.__qualname__ if kind.__module__ == "builtins" else f"{kind.__module__}.{kind.__qualname__}"
    facts = _facts(error)
    return f"{name}: {facts}" if facts else name


def traceback_of(error: BaseException) -> str:
    """The error and then its causes, each with the lines of code that it passed."""
    return "\nCaused by ".join(
        "\n".join([describe(each), *(frame.rstrip() for frame in traceback.format_tb(each.__traceback__))])
        for each, _ in zip(_with_causes(error), range(_MAX_CAUSES), strict=False)
    )


def _with_causes(error: BaseException) -> Iterator[BaseException]:
    yield error
    if isinstance(error, BaseExceptionGroup):
        for member in error.exceptions:
            yield from _with_causes(member)
    elif cause := error.__cause__ or (None if error.__suppress_context__ else error.__context__):
        yield from _with_causes(cause)


def _facts(error: BaseException) -> str:
    if isinstance(error, Refusal):
        return error.code
    if type(error).__module__.startswith("countersign."):
        return str(error)
    if isinstance(error, ValidationError):
        # Not where each is: the name of an unknown field is input too.
        return f"{error.title}, {', '.join(sorted({problem['type'] for problem in error.errors()}))}"
    if isinstance(error, OSError):
        # The numbers of TLS and of name look-ups are not the system's.
        return os.strerror(error.errno) if error.errno and type(error).__module__ == "builtins" else ""
    # Not imported here: if it is not loaded, it did not raise.
    if (psycopg := sys.modules.get("psycopg")) and isinstance(error, psycopg.Error):
        if isinstance(error, psycopg.OperationalError) and not error.sqlstate:
            return " ".join(str(error).split())  # About the connection, and not about any statement.
        return ", ".join(filter(None, [error.sqlstate, error.diag.table_name, error.diag.constraint_name]))
    status = getattr(getattr(error, "response", None), "status_code", None)
    return f"HTTP {status}" if isinstance(status, int) else ""
