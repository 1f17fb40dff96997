"""Plays the workers' part by hand."""

from dataclasses import dataclass, field, replace
from uuid import UUID

from countersign.agent import runner
from countersign.agent.context import Conclusion, Investigator
from countersign.postgres.pools import Pool
from tests.service import COMPLAINT, Service, charged_twice


class NoSource:
    async def refresh(self, customer_id):
        return


@dataclass(frozen=True)
class Stepwise:
    app: Service
    investigator: Investigator
    executor: Pool
    source: object = field(default_factory=NoSource)
    executors: dict = field(default_factory=dict)

    async def submit(self, text, customer):
        requester = {"customer_id": customer, "verified": True}
        return (await self.app.owner.post("tickets", text=text, requester=requester)).json()

    async def run_of(self, ticket):
        return (await self.app.sql("SELECT id FROM runs WHERE ticket_id = %s ORDER BY revision", ticket["id"]))[-1][
            "id"
        ]

    async def investigate(self, ticket, engine=None):
        investigator = replace(self.investigator, engine=engine or self.investigator.engine)
        await runner.investigate(investigator, await self.run_of(ticket))
        return await self.read(ticket)

    async def ask(self, text, customer, engine=None):
        return await self.investigate(await self.submit(text, customer), engine)

    async def approved(self, text=COMPLAINT, customer=None, **fields):
        """A ticket whose action is approved and has not been touched since."""
        customer = customer or await self.app.customer(*charged_twice())
        ticket = await self.ask(text, customer)
        return customer, (await self.app.owner.decide(ticket, **fields)).raise_for_status().json()

    async def conclude(self, ticket):
        await runner.conclude(Conclusion(self.executor, self.source, self.executors), UUID(ticket["proposal"]["id"]))
        return await self.read(ticket)

    async def read(self, ticket):
        return await self.app.owner.read(f"tickets/{ticket['id']}")

    async def action_state(self, ticket):
        (row,) = await self.app.sql("SELECT state FROM actions WHERE proposal_id = %s", ticket["proposal"]["id"])
        return row["state"]
