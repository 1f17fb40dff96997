"""Requires a price for every model, since a daily budget cannot be kept without one."""

from countersign.engines.llm.prices import Price, Prices, Usage
from countersign.errors import SetupError
from countersign.settings import PREFIX, Settings

_MILLION = 1_000_000


def with_every_model_priced(settings: Settings) -> Settings:
    """Pins each model's price to its name, so that a gateway that answers under another name is not taken as free."""
    prices, pinned = Prices(settings.model_prices), dict(settings.model_prices)
    for name in filter(None, (settings.model, settings.sql_model, settings.backup_model)):
        if name not in pinned:
            pinned[name] = _price_of(name, prices)
    return settings.model_copy(update={"model_prices": pinned})


def _price_of(name: str, prices: Prices) -> Price:
    fresh, cached, output = (
        prices.cost(usage, answered_by=name, asked_for=name)
        for usage in (Usage(input=_MILLION), Usage(input=_MILLION, cached=_MILLION), Usage(output=_MILLION))
    )
    if not (fresh or output):
        raise SetupError(
            f"{PREFIX}DAILY_BUDGET_USD cannot be counted, since {name} has no known price. "
            f'Give it one in {PREFIX}MODEL_PRICES, as in {{"{name}": [0.40, 0.10, 1.60]}}, or unset the budget.'
        )
    return fresh, cached, output
