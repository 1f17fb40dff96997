"""A deployment whose money is at the Stripe stand-in, with its mirror worked by hand."""

import contextlib
from dataclasses import dataclass, replace

from pydantic import SecretStr

from countersign.cli import wiring
from countersign.execution.executors.registry import open_executors
from countersign.jobs.chores import repeating
from countersign.jobs.mirroring import Mirror
from countersign.postgres.pools import open_pool
from standins.stripe import DAY, KEY, Stripe, running_stripe
from tests.builders import POLICY_TEXT
from tests.service import Service, running
from tests.stepwise import Stepwise
from tests.their_database import CUSTOMERS, Theirs, their_database

PAYING_AT_STRIPE = f'{POLICY_TEXT}\n[executors]\nrefund = "stripe"\ncredit = "stripe"\n'
JOINED = f"{CUSTOMERS}\n[stripe]\nbilling = true\n"
STRIPE_ALONE = "[stripe]\ncustomers = true\nbilling = true\n"
# All that a restricted key needed before invoices were read.
NARROW_KEY = {"customers": "write", "charges": "write", "subscriptions": "read"}


@dataclass(frozen=True)
class Company:
    app: Service
    theirs: Theirs
    stripe: Stripe
    mirror: Mirror

    async def emptied(self):
        await self.theirs.sql("DELETE FROM accounts")
        await self.app.sql("DELETE FROM stripe_progress; UPDATE mirror SET mapping = NULL")
        self.stripe.clear()
        return self

    async def account(self):
        at_stripe = self.stripe.add_customer()["id"]
        return await self.theirs.account(stripe=at_stripe), at_stripe

    def subscribe(self, customer, *items, days_ago=2, **fields):
        return self.stripe.add_subscription(customer, *items, start=self.stripe.now() - days_ago * DAY, **fields)

    async def sync(self, source=None):
        systems = await self.mirror.systems()
        return await self.mirror.pass_now(replace(systems, source=source or systems.source))

    async def next_pass(self, later="61 minutes"):
        """By a worker that has just started. Returns how many reads it took."""
        await self.app.sql("UPDATE mirror SET passed_at = passed_at - %s::interval", later)
        shift = "UPDATE stripe_progress SET read_at = read_at - %s::interval, followed_at = followed_at - %s::interval"
        await self.app.sql(shift, later, later)
        self.stripe.requests.clear()
        await Mirror(self.mirror.pool, self.mirror.settings).pass_if_due()
        return self.stripe.reads

    async def ledger(self, customer):
        query = "SELECT id, kind, status, amount_minor, refunds_id FROM billing WHERE customer_id = %s"
        return {row.pop("id"): tuple(row.values()) for row in await self.app.sql(query, customer)}

    @contextlib.asynccontextmanager
    async def desk(self, engines):
        async with (
            wiring.open_investigator(self.app.roles, engines) as investigator,
            open_executors(self.mirror.settings) as executors,
            repeating(self.mirror.answer_requests),
        ):
            yield Stepwise(self.app, investigator, self.mirror.pool, self.mirror, executors)


@contextlib.asynccontextmanager
async def stripe_company(new_database, folder, source, policy=PAYING_AT_STRIPE):
    (folder / "policy.toml").write_text(policy)
    (folder / "source.toml").write_text(source)
    with running_stripe() as stripe:
        async with (
            running(new_database(), folder) as app,
            their_database(new_database()) as theirs,
            open_pool(app.roles.executor, size=4) as pool,
        ):
            settings = theirs.settings(stripe_key=SecretStr(KEY), stripe_url=stripe.url)
            yield Company(app, theirs, stripe, Mirror(pool, settings))
