"""One service for these tests, with a real SMTP server and no workers: each test plays their part."""

import uuid
from dataclasses import dataclass, replace

import pytest

from countersign.cli import wiring
from countersign.desk import connections
from countersign.desk.channels import attempts
from countersign.desk.mail.channel import MailChannel
from countersign.integrations.mail.account import Account
from countersign.postgres.pools import open_pool
from tests.mail_servers import SmtpServer, letter, mail_settings, smtp_server
from tests.service import Service, charged_twice, running, write_company
from tests.stepwise import Stepwise


@dataclass(frozen=True)
class Office:
    app: Service
    steps: Stepwise
    smtp: SmtpServer
    account: Account

    def stranger(self):
        return f"{uuid.uuid4().hex[:10]}@elsewhere.example"

    async def customer(self):
        """The id and address of a new customer who was charged twice."""
        customer = await self.app.customer(*charged_twice())
        return customer, (await self.app.owner.read(f"customers/{customer}"))["email"]

    async def send(self, raw, caller=None, **headers):
        headers = {"Content-Type": "message/rfc822"} | {name.replace("_", "-"): each for name, each in headers.items()}
        return await (caller or self.app.owner).http.post("/api/v1/tickets/email", content=raw, headers=headers)

    async def post(self, raw):
        response = await self.send(raw)
        assert response.status_code == 202, response.text
        return response.json()

    async def work(self, raw):
        return await self.steps.investigate(await self.post(raw))

    async def answered(self, sender, **fields):
        """A ticket that the agent has answered by itself. The mail is queued."""
        ticket = await self.work(letter(sender, "How wide can an exported map be?", **fields))
        assert ticket["status"] == "resolved"
        return ticket

    async def carry_out(self, ticket):
        """With a mailbox and no executor, an approved action is a task that a person marks done."""
        (await self.app.owner.decide(ticket)).raise_for_status()
        await self.steps.conclude(ticket)
        (action,) = await self.app.sql("SELECT id FROM actions WHERE ticket_id = %s", ticket["id"])
        (await self.app.owner.post(f"actions/{action['id']}/settlement", done=True)).raise_for_status()
        return await self.steps.conclude(ticket)

    async def flush(self, **changes):
        channel = MailChannel(replace(self.account, **changes))
        while attempt := await self.begin(channel):
            if not await attempts.carry_out(self.steps.executor, channel, attempt):
                break

    async def begin(self, channel):
        async with self.steps.executor.connection() as conn:
            return await attempts.begin(conn, channel)

    async def mail(self, ticket):
        return await self.app.owner.read(f"tickets/{ticket['id']}/mail")

    async def deliveries(self, ticket):
        return (await self.mail(ticket))["deliveries"]

    async def status(self, ticket):
        return (await self.steps.read(ticket))["status"]

    async def kinds(self, ticket):
        rows = await self.app.sql("SELECT kind FROM messages WHERE ticket_id = %s ORDER BY id", ticket["id"])
        return [row["kind"] for row in rows]

    async def set_aside(self):
        return (await self.app.owner.read("mail/set-aside", limit=200))["items"]


@pytest.fixture(scope="session")
async def office(new_database, engines, tmp_path_factory):
    async with smtp_server() as smtp:
        settings, folder = mail_settings(smtp=smtp), write_company(tmp_path_factory.mktemp("company"))
        async with (
            running(new_database(), folder, settings=settings) as service,
            wiring.open_investigator(service.roles, engines) as investigator,
            open_pool(service.roles.executor, size=8) as executor,
        ):
            await connections.connect(service.db, "smtp")
            await service.sql("UPDATE modes SET review = false")
            yield Office(service, Stepwise(service, investigator, executor), smtp, Account.of(settings))
