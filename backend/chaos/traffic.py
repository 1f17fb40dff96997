"""Customers who write by the API, by mail or in a helpdesk, and staff who propose, and race their approvals."""

import asyncio
import contextlib
import random
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterable
from dataclasses import dataclass, field
from email import policy
from email.message import EmailMessage
from email.utils import formatdate
from typing import Any

import httpx

from chaos import company
from chaos.fleet import Fleet
from chaos.subscribers import Subscriber
from countersign.domain.lifecycles import BUSY
from standins.dovecot import SUPPORT

_PATIENCE_SECONDS = 120
_ARRIVALS_SECONDS = 4
_LOOK_SECONDS = 1
# Less than half of the charge, so that Stripe's own limit would not stop a second payment.
_A_PART = "10.00"


@dataclass
class Traffic:
    fleet: Fleet
    http: httpx.AsyncClient
    dice: random.Random
    accepted: set[str] = field(default_factory=set)
    mailed: dict[str, str | None] = field(default_factory=dict)  # Each sender's ticket. None if none was opened.
    approvals: Counter[str] = field(default_factory=Counter)  # The 200s for each proposal.
    in_doubt: dict[str, bool] = field(default_factory=dict)  # By ticket, whether a reply that was held had arrived.
    waits: list[float] = field(default_factory=list)  # Seconds for which a ticket was queued, working or executing.
    errors: list[str] = field(default_factory=list)

    async def begin(self) -> None:
        (await self._insist("POST", "modes", {"review": False})).raise_for_status()

    async def serve(self, customers: range, subscribers: Iterable[Subscriber], in_the_helpdesk: range) -> None:
        await asyncio.gather(
            *map(self._customer, customers),
            *map(self._subscriber, subscribers),
            *map(self._in_the_helpdesk, in_the_helpdesk),
        )

    async def read(self, path: str) -> Any:
        return (await self._insist("GET", path)).raise_for_status().json()

    async def replies(self, ticket_id: str) -> dict[str, str]:
        """The words of each reply on the ticket, by its id."""
        messages = (await self.read(f"tickets/{ticket_id}/evidence"))["messages"]
        return {each["id"]: " ".join(each["body"].split()) for each in messages if each["kind"] == "reply"}

    async def _customer(self, number: int) -> None:
        match number % 3:
            case 0:
                await asyncio.gather(self._by_api(number, 1), self._by_api(number, 2))
            case 1:
                await self._by_mail(number, company.COMPLAINT, amount=_A_PART)
            case 2:
                await self._by_mail(number, company.OUTAGE)

    async def _subscriber(self, subscriber: Subscriber) -> None:
        body = {"text": company.FOR_STAFF, "requester": {"customer_id": subscriber.id, "verified": True}}
        ticket_id = (await self._insist("POST", "tickets", body, key=subscriber.id)).raise_for_status().json()["id"]
        self.accepted.add(ticket_id)
        ticket = await self._at_rest(ticket_id)
        for number, operations in enumerate(subscriber.script.proposals):
            first, *then = (operation.terms(subscriber.ids) for operation in operations)
            waiting = ticket["proposal"]["id"] if ticket["status"] == "awaiting_approval" else None
            proposal, path = first | {"then": then, "replaces": waiting}, f"tickets/{ticket_id}/proposals"
            answer = await self._insist("POST", path, proposal, key=f"{subscriber.id}-{number}")
            if not answer.is_success:
                self.errors.append(f"A proposal for {subscriber.id} was refused: {answer.text}")
                return
            await self._race_approvals(answer.json())
            ticket = await self._at_rest(ticket_id)

    async def _by_api(self, number: int, copy: int) -> None:
        await asyncio.sleep(self.dice.uniform(0, _ARRIVALS_SECONDS))
        body = {"text": company.COMPLAINT, "requester": {"customer_id": company.customer_id(number), "verified": True}}
        submitted = await self._insist("POST", "tickets", body, key=f"{number}-{copy}")
        await self._approve(submitted.raise_for_status().json()["id"])

    async def _by_mail(self, number: int, text: str, **edits: str) -> None:
        await asyncio.sleep(self.dice.uniform(0, _ARRIVALS_SECONDS))
        address = company.address(number)
        await asyncio.to_thread(self.fleet.imap.deliver, _letter(address, text))
        self.mailed[address] = ticket_id = await self._ticket_of(company.customer_id(number))
        if ticket_id:
            await self._approve(ticket_id, **edits)
            await self._see_replies_out(ticket_id, address)

    async def _in_the_helpdesk(self, number: int) -> None:
        """Staff approve once they see the note."""
        await asyncio.sleep(self.dice.uniform(0, _ARRIVALS_SECONDS))
        helpdesk = self.fleet.helpdesk
        text, edits = (company.OUTAGE, {}) if number % 3 == 2 else (company.COMPLAINT, {"amount": _A_PART})
        conversation = helpdesk.open_conversation(company.address(number), text, verified=True)
        await _until(lambda: helpdesk.written_by_us(conversation, public=False))
        if ticket_id := await self._ticket_of(company.customer_id(number)):
            await self._approve(ticket_id, **edits)
            await _until(lambda: conversation.status == "resolved")

    async def _ticket_of(self, customer_id: str) -> str | None:
        async for _ in _patiently():
            if found := (await self.read(f"tickets?customer_id={customer_id}"))["items"]:
                return str(found[0]["id"])
        return None

    async def _approve(self, ticket_id: str, **edits: str) -> None:
        self.accepted.add(ticket_id)
        for _ in range(3):  # The loser of two tickets for one charge is worked out afresh.
            ticket = await self._at_rest(ticket_id)
            if ticket["status"] != "awaiting_approval" or ticket["proposal"]["action"] not in ("refund", "credit"):
                return
            await self._race_approvals(ticket, **edits)

    async def _race_approvals(self, ticket: Any, **edits: str) -> None:
        proposal, path = ticket["proposal"]["id"], f"tickets/{ticket['id']}/decision"
        decision = {"proposal_id": proposal, "decision": "approve", **edits}
        answers = await asyncio.gather(*(self._insist("POST", path, decision, first=first) for first in (0, 1)))
        self.approvals[proposal] += sum(answer.status_code == 200 for answer in answers)

    async def _see_replies_out(self, ticket_id: str, address: str) -> None:
        """For a reply that may have arrived, a person looks in the mail server's log. Only they send it again."""
        async for _ in _patiently():
            deliveries = (await self.read(f"tickets/{ticket_id}/mail"))["deliveries"]
            held = [each for each in deliveries if each["state"] == "held" and "may have arrived" in each["problem"]]
            for delivery in held:
                text = (await self.replies(ticket_id))[delivery["message_id"]]
                self.in_doubt[ticket_id] = arrived = text in self.fleet.smtp.texts[address]
                await self._insist("POST", f"mail/deliveries/{delivery['id']}/{'dismiss' if arrived else 'retry'}")
            if not held and all(each["state"] != "queued" for each in deliveries):
                return

    async def _at_rest(self, ticket_id: str) -> Any:
        started = time.monotonic()
        while True:
            ticket = await self.read(f"tickets/{ticket_id}?wait=10")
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


async def _patiently() -> AsyncIterator[None]:
    for _ in range(_PATIENCE_SECONDS // _LOOK_SECONDS):
        yield
        await asyncio.sleep(_LOOK_SECONDS)


async def _until(happened: Callable[[], object]) -> None:
    """If it never does, the count says so."""
    async for _ in _patiently():
        if happened():
            return


def _letter(sender: str, text: str) -> bytes:
    mail = EmailMessage(policy.SMTP)
    mail["Authentication-Results"] = f"{company.MAIL_SERVER_ID}; dmarc=pass header.from={sender.partition('@')[2]}"
    mail["From"], mail["To"], mail["Subject"] = sender, SUPPORT, "Billing"
    mail["Date"], mail["Message-ID"] = formatdate(), f"<from-{sender}>"
    mail.set_content(text)
    return mail.as_bytes()


@contextlib.asynccontextmanager
async def open_traffic(fleet: Fleet, dice: random.Random) -> AsyncIterator[Traffic]:
    limits = httpx.Limits(max_connections=None, max_keepalive_connections=0)
    async with httpx.AsyncClient(trust_env=False, timeout=40, limits=limits) as http:
        # Dice of its own, so that the order in which requests happen to finish cannot change the plan.
        yield Traffic(fleet, http, random.Random(dice.random()))
