from dataclasses import replace
from functools import partial

import psycopg
import pytest
from procrastinate.exceptions import ConnectorException
from procrastinate.manager import JobManager

from countersign.cli import wiring
from countersign.execution import local_ledger
from countersign.jobs import tasks
from tests.agent.test_graph import Scripted
from tests.service import COMPLAINT, NO_SETTINGS, charged_twice, running, write_company


class Broken(Scripted):
    async def propose(self, brief):
        raise RuntimeError("a fault of ours")


async def test_a_ticket_that_keeps_failing_goes_to_a_person(empty_database, engines, tmp_path):
    async with running(empty_database, write_company(tmp_path), replace(engines, configured=Broken())) as app:
        ticket = await app.owner.ask("Hello?", "bystander")
        assert (ticket["status"], ticket["reply"]["sent"]) == ("escalated", True)
        assert "a fault of ours" not in str(await app.owner.evidence(ticket))


async def test_a_dead_workers_job_is_run_by_another_however_often_it_died(empty_database, engines, tmp_path):
    async with running(empty_database, write_company(tmp_path)) as app:
        requester = {"customer_id": await app.customer(*charged_twice()), "verified": True}
        ticket = (await app.owner.post("tickets", text=COMPLAINT, requester=requester)).json()
        await app.sql("INSERT INTO procrastinate_workers (last_heartbeat) VALUES (now() - interval '1 minute')")
        await app.sql("UPDATE procrastinate_jobs SET status = 'doing', worker_id = 1, attempts = 50")
        async with wiring.run_workers(app.roles, engines, NO_SETTINGS):
            assert (await app.owner.settled(ticket))["proposal"]["action"] == "refund"


async def test_a_ticket_whose_job_is_gone_is_still_finished(empty_database, engines, tmp_path):
    async with running(empty_database, write_company(tmp_path)) as app:
        async with wiring.run_workers(app.roles, engines, NO_SETTINGS):
            customer, ticket = await app.waiting_refund()
        (await app.owner.decide(ticket)).raise_for_status()
        await app.sql("DELETE FROM procrastinate_jobs")
        await app.sql("UPDATE tickets SET updated_at = now() - interval '1 minute'")
        async with wiring.run_workers(app.roles, engines, NO_SETTINGS):
            assert (await app.owner.settled(ticket))["status"] == "executed"
        assert len(await app.owner.given(customer)) == 1


async def test_a_job_whose_end_could_not_be_recorded_does_not_stay_running(
    empty_database, engines, tmp_path, monkeypatch
):
    finish_job, drops = JobManager.finish_job, [psycopg.OperationalError("the connection dropped")]

    async def after_a_dropped_connection(*args, **kwargs):
        if drops:
            raise ConnectorException from drops.pop()
        await finish_job(*args, **kwargs)

    monkeypatch.setattr(JobManager, "finish_job", after_a_dropped_connection)
    async with running(empty_database, write_company(tmp_path), engines) as app:
        await app.waiting_refund()
        await app.until("SELECT 1 WHERE NOT EXISTS (SELECT FROM procrastinate_jobs)")
    assert drops == []


@pytest.mark.parametrize(("errors", "status"), [(1, "executed"), (99, "needs_attention")])
async def test_only_an_actions_own_errors_count_against_it(
    empty_database, engines, tmp_path, monkeypatch, errors, status
):
    apply_locally, faults = local_ledger.apply, [RuntimeError("a fault of ours")] * errors

    async def faulty(*args):
        if faults:
            raise faults.pop()
        await apply_locally(*args)

    monkeypatch.setattr(local_ledger, "apply", faulty)
    monkeypatch.setattr(tasks, "executing", partial(tasks.executing, pause_seconds=0))
    async with running(empty_database, write_company(tmp_path), engines) as app:
        _, ticket = await app.waiting_refund()
        await app.sql("ALTER TABLE procrastinate_jobs ALTER attempts SET DEFAULT 50")
        assert (await app.owner.approve(ticket))["status"] == status
