"""How what we did is told apart at Stripe."""

from collections.abc import Mapping
from typing import Any

from countersign.integrations.stripe_account import ACTION_KEY

# On a subscription, set just before we give it a schedule. Stripe takes no metadata when it makes one.
SCHEDULING_KEY = "countersign_scheduling"


def action_of(made: Mapping[str, Any]) -> str | None:
    """The action that made a refund, a credit, a credit note or a schedule. A note's refund has none of its own."""
    return (made.get("metadata") or {}).get(ACTION_KEY)


def is_ours(schedule: Mapping[str, Any], subscription: Mapping[str, Any]) -> bool:
    """Also one that we have made and not yet filled in, which changes nothing."""
    is_empty = len(schedule["phases"]) == 1 and schedule["end_behavior"] == "release"
    return action_of(schedule) is not None or (is_empty and SCHEDULING_KEY in subscription["metadata"])
