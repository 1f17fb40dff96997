"""`countersign backtest` on exports of different lengths."""

import csv
import json
import os
import random
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks import generated
from benchmarks.figure import Figure
from countersign.resources import DEMO_COMPANY

_CUSTOMERS = 2000
_TICKETS_IN_TEN_MINUTES = 10_000
_REQUESTS = (
    generated.COMPLAINT,
    "Please refund my last payment.",
    "How do I download an invoice?",
    "We would like to cancel at the end of the month.",
    "Why was this month's invoice higher than the one before?",
    "Nothing has synced since this morning, and the app shows an error.",
)


def by_tickets(folder: Path, sizes: list[int]) -> Iterator[Figure]:
    company = generated.write_company_with_subscriptions(folder / "company-backtest", _CUSTOMERS)
    peaks = []
    for size in sorted(sizes):
        export, results = _write_export(folder / "export.csv", size), folder / "results.json"
        command: list[str | Path] = [
            Path(sys.executable).with_name("countersign"),
            "backtest",
            export,
            "--company",
            company,
        ]
        settings = {name: value for name, value in os.environ.items() if not name.startswith("COUNTERSIGN_MODEL")}
        started = time.perf_counter()
        with subprocess.Popen([*command, "--json", results], env=settings, stdout=subprocess.DEVNULL) as process:
            _, status, used = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        if status:
            raise RuntimeError("The backtest failed.")
        _require_all_judged(results, size)
        peaks.append(used.ru_maxrss / 1024)
        yield Figure(f"A backtest of {size:,} tickets", seconds, "s", 600 if size <= _TICKETS_IN_TEN_MINUTES else None)
        yield Figure("  processor time", used.ru_utime + used.ru_stime, "s")
        yield Figure("  peak memory", peaks[-1], "MB", 600)
    yield Figure("Growth of its peak memory", peaks[-1] / peaks[0], "x", 1.25)


def _require_all_judged(results: Path, size: int) -> None:
    # A line at a time, since a child's peak memory starts at its parent's.
    with results.open() as file:
        outcomes = [json.loads(line.rstrip(",\n"))["outcome"] for line in file if line.startswith('{"id"')]
    if len(outcomes) != size or "failed" in outcomes or not {"answered", "proposed", "handed_over"} <= {*outcomes}:
        raise RuntimeError("The backtest did not judge every ticket, or did not reach every outcome.")


def _write_export(path: Path, tickets: int) -> Path:
    """Most have sentences of their own beside the request, so that no cache can answer for them."""
    dice = random.Random(1)
    words = re.findall(r"[a-z]+", " ".join(each.read_text() for each in sorted((DEMO_COMPANY / "docs").iterdir())))
    with path.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(("id", "email", "created_at", "text"))
        for number in range(tickets):
            customer = dice.randrange(_CUSTOMERS)
            more = " ".join(f"{' '.join(dice.choices(words, k=12)).capitalize()}." for _ in range(dice.randrange(4)))
            text = f"Hello,\n\n{dice.choice(_REQUESTS)} {more}\n\nRegards,\n{generated.name_of(customer)}"
            rows.writerow((number, generated.address_of(customer), f"{dice.randrange(90 * 24)} hours ago", text))
    return path
