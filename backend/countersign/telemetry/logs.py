"""The log, as text or JSON. A line names the ticket that was being worked, and never quotes it."""

import contextlib
import json
import logging
from collections.abc import Iterator
from contextvars import ContextVar
from datetime import UTC, datetime
from uuid import UUID

from countersign.telemetry.exceptions import describe, traceback_of

# These speak only of connections. Another library may quote what it was given, as sqlglot does a model's query.
_QUOTED_IN_FULL = ("countersign", "psycopg", "uvicorn", "opentelemetry")
_ON_AN_ERROR = "countersign_ticket_id"

_ticket_id: ContextVar[UUID | None] = ContextVar("ticket_id", default=None)


def configure(form: str = "text", level: str = "warning") -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines() if form == "json" else TextLines())
    ours = logging.getLevelNamesMapping()[level.upper()]
    # Below a warning, libraries log whole requests.
    logging.basicConfig(level=max(ours, logging.WARNING), handlers=[handler], force=True)
    logging.getLogger("countersign").setLevel(ours)
    logging.captureWarnings(True)


@contextlib.contextmanager
def about_ticket(ticket_id: UUID | None) -> Iterator[None]:
    token = _ticket_id.set(ticket_id)
    try:
        yield
    except Exception as error:
        # It is logged by whoever catches it, outside this block.
        vars(error)[_ON_AN_ERROR] = ticket_id
        raise
    finally:
        _ticket_id.reset(token)


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(_fields(record))


class TextLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = _fields(record)
        ticket = f" [ticket {fields['ticket_id']}]" if "ticket_id" in fields else ""
        line = f"{self.formatTime(record)} {record.levelname} {record.name}{ticket}: {fields['message']}"
        return f"{line}\n{fields['error']}" if "error" in fields else line


def _fields(record: logging.LogRecord) -> dict[str, str]:
    error = record.exc_info[1] if record.exc_info else None
    fields = {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname.lower(),
        "logger": record.name,
        "message": _message(record),
    }
    if ticket_id := _ticket_id.get() or getattr(error, _ON_AN_ERROR, None):
        fields["ticket_id"] = str(ticket_id)
    if error is not None:
        fields["error"] = traceback_of(error)
    return fields


def _message(record: logging.LogRecord) -> str:
    library = record.name.partition(".")[0]
    if library in _QUOTED_IN_FULL:
        message, values = str(_harmless(record.msg)), record.args
        if not values:
            return message
        # Left to logging, a mistake here would print the values as they are.
        with contextlib.suppress(TypeError, ValueError, KeyError):
            if isinstance(values, tuple):
                return message % tuple(map(_harmless, values))
            return message % {name: _harmless(value) for name, value in values.items()}
        return message
    if library == "procrastinate" and (action := getattr(record, "action", None)):
        return str(action)
    if record.name == "py.warnings":
        place, kind, _ = record.getMessage().partition("Warning: ")
        if kind:
            return f"{place}Warning"
    return f"A message from {record.filename}, line {record.lineno}, is left out, since it could quote a ticket."


def _harmless(value: object) -> object:
    return describe(value) if isinstance(value, BaseException) else value
