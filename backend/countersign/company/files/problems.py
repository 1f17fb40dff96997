"""Collects what is wrong in a company folder, so that one run reports all of it."""

from collections import Counter

from countersign.errors import SetupError

_MAX_NOTES = 100


class Problems:
    def __init__(self, *, shown: int = 20) -> None:
        self.count = 0
        self.messages: list[str] = []
        self._shown = shown
        self._notes: Counter[str] = Counter()

    def add(self, message: str) -> None:
        self.count += 1
        if len(self.messages) < self._shown:
            self.messages.append(message)

    def add_error(self, error: SetupError) -> None:
        for message in str(error).splitlines():
            self.add(message)

    def add_at(self, file: str, line: int, column: str | None, cause: str) -> None:
        self.add(f"{file}, line {line}{f', column {column}' if column else ''}: {cause}")

    def note(self, message: str) -> None:
        """Something that was assumed or left out. It stops nothing, but the operator is told."""
        if message in self._notes or len(self._notes) < _MAX_NOTES:
            self._notes[message] += 1

    @property
    def notes(self) -> list[str]:
        return [message if times == 1 else f"{message} ({times:,} rows)" for message, times in self._notes.items()]

    def raise_if_any(self, heading: str) -> None:
        if self.count:
            hidden = self.count - len(self.messages)
            raise SetupError("\n".join([heading, *self.messages, *([f"... and {hidden:,} more."] if hidden else [])]))
