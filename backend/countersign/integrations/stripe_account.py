"""What the Stripe source and the Stripe executor share: the SDK's client, and the units of Stripe's amounts."""

import contextlib
from collections.abc import AsyncIterator
from decimal import Decimal

import stripe

from countersign.domain.money import Money
from countersign.settings.payments import PaymentSettings

# On everything that we create there. Its value is the action's id.
ACTION_KEY = "countersign_action"
TIMEOUT_SECONDS = 20

_NO_DECIMALS = frozenset("BIF CLP DJF GNF JPY KMF KRW MGA PYG RWF VND VUV XAF XOF XPF".split())
_THREE_DECIMALS = frozenset("BHD JOD KWD OMR TND".split())

stripe.enable_telemetry = False


@contextlib.asynccontextmanager
async def open_stripe(
    settings: PaymentSettings, timeout_seconds: float = TIMEOUT_SECONDS
) -> AsyncIterator[stripe.StripeClient]:
    """Use its `_async` methods. It never retries: only the caller knows whether that is safe."""
    assert settings.stripe_key
    key, url = settings.stripe_key.get_secret_value(), str(settings.stripe_url or "")
    http = stripe.HTTPXClient(timeout=timeout_seconds)
    try:
        yield stripe.StripeClient(
            key, http_client=http, max_network_retries=0, base_addresses={"api": url.rstrip("/")} if url else None
        )
    finally:
        await http.close_async()  # type: ignore[no-untyped-call]


def _places(currency: str) -> int:
    """Not always those of ISO 4217: ISK and UGX are sent in hundredths, and MGA in whole units."""
    return 0 if currency in _NO_DECIMALS else 3 if currency in _THREE_DECIMALS else 2


def from_stripe(amount: int, currency: str) -> Money | None:
    """None if the amount is finer than the currency."""
    currency = currency.upper()
    return Money.exactly(Decimal(amount).scaleb(-_places(currency)), currency)


def to_stripe(money: Money) -> int | None:
    """None if Stripe cannot take exactly this amount. Its own docs give UGX two ways, a hundredfold apart."""
    amount = money.major.scaleb(_places(money.currency))
    step = 10 if money.currency in _THREE_DECIMALS else 1
    return None if money.currency == "UGX" or amount % step else int(amount)
