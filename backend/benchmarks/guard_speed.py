"""Times the guard's five layers on one ticket, without database reads and without the optional classifier."""

import random
import statistics
import time
from datetime import UTC, datetime, timedelta

from countersign.agent import screening
from countersign.company.folder import read_handbook_files
from countersign.company.handbook import Handbook
from countersign.company.scoped_query import Attempt
from countersign.domain.actions import Action
from countersign.domain.invariants import Proposal
from countersign.domain.ledger import Account, Customer, Entry, Standing
from countersign.domain.money import Money
from countersign.domain.owed import Facts
from countersign.domain.risk import Activity, Day, weigh
from countersign.engines.builtin.queries import query_for
from countersign.guard.rules import harmless_tickets
from countersign.resources import DEMO_COMPANY

RUNS_BY_SIZE = {1_000: 3000, 10_000: 300, 100_000: 30}


def ticket_of(size: int, dice: random.Random) -> str:
    """Harmless tickets that are full of trigger words, in a new order each time."""
    corpus, text = list(harmless_tickets()), ""
    while len(text) < size:
        text += f"{dice.choice(corpus)}\n"
    return text[:size]


def main() -> None:
    handbook, dice, now = Handbook.of(read_handbook_files(DEMO_COMPANY)), random.Random(1), datetime.now(UTC)
    amount, screen = Money(2900, "USD"), handbook.screen

    def all_layers(ticket: str, number: int) -> tuple[float, float]:
        rows = tuple(
            Entry(f"ch_{n}", "charge", "completed", amount, "Sprout plan, monthly", now - timedelta(days=30 * n))
            for n in range(12, 0, -1)
        )
        customer = Customer("C-1", f"Marisol Vega {number}", "", "Kiln & Clay", Standing("sprout", "active"))
        facts = Facts(Account(customer, rows), None, handbook.policy, now)
        query = Attempt(query_for("duplicate"), rows=(("Sprout plan, monthly", "29.00", "USD", "12"),))
        reply = f"Thank you for writing to us.\n\nThe charge of {amount} on {number} June 2030 is a duplicate."
        proposal = Proposal(Action("refund", amount, "ch_1"), "C-1", f"Refund {amount} of charge ch_{number}.", reply)

        start = time.thread_time()
        flags = screening.flags_in(ticket, screen)
        screened = time.thread_time()
        flags += screening.flags_in(query.sql, screen, "sql") + screening.screen_records(facts, query, screen).flags
        flags += screening.flags_on(proposal, screen)
        weigh(
            proposal,
            flags,
            proof="claimed",
            facts=facts,
            activity=Activity(3, 3, Day(5000, 9000)),
            policy=handbook.policy,
        )
        return (screened - start) * 1000, (time.thread_time() - start) * 1000

    for number in range(1000):  # The matcher builds its automaton as it meets new text.
        all_layers(ticket_of(1000, dice), number)
    print("characters   runs   p50 ms   p99 ms   of which the ticket's own text, p50")
    for size, runs in RUNS_BY_SIZE.items():
        text_only, whole = zip(*(all_layers(ticket_of(size, dice), number) for number in range(runs)), strict=True)
        p99 = statistics.quantiles(whole, n=100, method="inclusive")[98]
        print(
            f"{size:>10,} {runs:>6} {statistics.median(whole):>8.2f} {p99:>8.2f} {statistics.median(text_only):>8.2f}"
        )


if __name__ == "__main__":
    main()
