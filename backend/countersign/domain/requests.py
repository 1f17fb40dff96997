"""What a ticket asks for, from closed lists."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

EngineName = Literal["builtin", "llm"]
Intent = Literal["billing", "technical", "account", "general"]
RequestKind = Literal[
    "duplicate",
    "refund",
    "refund_status",
    "outage_credit",
    "goodwill_credit",
    "tier_change",
    "suspend",
    "reactivate",
    "cancel",
    "erasure",
    "legal",
    "security",
    "ownership",
    "other_account",
    "charge_query",
    "account_query",
    "question",
    "fault",
    "manual",
    "chatter",
    "several",
    "unclear",
]

# The requests that the agent never settles, with the reason that staff read.
FOR_A_PERSON: dict[RequestKind, str] = {
    "cancel": "The customer asks to cancel, which a person handles.",
    "erasure": "The customer asks for their account or data to be erased, which a person handles.",
    "legal": "The ticket is a legal matter.",
    "security": "The ticket reports a security problem.",
    "ownership": "The customer asks to change the account's e-mail address or owner, which a person must verify.",
    "other_account": "The ticket is about someone else's account.",
    "manual": "The ticket asks for work that only a person can do.",
    "several": "The ticket asks for more than one action.",
    "unclear": "The agent is not sure what the ticket asks for.",
}


@dataclass(frozen=True)
class Request:
    kind: RequestKind
    intent: Intent
    amount: Decimal | None = None  # The sum asked for, in major units, as found in the ticket.
    plan: str | None = None  # The plan asked for, by its name in the policy.
    outage_hours: Decimal | None = None  # How long the ticket says that an outage lasted.
    names: tuple[str, ...] = ()  # People named as the customer, word for word from the ticket.
    language: str = "en"  # In which code writes to the customer, if it has a catalogue for it.
    # Only from an engine that is calibrated: how likely `kind` is to be right, and how likely each other kind is.
    confidence: float | None = None
    chances: tuple[tuple[RequestKind, float], ...] = ()


def read_in_part(request: Request) -> Request:
    """What was not read may ask for anything, so the ticket goes to a person."""
    return Request(request.kind if request.kind in FOR_A_PERSON else "unclear", request.intent, names=request.names)
