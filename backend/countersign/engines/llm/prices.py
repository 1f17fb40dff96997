"""What a call cost."""

import logging
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from importlib import resources

from pydantic import TypeAdapter

log = logging.getLogger(__name__)

Price = tuple[Decimal, Decimal, Decimal]  # US dollars for a million tokens: input, cached input, output.

_DATE_SUFFIX = re.compile(r"[-@](?:[0-9]{4}-[0-9]{2}-[0-9]{2}|[0-9]{8}|[0-9]{4})$")


@dataclass(frozen=True)
class Usage:
    input: int = 0
    cached: int = 0  # A part of `input`.
    output: int = 0  # Reasoning included.


class Prices:
    def __init__(self, overrides: Mapping[str, Price]) -> None:
        defaults = tomllib.loads((resources.files(__package__) / "prices.toml").read_text("utf-8"))
        self._defaults = TypeAdapter(dict[str, Price]).validate_python(defaults)
        self._overrides = overrides
        self._unpriced: set[str] = set()

    def lists(self, model: str) -> bool:
        return bool(_listed(model, self._overrides) or _listed(model, self._defaults))

    def cost(self, usage: Usage, *, answered_by: str, asked_for: str) -> Decimal:
        # A gateway can answer with another model, so the name asked for counts only if the operator priced it.
        price = (
            _listed(answered_by, self._overrides)
            or _listed(answered_by, self._defaults)
            or _listed(asked_for, self._overrides)
        )
        if price is None:
            if asked_for not in self._unpriced:
                self._unpriced.add(asked_for)
                log.warning("%s has no price, so its calls count as free. Set COUNTERSIGN_MODEL_PRICES.", answered_by)
            return Decimal(0)
        fresh, cached, output = price
        return ((usage.input - usage.cached) * fresh + usage.cached * cached + usage.output * output) / 1_000_000


def _listed(model: str, prices: Mapping[str, Price]) -> Price | None:
    return prices.get(model) or prices.get(_DATE_SUFFIX.sub("", model))
