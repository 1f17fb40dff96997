"""A desk with no workers that pays through the Stripe stand-in and a scripted backend."""

import contextlib
from dataclasses import dataclass, replace

from countersign.cli import wiring
from countersign.desk.executors import open_executors
from countersign.postgres.pools import open_pool
from countersign.settings import Settings
from standins.backend import SECRET, Backend
from standins.http import serving
from standins.stripe import KEY, Stripe, running_stripe
from tests.builders import POLICY_TEXT, charge
from tests.service import COMPLAINT, running, write_company
from tests.stepwise import Stepwise

EXECUTORS = '[executors]\nrefund = "stripe"\ncredit = "stripe"\ntier_change = "webhook"\n'


@dataclass(frozen=True)
class Paying:
    manual: Stepwise
    stripe: Stripe
    backend: Backend
    settings: Settings

    @property
    def app(self):
        return self.manual.app

    async def customer(self):
        """One who was charged twice, here and in Stripe."""
        holder = self.stripe.add_customer()["id"]
        await self.app.customer(charge("first", days=3), charge("again", days=2), id=holder)
        for name in ("first", "again"):
            paid = self.stripe.add_charge(holder, 4000)
            await self.app.sql("UPDATE billing SET reference = %s WHERE id = %s", paid["id"], f"{holder}-{name}")
        return holder

    async def approved(self, text=COMPLAINT):
        return await self.manual.approved(text, await self.customer())

    def charge_of(self, customer):
        return [each for each in self.stripe.charges.values() if each["customer"] == customer][-1]

    def refunds_of(self, customer):
        return [r for r in self.stripe.refunds.values() if self.stripe.charges[r["charge"]]["customer"] == customer]

    async def action(self, ticket):
        return (await self.app.sql("SELECT * FROM actions WHERE proposal_id = %s", ticket["proposal"]["id"]))[0]

    async def until_it_rests(self, ticket):
        """Every attempt in turn, without the pauses between them."""
        for _ in range(12):
            if (now := await self.manual.conclude(ticket))["status"] != "executing":
                return now
        raise AssertionError("The ticket is still executing.")

    async def settle(self, ticket, by=None, **body):
        return await (by or self.app.owner).post(f"actions/{(await self.action(ticket))['id']}/settlement", **body)

    async def replies(self, ticket):
        query = "SELECT body FROM messages WHERE ticket_id = %s AND kind = 'reply' ORDER BY id"
        return [row["body"] for row in await self.app.sql(query, ticket["id"])]

    async def ledger(self, customer):
        query = "SELECT kind, status, amount_minor FROM billing WHERE customer_id = %s AND kind <> 'charge'"
        return [tuple(row.values()) for row in await self.app.sql(f"{query} ORDER BY position", customer)]

    def having(self, **parts):
        return replace(self, manual=replace(self.manual, **parts))

    def reset(self):
        self.stripe.faults.clear()
        self.stripe.down, self.stripe.refund_status, self.stripe.after_effect = False, "succeeded", None
        self.backend.script.clear()
        self.backend.asked.clear()


@contextlib.asynccontextmanager
async def paying(conninfo, folder, engines):
    backend = Backend()
    with running_stripe() as stripe, serving(backend.answer) as url:
        settings = Settings(stripe_key=KEY, stripe_url=stripe.url, executor_url=url, executor_secret=SECRET)
        async with (
            running(conninfo, write_company(folder, POLICY_TEXT + EXECUTORS)) as app,
            wiring.open_investigator(app.roles, engines) as investigator,
            open_pool(app.roles.executor, size=8) as pool,
            open_executors(settings) as executors,
        ):
            yield Paying(Stepwise(app, investigator, pool, executors=executors), stripe, backend, settings)
