"""How a Stripe price is tied to a plan of the policy."""

from collections.abc import Mapping
from typing import Any


def plan_names_of(price: Mapping[str, Any]) -> list[str]:
    """The first that the policy knows is its plan. The product gives more if it is expanded."""
    product = price["product"] if isinstance(price["product"], Mapping) else {"id": price["product"]}
    names = (
        _plan_in_metadata(price),
        *(price.get(key) for key in ("lookup_key", "id", "nickname")),
        product["id"],
        _plan_in_metadata(product),
        product.get("name"),
    )
    return [name for name in names if name]


def _plan_in_metadata(holder: Mapping[str, Any]) -> str | None:
    return (holder.get("metadata") or {}).get("plan")
