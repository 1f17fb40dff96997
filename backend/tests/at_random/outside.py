"""The systems that a job waits for. While it waits, other things happen at the desk."""

from dataclasses import dataclass, field
from typing import Any

from countersign.company.sources.refresher import SourceDown
from countersign.domain.execution import Outcome
from tests.at_random.world import terms_in

OUTCOMES = {
    "done": 8,
    "pending": 2,
    "failed": 2,
    "no effect": 2,
    "unanswered, with no effect": 2,
    "unanswered, with an effect": 2,
    "killed before the effect": 1,
    "killed after the effect": 1,
}


class Killed(Exception):
    """The worker has died, and its job stays on the queue."""


@dataclass
class Provider:
    """It honours idempotency keys, and would otherwise pay whatever it is asked to."""

    walk: Any
    orders: dict = field(default_factory=dict)
    refused: set = field(default_factory=set)
    stuck_on: str | None = None  # The outcome of every call, during an outage.

    async def send(self, order):
        walk, action = self.walk, await self.walk.action(order.id)
        assert self.orders.setdefault(order.id, order) == order, "An order changed between two attempts."
        assert action["state"] in ("sent", "unknown"), f"An action that is {action['state']} was sent."
        assert not action["with_a_person"], "An action was sent while a person may be doing it by hand."
        outcome = self.stuck_on or ("done" if walk.is_calm else walk.pick(OUTCOMES))
        walk.say(f"the provider is asked for a {order.kind}: {outcome}")
        is_new = order.id not in walk.world.effects and order.id not in self.refused
        if is_new and outcome == "failed":
            self.refused.add(order.id)
        elif is_new and outcome in ("done", "pending", "unanswered, with an effect", "killed after the effect"):
            terms = terms_in({**order.terms, "action": order.kind})
            walk.world.require_mandate(action | {"customer_id": order.customer_id}, terms)
            walk.world.take_effect(action, terms, pending=outcome == "pending" and order.kind == "refund")
        answer = self._status_of(order)
        if outcome.startswith("killed"):
            raise Killed
        await walk.meanwhile()
        if outcome.startswith("unanswered"):
            return Outcome("unanswered", problem="It hung up.")
        return Outcome("no_effect", problem="It is busy.") if outcome == "no effect" else answer

    async def look(self, order):
        answer = Outcome("no_effect", problem="It is down.") if self.stuck_on else self._status_of(order)
        await self.walk.meanwhile()
        return answer

    def _status_of(self, order):
        effect = self.walk.world.effects.get(order.id)
        if order.id in self.refused or (effect and effect.returned):
            return Outcome("failed", problem="The bank refused it.")
        if effect is None:
            return Outcome("no_effect", problem="It has no record of it.")
        return Outcome("pending" if effect.pending else "done", f"op-{order.id}")


@dataclass
class Source:
    walk: Any

    async def refresh(self, customer_id):
        await self.walk.meanwhile()
        if self.walk.by_chance(0.05):
            self.walk.say("the source is down")
            raise SourceDown("The source is down.")


@dataclass
class SlowEngine:
    """The built-in engine, taking as long as a model."""

    walk: Any
    builtin: Any
    ticket_id: str
    is_remote = True

    def __getattr__(self, name):
        return getattr(self.builtin, name)

    async def propose(self, brief):
        await self.walk.app.until("SELECT FROM tickets WHERE id = %s AND status <> 'queued'", self.ticket_id)
        await self.walk.look()
        await self.walk.step()
        return await self.builtin.propose(brief)
