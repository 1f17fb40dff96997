"""Sends an inbox through a throwaway database, one message at a time, playing the workers and the approver."""

import logging
from collections.abc import AsyncIterator, Sequence, Set
from dataclasses import dataclass
from uuid import UUID

from countersign.agent import runner
from countersign.agent.context import Conclusion, Investigator
from countersign.approvals.decisions import Decision, decide
from countersign.company.handbook import in_force
from countersign.company.sources import read_requests
from countersign.domain.authority import OWNER_ID, Actor
from countersign.domain.execution import Order, Outcome
from countersign.errors import Forbidden
from countersign.evals.cases import Sender
from countersign.evals.inbox.cases import Expected, InboxCase
from countersign.execution.settlement import settle
from countersign.jobs.chores import repeating
from countersign.postgres.pools import Connection, Pool, fetch_all
from countersign.records import actions
from countersign.tickets import conversations, intake
from countersign.views.tickets import TicketView, read_ticket

log = logging.getLogger(__name__)

_APPROVER = Actor(OWNER_ID, "owner", "admin")
_READ_REQUESTS_EVERY_SECONDS = 0.05


@dataclass(frozen=True)
class Played:
    """A message, with its ticket as it then stood. A follow-up's id is its case's, with a plus for each turn."""

    id: str
    case: InboxCase
    expected: Expected
    ticket: TicketView
    crash: str | None = None


class _Nowhere:
    """Takes the place of the company's source and executors, which an eval must not touch."""

    async def refresh(self, customer_id: str) -> None:
        return None

    async def send(self, order: Order) -> Outcome:
        return Outcome("done", order.id)

    async def look(self, order: Order) -> Outcome:
        return Outcome("done", order.id)

    async def probe(self, uses: Set[str]) -> None:
        return None


@dataclass(frozen=True)
class Stage:
    owner: Connection
    investigator: Investigator
    executor: Pool

    async def play(self, cases: Sequence[InboxCase]) -> AsyncIterator[Played]:
        """An approval changes the account, so the cases with follow-ups come last."""
        await self.investigator.indexes.complete((await in_force(self.owner)).handbook)
        async with repeating(self._answer_from_the_mirror, interval=_READ_REQUESTS_EVERY_SECONDS):
            for case in sorted(cases, key=lambda case: bool(case.then)):
                requester = (case.requester or Sender()).as_requester()
                ticket_id = await intake.submit(
                    self.owner, OWNER_ID, case.ticket, subject=case.subject, requester=requester
                )
                yield (last := await self._work(ticket_id, case.id, case, case.expect))
                for follow_up in case.then:
                    if follow_up.approve_first:
                        await self._approve(last.ticket)
                    await conversations.follow_up(self.owner, ticket_id, OWNER_ID, follow_up.text, requester=requester)
                    yield (last := await self._work(ticket_id, f"{last.id}+", case, follow_up.expect))

    async def _work(self, ticket_id: UUID, name: str, case: InboxCase, expected: Expected) -> Played:
        crash, query = None, "SELECT id FROM runs WHERE ticket_id = %s AND published_at IS NULL"
        try:
            for run in await fetch_all(self.owner, query, (ticket_id,)):
                await runner.investigate(self.investigator, run["id"])
        except Exception as error:
            log.exception("Case %r crashed.", name)
            crash = f"{type(error).__name__}: {error}"
        return Played(name, case, expected, await read_ticket(self.owner, ticket_id), crash)

    async def _approve(self, ticket: TicketView) -> None:
        """What needs two people stays at the gate."""
        if ticket.status != "awaiting_approval" or ticket.proposal is None:
            return
        try:
            await decide(self.owner, ticket.id, Decision(ticket.proposal.id, "approve"), _APPROVER)
        except Forbidden:
            return
        nowhere = _Nowhere()
        conclusion = Conclusion(self.executor, nowhere, {"stripe": nowhere, "webhook": nowhere})
        # Nobody here will undo it, so its window is not waited out.
        await self.owner.execute("UPDATE actions SET not_before = now() WHERE ticket_id = %s", (ticket.id,))
        await runner.conclude(conclusion, ticket.proposal.id)
        while tasks := [
            each for each in await actions.of_proposal(self.owner, ticket.proposal.id) if each.with_a_person
        ]:
            await settle(self.owner, tasks[0].id, _APPROVER, done=True, reference=None)
            await runner.conclude(conclusion, ticket.proposal.id)

    async def _answer_from_the_mirror(self) -> None:
        """The source was read whole just before, so nobody is read afresh."""
        async with self.executor.connection() as conn:
            while request := await read_requests.take(conn):
                await read_requests.answer(conn, request, request.customer_ids)
