"""What the clients of a company's own systems have in common."""

from typing import Any, Literal, NamedTuple

# Every cell is text, so that one piece of code reads the rows of every system.
Row = dict[str, str | None]

# The one cell of a row that stands in for something that could not be made into a row. It says why.
UNREADABLE = "unreadable"

# The table that holds a customer's doubts. No further table can have this name.
DOUBTS = "source.doubts"

# What a doubt leaves to a person. "refunds" is answers about the account too. A refund that goes on carries a warning.
Stops = Literal["refunds", "answers", "nothing"]

# Prices and coupons by what was asked for, each with when it was read. None is one that has been deleted.
Catalogue = dict[tuple[str, tuple[str, ...]], tuple[float, dict[str, Any] | None]]


class Doubt(NamedTuple):
    """Something that a customer's rows cannot show, though they are whole."""

    why: str
    stops: Stops


class EventCursor(NamedTuple):
    since: int  # In seconds, by the provider's clock.
    seen: dict[str, int]  # The time of each event since then that has been dealt with, by its id.


class SourceFailed(Exception):
    """The message is fit for staff: it holds no credential, and none of the company's data."""


class Denied(SourceFailed):
    """The credentials are good, and do not allow this."""
