"""Splits a CSV file's lines into records."""

import csv
from collections import deque
from collections.abc import Iterator


def split_records(lines: Iterator[str], delimiter: str, number: int) -> Iterator[tuple[int, list[str] | None]]:
    """Each record's cells, with the line on which it starts. `number` is that of the first line.

    A record whose quotes are wrong has no cells, and the next is looked for on its second line.
    """
    taken: list[str] = []
    put_back: deque[str] = deque()

    def unread() -> Iterator[str]:
        while (line := put_back.popleft() if put_back else next(lines, None)) is not None:
            taken.append(line)
            yield line

    while True:
        try:
            # Strict, or a quote that is never closed would swallow the rows below it.
            for cells in csv.reader(unread(), delimiter=delimiter, skipinitialspace=True, strict=True):
                yield number, cells
                number += len(taken)
                taken.clear()
        except csv.Error:
            yield number, None
            number += 1
            put_back.extendleft(reversed(taken[1:]))
            taken.clear()
        else:
            return
