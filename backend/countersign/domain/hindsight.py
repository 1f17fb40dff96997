"""Sets a past ticket's proposal beside what the ledger shows that the team then paid."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import Literal

from countersign.domain.actions import Refund, payout_of
from countersign.domain.ledger import Account, Entry
from countersign.domain.money import Money
from countersign.domain.remedies import Remedy

Comparison = Literal["same", "paid_otherwise", "paid_nothing", "paid_anyway", "paid_after_hand_over", "too_soon"]

# The ledger does not say which ticket a payment was for.
PAID_WITHIN = timedelta(days=14)


def paid_after(account: Account, moment: datetime, remedy: Remedy) -> tuple[Entry, ...]:
    """What was paid soon after the ticket, and any later refund of the very charge that is proposed."""
    charges = {action.entry_id for action in remedy.actions if isinstance(action, Refund)}
    return tuple(
        entry
        for entry in account.payouts
        if entry.occurred_at > moment and (entry.occurred_at - moment <= PAID_WITHIN or entry.refunds_id in charges)
    )


def compared(remedy: Remedy, paid: Sequence[Entry], age: timedelta) -> Comparison | None:
    """None where neither would pay. `age` is the ticket's."""
    proposed = _totals((action.kind, money) for action in remedy.actions if (money := payout_of(action)))
    if proposed and paid:
        return "same" if proposed == _totals((entry.kind, entry.amount) for entry in paid) else "paid_otherwise"
    if proposed:
        return "paid_nothing" if age >= PAID_WITHIN else "too_soon"
    if paid:
        return "paid_after_hand_over" if remedy.hands_over else "paid_anyway"
    return None


def _totals(payments: Iterable[tuple[str, Money]]) -> Counter[tuple[str, str]]:
    totals: Counter[tuple[str, str]] = Counter()
    for kind, money in payments:
        totals[kind, money.currency] += money.minor
    return totals
