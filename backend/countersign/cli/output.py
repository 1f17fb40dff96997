"""Prints for a terminal. What people typed stays text: it is never markup, and holds no control codes."""

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text


def printable(value: object) -> str:
    return "".join(letter if letter.isprintable() or letter == "\n" else " " for letter in str(value))


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text("" if cell is None else printable(cell)) for cell in row))
    console = Console()
    # In a pipe, an id that was cut to fit would be of no use.
    (console if console.is_terminal else Console(width=10_000)).print(table)
