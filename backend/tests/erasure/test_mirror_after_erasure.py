"""The company's own systems still hold the person, and the mirror goes on reading them."""

import pytest
from pydantic import SecretStr

from countersign.company.sources import refreshing
from countersign.errors import Conflict
from countersign.jobs.mirroring import Mirror
from countersign.postgres.pools import open_pool
from standins.stripe import KEY, running_stripe
from tests.builders import POLICY_TEXT
from tests.erased import erase, places_of
from tests.service import NO_SETTINGS, running
from tests.their_database import SOURCE, their_database

ADDRESS = "era@zorbl.example"


def folder_with(source, folder):
    (folder / "policy.toml").write_text(POLICY_TEXT)
    (folder / "source.toml").write_text(source)
    return folder


async def read_in_every_way(mirror, customer):
    systems = await mirror.systems()
    await mirror.pass_now(systems)
    await refreshing.refresh_requester(mirror.pool, systems, [customer], ADDRESS)


async def amounts(app):
    return [row["amount_minor"] for row in await app.sql("SELECT amount_minor FROM billing ORDER BY 1")]


async def test_their_database_does_not_bring_them_back(new_database, tmp_path):
    async with (
        running(new_database(), folder_with(SOURCE, tmp_path)) as app,
        their_database(new_database()) as theirs,
        open_pool(app.roles.executor, size=2) as pool,
    ):
        mirror = Mirror(pool, theirs.settings())
        customer = await theirs.account(holder="Era Zorbl", mail=ADDRESS, firm="Zorbl Works")
        await theirs.add("members", account=customer, who="Bo Zorbl", mail="bo@zorbl.example")
        await theirs.add("meters", account=customer, remark="zorbl")
        await theirs.add("payments", ref="a", account=customer, memo="zorbl")
        await read_in_every_way(mirror, customer)
        assert {"source_rows.rows", "contacts.name", "billing.description"} <= await places_of(app, "zorbl")
        with pytest.raises(Conflict, match="the mirror would bring it back"):
            await erase(app, email="bo@zorbl.example")

        await erase(app, customer)
        assert await places_of(app, "zorbl") == set()
        await theirs.add("payments", ref="b", account=customer, memo="zorbl", cents=5000)
        await read_in_every_way(mirror, customer)
        assert (await places_of(app, "zorbl"), await amounts(app)) == (set(), [4000, 5000])

        # Why a row cannot be read is told by quoting it.
        await theirs.add("payments", ref="c", account=customer, state="zorbl")
        await read_in_every_way(mirror, customer)
        assert await refreshing.why_rows_are_unusable(app.db, customer)
        assert await places_of(app, "zorbl") == set()


async def test_stripe_does_not_bring_them_back(new_database, tmp_path):
    with running_stripe() as stripe:
        async with (
            running(new_database(), folder_with("[stripe]\ncustomers = true\nbilling = true", tmp_path)) as app,
            open_pool(app.roles.executor, size=2) as pool,
        ):
            mirror = Mirror(
                pool, NO_SETTINGS.model_copy(update={"stripe_key": SecretStr(KEY), "stripe_url": stripe.url})
            )
            customer = stripe.add_customer(name="Era Zorbl", email=ADDRESS, description="zorbl")["id"]
            stripe.add_charge(customer, 4000, description="zorbl")
            await read_in_every_way(mirror, customer)
            assert {"customers.name", "billing.description"} <= await places_of(app, "zorbl")

            await erase(app, customer)
            stripe.add_charge(customer, 5000, description="zorbl")
            await read_in_every_way(mirror, customer)
            assert (await places_of(app, "zorbl"), await amounts(app)) == (set(), [4000, 5000])
