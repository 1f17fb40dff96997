"""Careful clients: they submit with an idempotency key, and race every approval across the two replicas."""

import asyncio
import contextlib
import random
import time
from collections import Counter
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from typing import Any

import httpx

from chaos import company
from chaos.fleet import Fleet
from countersign.domain.lifecycles import BUSY

COMPLAINT = "I was charged twice for my Pro plan this week. Please refund the duplicate."
_PATIENCE_SECONDS = 120
_ARRIVALS_SECONDS = 4
# Less than half of the charge, so that Stripe's own limit would not stop a second payment.
_A_PART = "10.00"


@dataclass
class Traffic:
    fleet: Fleet
    http: httpx.AsyncClient
    dice: random.Random
    accepted: set[str] = field(default_factory=set)
    approvals: Counter[str] = field(default_factory=Counter)  # The 200s for each proposal.
    waits: list[float] = field(default_factory=list)  # Seconds for which a ticket was queued, working or executing.
    errors: list[str] = field(default_factory=list)

    async def serve(self, customers: range) -> None:
        await asyncio.gather(
            *(self._ticket(number, copy) for number in customers for copy in range(1 if number % 3 else 2))
        )

    async def _ticket(self, number: int, copy: int) -> None:
        await asyncio.sleep(self.dice.uniform(0, _ARRIVALS_SECONDS))
        body = {"text": COMPLAINT, "requester": {"customer_id": company.customer_id(number), "verified": True}}
        submitted = await self._insist("POST", "tickets", body, key=f"{number}-{copy}")
        ticket_id = submitted.raise_for_status().json()["id"]
        self.accepted.add(ticket_id)
        for _ in range(3):  # The loser of two tickets for one charge is worked out afresh.
            ticket = await self._at_rest(ticket_id)
            if ticket["status"] != "awaiting_approval" or ticket["proposal"]["action"] != "refund":
                return
            proposal = ticket["proposal"]["id"]
            decision = {"proposal_id": proposal, "decision": "approve"} | ({"amount": _A_PART} if number % 3 else {})
            path = f"tickets/{ticket_id}/decision"
            answers = await asyncio.gather(*(self._insist("POST", path, decision, first=first) for first in (0, 1)))
            self.approvals[proposal] += sum(answer.status_code == 200 for answer in answers)

    async def _at_rest(self, ticket_id: str) -> Any:
        started = time.monotonic()
        while True:
            ticket = (await self._insist("GET", f"tickets/{ticket_id}?wait=10")).raise_for_status().json()
            if ticket["status"] not in BUSY or time.monotonic() - started > _PATIENCE_SECONDS:
                self.waits.append(time.monotonic() - started)
                return ticket

    async def _insist(
        self, method: str, path: str, body: object = None, *, key: str = "", first: int | None = None
    ) -> httpx.Response:
        """Try each replica in turn until one answers."""
        turn = self.dice.randrange(2) if first is None else first
        async with asyncio.timeout(_PATIENCE_SECONDS):
            while True:
                replica, turn = self.fleet.replicas[turn % 2], turn + 1
                headers = {"Authorization": f"Bearer {replica.token}"} | ({"Idempotency-Key": key} if key else {})
                with contextlib.suppress(httpx.TransportError):
                    answer = await self.http.request(method, f"{replica.url}/api/v1/{path}", json=body, headers=headers)
                    if answer.status_code < 500:
                        return answer
                    if answer.status_code != 503:
                        self.errors.append(f"{method} {path} was answered with {answer.status_code}.")
                await asyncio.sleep(0.25)


@contextlib.asynccontextmanager
async def open_traffic(fleet: Fleet, dice: random.Random) -> AsyncIterator[Traffic]:
    limits = httpx.Limits(max_connections=None, max_keepalive_connections=0)
    async with httpx.AsyncClient(trust_env=False, timeout=40, limits=limits) as http:
        # Dice of its own, so that the order in which requests happen to finish cannot change the plan.
        yield Traffic(fleet, http, random.Random(dice.random()))
