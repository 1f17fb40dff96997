"""Times the guard's five layers on one ticket, without database reads and without the optional classifier."""

import itertools
import random
import statistics
import time
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

from countersign.agent import screening
from countersign.cli import garbage_collection
from countersign.company.files.folder import read_handbook_files
from countersign.company.handbook import Handbook
from countersign.company.scoped_query import Attempt
from countersign.domain.actions import Refund
from countersign.domain.facts import Facts
from countersign.domain.invariants import Proposal
from countersign.domain.ledger import Account, Customer, Entry, Standing
from countersign.domain.money import Money
from countersign.domain.remedies import Remedy
from countersign.domain.requests import Request
from countersign.domain.risk import Activity, Day, weigh
from countersign.engines.builtin.queries import query_for
from countersign.guard.rules import harmless_tickets
from countersign.resources import DEMO_COMPANY

RUNS_BY_SIZE = {1_000: 3000, 10_000: 100, 50_000: 20, 100_000: 10}
EXAMPLES = Path(__file__).parents[1] / "training" / "examples"


def ordinary_tickets() -> list[str]:
    lines = [line for file in sorted(EXAMPLES.glob("*.tsv")) for line in file.read_text().splitlines()]
    return [line.split("\t")[2].replace("\\n", "\n").replace("{plan}", "Grove") for line in lines]


def ticket_of(size: int, corpus: Sequence[str], dice: random.Random) -> str:
    """Several tickets run together, so that no two runs see the same text."""
    text = ""
    while len(text) < size:
        text += f"{dice.choice(corpus)}\n"
    return text[:size]


def fixed_loop() -> float:
    """Microseconds for the same small work each time. On a shared host, it shows when a neighbour slows the core."""
    start = time.thread_time()
    for number in range(500):
        str(number)
    return (time.thread_time() - start) * 1_000_000


def main() -> None:
    handbook, dice, now = Handbook.of(read_handbook_files(DEMO_COMPANY)), random.Random(1), datetime.now(UTC)
    amount, screen = Money(2900, "USD"), handbook.screen
    screen.compile()
    garbage_collection.collect_seldom()
    garbage_collection.freeze_loaded_objects()

    def all_layers(ticket: str, number: int) -> float:
        rows = tuple(
            Entry(f"ch_{n}", "charge", "completed", amount, "Sprout plan, monthly", now - timedelta(days=30 * n))
            for n in range(12, 0, -1)
        )
        customer = Customer("C-1", f"Marisol Vega {number}", "", "Kiln & Clay", Standing("sprout", "active"))
        facts = Facts(Account(customer, rows), None, handbook.policy, now)
        query = Attempt(
            query_for(Request("duplicate", "billing")), rows=(("Sprout plan, monthly", "29.00", "USD", "12"),)
        )
        reply = f"Thank you for writing to us.\n\nThe charge of {amount} on {number} June 2030 is a duplicate."
        proposal = Proposal(
            Remedy.of(Refund("ch_1", amount=amount)), "C-1", f"Refund {amount} of charge ch_{number}.", reply
        )

        start = time.thread_time()
        flags = screening.flags_in(ticket, screen)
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
        return (time.thread_time() - start) * 1000

    def measure(label: str, corpus: Sequence[str], size: int, runs: int) -> None:
        pairs = [(all_layers(ticket_of(size, corpus, dice), next(numbers)), fixed_loop()) for _ in range(runs)]
        times, loop = [each for each, _ in pairs], statistics.median(each for _, each in pairs)
        p99 = f"{statistics.quantiles(times, n=100)[98]:.2f}" if runs >= 1000 else "-"
        print(f"{label:<24} {size:>10,} {runs:>6} {statistics.median(times):>8.2f} {p99:>8} {loop:>8.0f}", flush=True)

    numbers, ordinary = itertools.count(), ordinary_tickets()
    print("text                     characters   runs   p50 ms   p99 ms  loop µs")
    # RE2 builds its automata as it meets new text, so a process gets faster with use.
    measure("ordinary, just started", ordinary, 1000, 3000)
    for size, runs in RUNS_BY_SIZE.items():
        measure("ordinary", ordinary, size, runs)
    measure("full of trigger words", list(harmless_tickets()), 1000, 1000)


if __name__ == "__main__":
    main()
