"""`make bench`: the service's speed and size against their targets. Run it on an idle Linux machine."""

import argparse
import contextlib
import os
import platform
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from benchmarks import backtest, generated, heavy, helpdesk, measures
from benchmarks.figure import Figure
from benchmarks.service import Service


def _by_customers(folder: Path, sizes: list[int], write: Callable[[Path, int], Path], each: str) -> Iterator[Figure]:
    seconds, peaks, services = [], [], []
    with contextlib.ExitStack() as stack:
        for size in sizes:
            stack.callback(shutil.rmtree, folder / str(size))
            service = stack.enter_context(Service(folder / f"{size}/home", write(folder / f"{size}/company", size)))
            services.append(service)
            seconds.append(service.start_seconds)
            peaks.append(service.megabytes("VmHWM"))
            yield Figure(f"First start, loading {size:,} customers with {each}", seconds[-1], "s")
            yield Figure("  peak memory", peaks[-1], "MB")
        p50s = measures.p50s_to_gate(services)
        for size, service, p50 in zip(sizes, services, p50s, strict=True):
            yield Figure(f"From POST to the gate with {size:,} customers, p50", p50, "ms")
            yield Figure("  tickets a second, 16 clients", measures.tickets_per_second(service), "")
    yield Figure(f"Growth of p50 from {sizes[0]:,} to {sizes[-1]:,} customers", p50s[-1] / p50s[0], "x", 1.5)
    yield Figure("Growth of the load's peak memory", peaks[-1] / peaks[0], "x", 1.25)
    if len(sizes) > 2:
        # Differences, since every start has the same fixed cost.
        early, late = ((seconds[at + 1] - seconds[at]) / (sizes[at + 1] - sizes[at]) for at in (0, -2))
        yield Figure("Growth of the load's time for each further row", late / early, "x", 1.5)


def _by_tickets(folder: Path, tickets: int) -> Iterator[Figure]:
    home, company = folder / "tickets", generated.write_company(folder / "company", 10_000)
    with Service(home, company) as service:
        generated.fill_history(service, tickets)
    starts = []
    for _ in range(5):
        with Service(home, company) as service:
            starts.append(service.start_seconds)
    yield Figure(f"Warm start with {tickets:,} tickets, Postgres included, p50", statistics.median(starts), "s", 5)
    yield Figure("  the slowest of five", max(starts), "s")
    with Service(home, company) as service:
        yield Figure(
            "  then the first ticket, which waits for the rules and docs", measures.seconds_to_gate(service), "s"
        )
        for name, path in measures.PAGES.items():
            yield Figure(f"  {name}, p50", measures.p50_of_page(service, path), "ms", 100)
        yield Figure("  from POST to the gate, p50", measures.p50s_to_gate([service])[0], "ms")
        streams = measures.open_streams(service, 500)
        yield Figure("Database connections of the API with 500 open streams", streams.connections, "", 11)
        yield Figure("  streams that missed the next event", streams.missed, "", 0)
        yield Figure("  until the last had it", streams.milliseconds, "ms")
        measures.tickets_per_second(service)
        yield Figure("Resident memory after all that, without Postgres", service.megabytes("VmRSS"), "MB", 500)


_PARTS: dict[str, Callable[[Path, Any], Iterator[Figure]]] = {
    "customers": lambda folder, sizes: _by_customers(
        folder, sorted(sizes), generated.write_company_with_subscriptions, "twelve invoices each"
    ),
    "flat": lambda folder, sizes: _by_customers(folder, sorted(sizes), generated.write_company, "three charges each"),
    "tickets": _by_tickets,
    "articles": heavy.by_articles,
    "ledger": heavy.by_ledger,
    "costly": heavy.by_costly_tickets,
    "backtest": backtest.by_tickets,
    "helpdesk": helpdesk.by_backlog,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="make bench ARGS=", description=__doc__)
    parser.add_argument("--customers", type=int, nargs="*", default=[10_000, 100_000], help="with subscriptions")
    parser.add_argument("--flat", type=int, nargs="*", default=[10_000, 100_000, 1_000_000], help="with none")
    parser.add_argument("--tickets", type=int, default=100_000, help="0 leaves that part out")
    parser.add_argument("--articles", type=int, default=1000, help="of 2 KB each; 0 leaves that part out")
    parser.add_argument("--ledger", type=int, default=50_000, help="one customer's rows; 0 leaves that part out")
    parser.add_argument(
        "--costly", type=int, default=8, help="tickets ahead of an ordinary one; 0 leaves that part out"
    )
    parser.add_argument("--backtest", type=int, nargs="*", default=[1000, 10_000], help="past tickets in a file")
    parser.add_argument("--helpdesk", type=int, default=5000, help="tickets in its backlog; 0 leaves that part out")
    parser.add_argument("--only", nargs="+", choices=_PARTS, default=list(_PARTS), help="run these parts alone")
    args = parser.parse_args()

    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    missed = False
    with tempfile.TemporaryDirectory(prefix="countersign-bench-") as name:
        folder = Path(name)
        folder.chmod(0o755)  # As root, Postgres runs as another user.
        parts = (_PARTS[part](folder, size) for part in args.only if (size := getattr(args, part)))
        for figure in (figure for part in parts for figure in part):
            print(figure, flush=True)
            missed |= figure.missed
    sys.exit(missed)


main()
