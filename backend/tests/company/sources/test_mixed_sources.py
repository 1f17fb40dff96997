"""Customers from a company's database, money from Stripe, and the rest from CSV files."""

from pydantic import SecretStr

from countersign.company.accounts import read_facts
from countersign.domain.ledger import AccountFact
from countersign.jobs.mirroring import Mirror
from countersign.postgres.pools import open_pool
from standins.stripe import KEY, running_stripe
from tests.builders import POLICY_TEXT
from tests.service import running
from tests.their_database import CUSTOMERS, their_database

FILES = {
    "policy.toml": POLICY_TEXT,
    "source.toml": f"{CUSTOMERS}[stripe]\nbilling = true\n",
    "facts.csv": "customer_id,label,value,audience\n1,Region,EU,public\n",
    "subscriptions.csv": "id,customer_id,plan,status,interval,period_start,period_end,quantity\n"
    "s-1,1,studio,active,month,10 days ago,in 20 days,3\n",
}


async def test_each_table_comes_from_its_own_place_and_no_read_removes_anothers(new_database, tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    with running_stripe() as stripe:
        async with (
            running(new_database(), tmp_path) as app,
            their_database(new_database()) as theirs,
            open_pool(app.roles.executor, size=2) as pool,
        ):
            at_stripe = stripe.add_customer()["id"]
            stripe.add_charge(at_stripe, 12000)
            assert await theirs.account(holder="Ana Ruiz", stripe=at_stripe) == "1"
            mirror = Mirror(pool, theirs.settings(stripe_key=SecretStr(KEY), stripe_url=stripe.url))
            systems = await mirror.systems()
            for read in (lambda: mirror.pass_now(systems), lambda: mirror.refresh("1")):
                await read()
                facts = await read_facts(app.db, "1", systems.policy)
                account = facts.account
                assert (account.customer.name, [each.amount.minor for each in account.charges]) == ("Ana Ruiz", [12000])
                assert account.facts == (AccountFact("Region", "EU", is_public=True),)
                assert (facts.lists_subscriptions, [each.id for each in facts.standing.subscriptions]) == (
                    True,
                    ["s-1"],
                )
