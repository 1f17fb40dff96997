"""How what we did is told apart at Stripe."""

from collections.abc import Mapping
from typing import Any

from countersign.integrations.stripe_account import ACTION_KEY


def action_of(made: Mapping[str, Any]) -> str | None:
    """The action that made a refund, a credit, a credit note or a schedule. A note's refund has none of its own."""
    return (made.get("metadata") or {}).get(ACTION_KEY)


def is_ours(schedule: Mapping[str, Any]) -> bool:
    return action_of(schedule) is not None
