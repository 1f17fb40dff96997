"""An action that the company's backend carries out, and what the mirror makes of it afterwards."""

from countersign.cli import wiring
from countersign.company.accounts import read_facts
from countersign.execution.executors.registry import open_executors
from countersign.jobs.chores import repeating
from countersign.jobs.mirroring import Mirror
from countersign.postgres.pools import open_pool
from countersign.settings import Settings
from standins.backend import SECRET, Backend
from standins.http import serving
from tests.builders import POLICY_TEXT
from tests.service import running
from tests.stepwise import Stepwise
from tests.their_database import WITH_SUBSCRIPTIONS, their_database


async def test_a_downgrade_waits_through_every_read_until_their_row_renews(new_database, engines, tmp_path):
    (tmp_path / "policy.toml").write_text(f'{POLICY_TEXT}[executors]\nsubscription_change = "webhook"\n')
    (tmp_path / "source.toml").write_text(WITH_SUBSCRIPTIONS)
    backend = Backend()
    with serving(backend.answer) as url:
        async with (
            running(new_database(), tmp_path) as app,
            their_database(new_database()) as theirs,
            wiring.open_investigator(app.roles, engines) as investigator,
            open_pool(app.roles.executor, size=4) as pool,
            open_executors(Settings(executor_url=url, executor_secret=SECRET)) as executors,
        ):
            mirror, customer = Mirror(pool, theirs.settings()), await theirs.account(tier="agency")
            systems, steps = await mirror.systems(), Stepwise(app, investigator, pool, mirror, executors)

            async def plans_after_reading():
                await mirror.pass_now(systems)
                await mirror.refresh(customer)
                (found,) = (await read_facts(app.db, customer, systems.policy)).standing.subscriptions
                return found.item.plan, found.scheduled and found.scheduled.plan

            await theirs.add("contracts", ref="s", account=customer, tier="agency")
            assert await plans_after_reading() == ("agency", None)
            async with repeating(mirror.answer_requests):
                ticket = await steps.ask("How wide can an exported map be?", customer)
            change = {"action": "subscription_change", "subscription_id": "s", "plan": "studio"}
            ticket = await app.owner.do(ticket, "proposals", replaces=ticket["proposal"]["id"], **change)
            (await app.owner.decide(ticket)).raise_for_status()
            assert ((await steps.conclude(ticket))["status"], len(backend.done)) == ("executed", 1)

            assert await plans_after_reading() == ("agency", "studio")
            await theirs.sql("UPDATE contracts SET tier = 'studio', since = now(), until = now() + interval '30 days'")
            assert await plans_after_reading() == ("studio", None)
