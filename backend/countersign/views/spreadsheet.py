"""Lines of CSV in which nobody's text can become a formula."""

import csv
import io
import re
from collections.abc import Iterable
from decimal import Decimal

# A spreadsheet that expects semicolons or tabs pays no heed to our quotes, and starts a cell after each of those
# and after each line break. It may also skip spaces and quotes, and read a full-width sign as the plain one.
_FORMULA_START = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[^\w;\t\r\n]*[-=+@\uff0d\uff1d\uff0b\uff20])")


def defused(text: str) -> str:
    """Put an apostrophe wherever a spreadsheet could begin a formula."""
    return _FORMULA_START.sub("'", text)


def csv_line(cells: Iterable[object]) -> str:
    line = io.StringIO()
    # A sum stays a number, minus sign and all, so that a spreadsheet can add it up.
    csv.writer(line).writerow(
        cell if cell is None or isinstance(cell, Decimal) else defused(str(cell)) for cell in cells
    )
    return line.getvalue()
