"""The built-in engine's replies: fixed sentences around facts from the ledger."""

from collections.abc import Sequence

from countersign.company.passages import Passage
from countersign.domain.ledger import Entry
from countersign.domain.owed import Assessment, Facts
from countersign.domain.replies import day

THANKS = "Thank you for writing to us."
WELCOME = "Thank you for your message. If you need anything else, just write to us again."
_WRITE_AGAIN = "If this is not what you meant, write back and a member of our team will take a look."

_STATE_OF_CHARGE = {
    "completed": "completed",
    "pending": "still pending, so no money has been collected for it yet",
    "failed": "marked as failed, so no money was taken for it",
    "disputed": "disputed with your bank, and the bank decides what happens to it",
}
_STATE_OF_REFUND = {
    "completed": "completed: the money has already gone back to your original payment method",
    "pending": "pending: it is already in progress, and goes to your original payment method",
    "approved": "approved, and goes to your original payment method",
}


def letter(*paragraphs: str) -> str:
    return "\n\n".join((THANKS, *filter(None, paragraphs)))


def answer(*paragraphs: str) -> str:
    return letter(*paragraphs, _WRITE_AGAIN)


def quote(passage: Passage | None) -> str:
    return f"From our help article “{passage.title}”:\n\n{passage.text}" if passage else ""


def _charge(charge: Entry) -> str:
    what = f" ({charge.description})" if charge.description else ""
    return f"charge of {charge.amount} on {day(charge.occurred_at)}{what}"


def about_refunding(charge: Entry, facts: Facts) -> str:
    if charge.id in facts.duplicates:
        return f"The {_charge(charge)} is a duplicate. We are sorry for the trouble."
    return f"This is about the {_charge(charge)}."


def state_of_charges(charges: Sequence[Entry]) -> str:
    return "\n".join(f"The {_charge(charge)} is {_STATE_OF_CHARGE[charge.status]}." for charge in charges)


def state_of_refunds(refunds: Sequence[Entry]) -> str:
    return "\n".join(
        f"Your refund of {refund.amount}, dated {day(refund.occurred_at)}, is {_STATE_OF_REFUND[refund.status]}."
        for refund in refunds
        if refund.counts
    )


def state_of_account(facts: Facts) -> str:
    standing = facts.account.customer.standing
    price = f" at {facts.monthly_amount} a month" if facts.knows_the_price else ""
    return f"Your account is {standing.status}, on the {standing.plan} plan{price}."


def why_no_refund(found: Assessment, charge: Entry, facts: Facts) -> str | None:
    """None where the refusal is not plain enough to send without a person."""
    match found.obstacle:
        case "not_completed":
            return f"{state_of_charges([charge])} Only a completed charge can be refunded."
        case "nothing_left":
            return f"Nothing is left of the {_charge(charge)}.\n{state_of_refunds(facts.account.refunds_of(charge))}"
        case "outside_window":
            days = facts.policy.refunds.window_days
            return (
                f"Refunds are available for {days} days after a charge, and the {_charge(charge)} is older than that."
            )
        case _:
            return None


def why_not(found: Assessment, facts: Facts) -> str | None:
    """The same, for credits and changes to the account."""
    steps = [step.from_hours for step in facts.policy.credits.outage if step.percent]
    match found.obstacle, found.action.kind:
        case "already_credited", _:
            return (
                "We are sorry about the outage. Your account already holds a credit for it, and each outage earns one."
            )
        case "outage_too_short", _ if steps:
            return (
                f"We are sorry about the outage. Credits start at {min(steps)} h of downtime, and this one was shorter."
            )
        case "pays_nothing", _:
            return (
                "We are sorry about the outage. A credit is a share of the monthly price, and your plan costs nothing."
            )
        case "wrong_status", "tier_change":
            return f"{state_of_account(facts)} Only an active account can change its plan."
        case "wrong_status", "suspend":
            return state_of_account(facts)
        case _:
            return None
