"""The words that code writes to a customer. Only these say what was done."""

from datetime import datetime
from typing import Literal

from countersign.domain.actions import Action

Recipient = Literal["requester", "account_holder"]

NEUTRAL = "Thank you for writing to us. We have looked into your request."
HANDED_OVER = "Thank you for writing to us. A member of our team will look into this and get back to you."
DECLINED = f"{NEUTRAL} We are not able to go ahead with it."
# True whether or not the writer has named an account, and whether or not it exists.
WHICH_ACCOUNT = (
    "Thank you for writing to us. We answer questions about an account at the e-mail address that it is registered to. "
    "If you hear nothing there, please send us that address or the account's customer id, so that we can find it."
)


def day(moment: datetime) -> str:
    return f"{moment.day} {moment:%B %Y}"


def outcome(action: Action, on: datetime) -> str:
    """What happened, in one sentence. Empty for an action that changes nothing."""
    ended = action.restores is not None and action.restores.status == "cancelled"
    done = {
        "refund": f"we refunded {action.amount} to your original payment method",
        "credit": f"we added a credit of {action.amount} to your account",
        "credit_reversal": f"we took back a credit of {action.amount} from your account",
        "tier_change": f"we moved your account to the {action.plan} plan",
        "suspend": "we set your account back to cancelled" if ended else "we suspended your account",
        "reactivate": "we reactivated your account",
    }.get(action.kind)
    return f"On {day(on)} {done}." if done else ""


def with_outcome(draft: str, action: Action, on: datetime) -> str:
    return f"{draft.strip()}\n\n{outcome(action, on)}".strip()


def with_pending_refund(draft: str, action: Action, on: datetime) -> str:
    started = f"On {day(on)} we started a refund of {action.amount} to your original payment method."
    return f"{draft.strip()}\n\n{started} Our payment provider is still processing it.".strip()


def refund_returned(action: Action) -> str:
    return (
        f"We wrote to you about a refund of {action.amount}. We are sorry: it did not go through. "
        "A member of our team will look into this and get back to you."
    )


def written_by_code(action: Action) -> str:
    """The draft to use when the engine's cannot be."""
    return HANDED_OVER if action.kind == "escalate" else NEUTRAL
