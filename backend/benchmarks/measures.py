"""What is timed. Each time is the client's, over HTTP on loopback."""

import asyncio
import statistics
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import httpx

from benchmarks.generated import complain, name_of
from benchmarks.service import Service

PAGES = {
    "the queue": "tickets?status=awaiting_approval",
    "the queue, deep in all tickets": "tickets?cursor=90000",
    "the queue, searched by name": f"tickets?q={name_of(7)}",
    "the queue's counts": "ticket-counts",
    "Insights, 30 days": "insights?days=30",
    "Insights, 90 days": "insights?days=90",
}
_WARM_UP = 10


def seconds_to_gate(service: Service) -> float:
    started = time.perf_counter()
    complain(service)
    return time.perf_counter() - started


def p50s_to_gate(services: Sequence[Service]) -> list[float]:
    """The services take turns, so that a change in the machine's speed falls on all of them."""
    rounds = [[seconds_to_gate(service) for service in services] for _ in range(_WARM_UP + 100)]
    return [1000 * statistics.median(seconds) for seconds in zip(*rounds[_WARM_UP:], strict=True)]


def p50_of_page(service: Service, path: str) -> float:
    milliseconds = []
    for _ in range(_WARM_UP + 30):
        started = time.perf_counter()
        service.get(path)
        milliseconds.append(1000 * (time.perf_counter() - started))
    return statistics.median(milliseconds[_WARM_UP:])


def tickets_per_second(service: Service, tickets: int = 320) -> float:
    started = time.perf_counter()
    with ThreadPoolExecutor(16) as clients:
        list(clients.map(complain, [service] * tickets))
    return tickets / (time.perf_counter() - started)


@dataclass(frozen=True)
class Streams:
    connections: int
    missed: int
    milliseconds: float


def open_streams(service: Service, count: int) -> Streams:
    """Streams on fifty waiting tickets. Once all are open, a note is added to each ticket."""
    tickets = [complain(service)["id"] for _ in range(50)]
    return asyncio.run(_watch(service, [tickets[number % len(tickets)] for number in range(count)]))


async def _watch(service: Service, tickets: list[str]) -> Streams:
    all_open = asyncio.Barrier(len(tickets) + 1)

    async def watch(http: httpx.AsyncClient, ticket: str) -> None:
        async with http.stream("GET", f"tickets/{ticket}/events") as response:
            await all_open.wait()
            async for line in response.aiter_lines():
                if '"step":"note"' in line:
                    return
        raise RuntimeError("A stream closed early.")

    limits = httpx.Limits(max_connections=None)
    async with httpx.AsyncClient(
        base_url=service.url, headers=service.headers, limits=limits, trust_env=False, timeout=60
    ) as http:
        watchers = [asyncio.create_task(watch(http, ticket)) for ticket in tickets]
        async with asyncio.timeout(120):
            await all_open.wait()
        with service.database() as conn:
            ((connections,),) = conn.execute("SELECT count(*) FROM pg_stat_activity WHERE usename LIKE '%api'")
        for ticket in dict.fromkeys(tickets):
            await asyncio.to_thread(service.post, f"tickets/{ticket}/notes", text="Seen.")
        started = time.perf_counter()
        done, _ = await asyncio.wait(watchers, timeout=30)
        milliseconds = 1000 * (time.perf_counter() - started)
    return Streams(connections, len(tickets) - sum(not task.exception() for task in done), milliseconds)
