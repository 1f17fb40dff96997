"""One line of the report."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str
    at_most: float | None = None

    @property
    def missed(self) -> bool:
        return self.at_most is not None and self.value > self.at_most

    def __str__(self) -> str:
        places = 0 if self.value >= 20 or isinstance(self.value, int) else 2
        target = "" if self.at_most is None else f"{'MISSES' if self.missed else 'within'} {self.at_most:g}"
        return f"{self.name:<66}{self.value:>9,.{places}f} {self.unit:<5}{target}"
