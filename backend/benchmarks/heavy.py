"""One heavy thing at a time: many articles, a long ledger, costly tickets. None may hold up the rest."""

import base64
import random
import re
import statistics
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from benchmarks import generated, measures
from benchmarks.figure import Figure
from benchmarks.service import Service
from countersign.resources import DEMO_COMPANY

_QUESTION = "How many guests can I invite to a shared notebook?"
_NOTEBOOKS = "---\naudience: public\n---\n# Shared notebooks\n\nYou can invite up to {} guests to a shared notebook.\n"
_ARTICLE_BYTES = 2000
_LONGEST = 100_000


def by_articles(folder: Path, articles: int) -> Iterator[Figure]:
    home, company = folder / "articles", generated.write_company(folder / "company-articles", 1000)
    _write_articles(company / "docs", articles)
    edited = company / "docs" / "notebooks.md"
    edited.write_text(_NOTEBOOKS.format(12))
    with Service(home, company) as service:
        started = time.perf_counter()
        yield Figure(
            f"First start with {articles:,} articles: the first refund", measures.seconds_to_gate(service), "s"
        )
        yield Figure("  from POST to the gate while they are indexed, p50", measures.p50s_to_gate([service])[0], "ms")
        while "12 guests" not in _answer(service):
            if time.perf_counter() - started > 120 + 2 * articles:
                raise RuntimeError("The question was never answered.")
            time.sleep(5)
        yield Figure("  until a question is answered from them", time.perf_counter() - started, "s")
    with Service(home, company) as service:
        yield Figure("A restart with them, until /readyz", service.start_seconds, "s")
        yield Figure("  then the first ticket, a question", _seconds(lambda: _expect(service, "12 guests")), "s", 3)
        edited.write_text(_NOTEBOOKS.format(17))
        while not (change := service.get("policy/change")):
            time.sleep(0.1)
        started = time.perf_counter()
        service.post("policy/decision", digest=change["digest"], decision="accept")
        _expect(service, "17 guests")
        yield Figure("From accepting a one-line edit to an answer from it", time.perf_counter() - started, "s", 3)
        yield Figure("  resident memory", service.megabytes("VmRSS"), "MB")


def _write_articles(docs: Path, count: int) -> None:
    """Of the demo's words in any order: four sections, each with a list. Every fifth is internal."""
    dice = random.Random(1)
    words = re.findall(r"[a-z]+", " ".join(path.read_text() for path in sorted((DEMO_COMPANY / "docs").iterdir())))

    def phrase(length: int) -> str:
        return " ".join(dice.choices(words, k=length)).capitalize()

    for number in range(count):
        text = f"---\naudience: {'public' if number % 5 else 'internal'}\n---\n# {phrase(4)}\n"
        for section in range(1, 5):
            text += f"\n## {phrase(3)}\n\n- {phrase(8)}\n- {phrase(8)}\n\n"
            while len(text) < section * _ARTICLE_BYTES / 4:
                text += f"{phrase(12)}.\n"
        (docs / f"article-{number}.md").write_text(text)


def _submit(service: Service, text: str, customer: int | None = None) -> Any:
    address = generated.address_of(next(service.customers) if customer is None else customer)
    return service.post("tickets", text=text, requester={"email": address, "verified": True})


def _answer(service: Service) -> str:
    ticket = service.at_rest(_submit(service, _QUESTION))
    return str(ticket["reply"]["text"]) if ticket["status"] == "resolved" else ""


def _expect(service: Service, words: str) -> None:
    if words not in (answer := _answer(service)):
        raise RuntimeError(f"The answer lacks {words!r}: {answer!r}")


def _seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


class _Pulse:
    """Asks /healthz again and again, and keeps the longest wait."""

    def __init__(self, service: Service) -> None:
        self.slowest_ms = 0.0
        self._service, self._stop = service, threading.Event()

    def __enter__(self) -> None:
        self._stop.clear()
        self._thread = ThreadPoolExecutor(1)
        self._asking = self._thread.submit(self._ask)

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._thread.shutdown()
        self._asking.result()

    def _ask(self) -> None:
        url = self._service.url.replace("/api/v1/", "/healthz")
        while not self._stop.wait(0.02):
            waited = _seconds(lambda: self._service.http.get(url).raise_for_status())
            self.slowest_ms = max(self.slowest_ms, 1000 * waited)


def by_ledger(folder: Path, rows: int) -> Iterator[Figure]:
    """Three customers of each size, since a customer's second complaint would be about their first."""
    company, sizes = generated.write_company(folder / "company-ledger", 100), (rows // 10, rows)
    owners = {size: range(90 + 3 * at, 93 + 3 * at) for at, size in enumerate(sizes)}
    with (company / "billing.csv").open("a") as ledger:
        for size, numbers in owners.items():
            for number in numbers:
                ledger.writelines(_ledger_row(number, row) for row in range(size))
    with Service(folder / "ledger", company) as service:
        generated.complain(service)
        pulse, p50s = _Pulse(service), []
        for size in sizes:
            with pulse:
                p50s.append(statistics.median(_seconds_to_see_a_refund(service, number) for number in owners[size]))
            yield Figure(f"A refund and its evidence, from a ledger of {size:,} rows, p50", p50s[-1], "s")
        yield Figure("  growth", p50s[1] / p50s[0], "x", 15)
        yield Figure("  the slowest /healthz meanwhile", pulse.slowest_ms, "ms", 200)


def _ledger_row(customer: int, row: int) -> str:
    """Usage charges of a few sizes. Every twentieth row is a refund that does not say of which."""
    kind, cents = "refund" if row % 20 == 19 else "charge", 100 + row // 2 * 7 % 900
    terms = f"{kind},completed,{cents // 100}.{cents % 100:02},USD,Usage"
    return f"c{customer}-u{row},c{customer},{terms},{60_000 - row % 50_000} hours ago,\n"


def _seconds_to_see_a_refund(service: Service, customer: int) -> float:
    started = time.perf_counter()
    ticket = service.at_rest(_submit(service, generated.COMPLAINT, customer))
    if (ticket["proposal"] or {}).get("action") != "refund":
        raise RuntimeError(f"Customer {customer} was not offered a refund: {ticket}")
    service.get(f"tickets/{ticket['id']}/evidence")
    return time.perf_counter() - started


def _costly_tickets() -> dict[str, list[str]]:
    """The messages of each. Between them they are the worst that is known for every step."""
    dice = random.Random(1)

    def filled(piece: str, length: int = _LONGEST) -> str:
        return piece * (length // len(piece))

    questions = " ".join(f"How do I export the rows {' '.join(dice.choices('123456789', k=85))}?" for _ in range(8))
    return {
        "digits": [filled("1 ")],
        "Japanese": [filled("返金してください。")],
        "base64": [base64.b64encode(dice.randbytes(_LONGEST * 3 // 4)).decode()],
        "letters of every script": ["".join(chr(dice.randrange(0x100, 0x3000)) for _ in range(_LONGEST))],
        "short lines": [filled("a\n")],
        "card numbers": [filled("4111 1111 1111 1111 ")],
        "hidden markup": [filled('<p style="display:none">a b</p>')],
        "as many tokens as are read": [questions],
        "a question over quoted mail": [f"{questions}\n\nOn Monday, Support wrote:\n" + filled("> my key\n", 97_000)],
        "twenty long messages": [filled(f"Aa Bb's {number}. ", _LONGEST // 20) for number in range(20)],
    }


def by_costly_tickets(folder: Path, count: int) -> Iterator[Figure]:
    home, company = folder / "costly", generated.write_company(folder / "company-costly", 1000)
    with Service(home, company) as service, ThreadPoolExecutor(count) as clients:
        generated.complain(service)
        pulse = _Pulse(service)
        for name, messages in _costly_tickets().items():
            with pulse:
                costly = list(clients.map(_send, [service] * count, [messages] * count))
                waited = measures.seconds_to_gate(service)
                yield Figure(f"An ordinary ticket behind {count} of: {name}", waited, "s", 2)
                list(clients.map(service.at_rest, costly))
        yield Figure("  the slowest /healthz meanwhile", pulse.slowest_ms, "ms")


def _send(service: Service, messages: list[str]) -> Any:
    ticket = service.post("tickets", text=messages[0])
    for text in messages[1:]:
        service.post(f"tickets/{ticket['id']}/messages", text=text)
    return ticket
