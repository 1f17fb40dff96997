"""Rate limits, trusted proxies, the answer cache and the model budget."""

import ipaddress
from decimal import Decimal
from typing import Annotated

from pydantic import Field, field_validator

from countersign.settings.section import Section

Tickets = Annotated[int, Field(ge=0, le=1_000_000)]  # 0 switches the limit off.
Seconds = Annotated[int, Field(ge=1, le=86_400)]


class LimitSettings(Section):
    key_limit: Tickets = 600
    key_limit_seconds: Seconds = 60
    # Three times the guard's burst, so that a burst is seen and flagged before it is refused.
    requester_limit: Tickets = 60
    requester_limit_seconds: Seconds = 600

    trusted_proxies: str = ""  # Addresses or networks, with commas between.

    answer_cache_seconds: Annotated[int, Field(ge=0, le=86_400)] = 3600  # 0 switches the cache off.
    daily_budget_usd: Annotated[Decimal, Field(ge=0, le=1_000_000)] | None = None

    @property
    def proxy_networks(self) -> list[ipaddress.IPv4Network | ipaddress.IPv6Network]:
        return _networks(self.trusted_proxies)

    @field_validator("trusted_proxies")
    @classmethod
    def _proxies_are_networks(cls, listed: str) -> str:
        try:
            networks = _networks(listed)
        except ValueError:
            raise ValueError("list addresses or networks with commas between, as in 127.0.0.1,10.0.0.0/8") from None
        if any(network.prefixlen == 0 for network in networks):
            raise ValueError("this would let anyone choose their own address. List only your proxies")
        return listed


def _networks(listed: str) -> list[ipaddress.IPv4Network | ipaddress.IPv6Network]:
    return [ipaddress.ip_network(each.strip()) for each in listed.split(",") if each.strip()]
