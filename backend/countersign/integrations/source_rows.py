"""What the clients of a company's own systems have in common."""

# Every cell is text, so that one piece of code reads the rows of every system.
Row = dict[str, str | None]

# The one cell of a row that stands in for something that could not be made into a row. It says why.
UNREADABLE = "unreadable"


class SourceFailed(Exception):
    """The message is fit for staff: it holds no credential, and none of the company's data."""
