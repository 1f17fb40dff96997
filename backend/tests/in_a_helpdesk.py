"""A service that is connected to a helpdesk, with the workers' part played by hand."""

import contextlib
from dataclasses import dataclass
from uuid import UUID

from countersign.agent import runner
from countersign.agent.context import Conclusion
from countersign.channels import attempts, routes
from countersign.channels.helpdesk import polling, visiting
from countersign.channels.helpdesk.channel import HelpdeskChannel
from countersign.channels.registry import all_channels
from countersign.cli import wiring
from countersign.execution.executors.registry import open_executors
from countersign.postgres.pools import open_pool
from countersign.settings import Settings
from standins.backend import SECRET, Backend
from standins.http import serving
from tests.builders import POLICY_TEXT
from tests.helpdesks import CONSOLE
from tests.service import COMPLAINT, charged_twice, running, write_company
from tests.stepwise import Stepwise

POLICY = POLICY_TEXT + '[executors]\nrefund = "webhook"\n'


@dataclass(frozen=True)
class InAHelpdesk:
    steps: Stepwise
    theirs: object  # One of `SCENES`.
    backend: Backend  # It pays the refunds.
    settings: dict
    channel: HelpdeskChannel

    @property
    def app(self):
        return self.steps.app

    async def charged_twice(self):
        """A new customer's id and address."""
        customer = await self.app.customer(*charged_twice())
        return customer, (await self.app.sql("SELECT email FROM customers WHERE id = %s", customer))[0]["email"]

    async def waiting_refund(self):
        customer, address = await self.charged_twice()
        id = self.theirs.opens(address, COMPLAINT)
        await self.settle()
        ticket = await self.ours(id)
        assert (ticket["status"], ticket["proposal"]["action"]) == ("awaiting_approval", "refund")
        return customer, id, ticket

    async def all_ours(self, id):
        return (await self.app.owner.read("tickets", external_id=id))["items"]

    async def ours(self, id):
        (ticket,) = await self.all_ours(id)
        return ticket

    async def end_pauses(self):
        await self.app.sql("UPDATE helpdesks SET next_poll_at = now()")
        await self.app.sql("UPDATE helpdesk_tickets SET due_at = now() WHERE due_at > now()")
        await self.app.sql("UPDATE deliveries SET next_attempt_at = now() WHERE state = 'queued'")

    async def poll(self):
        await self.end_pauses()
        await polling.poll(self.steps.executor, self.channel.desk)
        await self.visit()

    async def visit(self):
        await visiting.visit_due(self.steps.executor, self.channel.desk, CONSOLE)

    async def conclude(self, ticket):
        means = Conclusion(self.steps.executor, self.steps.source, self.steps.executors, [self.channel.desk])
        await runner.conclude(means, UUID(ticket["proposal"]["id"]))
        return await self.steps.read(ticket)

    async def approve(self, ticket):
        (await self.app.owner.decide(ticket)).raise_for_status()
        return await self.conclude(ticket)

    async def deliver(self, channel=None):
        channel = channel or self.channel
        while True:
            async with self.steps.executor.connection() as conn:
                attempt = await attempts.begin(conn, channel)
            if attempt is None:
                return
            await attempts.carry_out(self.steps.executor, channel, attempt, [self.channel.desk])

    async def settle(self):
        """One round of all that the workers do, except for carrying actions out."""
        await self.poll()
        for ticket in await self.app.sql("SELECT id FROM tickets WHERE status = 'queued' ORDER BY number"):
            await self.steps.investigate(ticket)
        await self.deliver()
        await self.visit()

    async def delivery(self, ticket):
        """Of the last reply."""
        return (await self.app.owner.read(f"tickets/{ticket['id']}/mail"))["deliveries"][-1]

    async def release(self, ticket):
        (await self.app.owner.post(f"mail/deliveries/{(await self.delivery(ticket))['id']}/retry")).raise_for_status()

    async def banner(self):
        (connection,) = (await self.app.owner.read("modes"))["connections"]
        return connection["problem"]


@contextlib.asynccontextmanager
async def in_a_helpdesk(scene, conninfo, folder, engines):
    with scene.running() as theirs:
        async with connected_to(theirs, conninfo, folder, engines) as service:
            yield service


@contextlib.asynccontextmanager
async def connected_to(theirs, conninfo, folder, engines):
    backend = Backend()
    with serving(backend.answer) as url:
        values = theirs.settings | {"public_url": CONSOLE, "executor_url": url, "executor_secret": SECRET}
        settings = Settings(**values)
        (channel,) = (each for each in all_channels(settings) if each.name == theirs.name)
        async with (
            running(conninfo, write_company(folder, POLICY), settings=settings) as service,
            wiring.open_investigator(service.roles, engines) as investigator,
            open_pool(service.roles.executor, size=8) as executor,
            open_executors(settings) as executors,
            contextlib.aclosing(channel.desk),
        ):
            async with executor.connection() as conn:
                await routes.open_outlet(conn, channel.name, channel.outlet)
            await channel.connect(executor)
            steps = Stepwise(service, investigator, executor, executors=executors)
            yield InAHelpdesk(steps, theirs, backend, values, channel)
