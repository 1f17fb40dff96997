import asyncio

import pytest

from countersign.jobs.upkeep import prune_checkpoints, upkeep
from countersign.tickets import runs
from tests.service import COMPLAINT, charged_twice

ROWS = """SELECT thread_id FROM checkpoints UNION ALL SELECT thread_id FROM checkpoint_blobs
          UNION ALL SELECT thread_id FROM checkpoint_writes"""


async def rows_of(desk, thread):
    return len(await desk.app.sql(f"SELECT 1 FROM ({ROWS}) AS stored WHERE thread_id = %s", str(thread)))


async def survives(desk, run, *, with_jobs=False):
    """Whether pruning leaves the run's checkpoint whole. It must leave all of it or none."""
    if not with_jobs:
        await desk.app.sql("DELETE FROM procrastinate_jobs")
    before = await rows_of(desk, run)
    await prune_checkpoints(desk.manual.executor, batch=2)
    after = await rows_of(desk, run)
    assert before
    assert after in (0, before)
    return after == before


async def at_the_gate(desk):
    ticket = await desk.manual.ask(COMPLAINT, await desk.app.customer(*charged_twice()))
    return ticket, await desk.manual.run_of(ticket)


async def test_a_checkpoint_stays_through_an_approval_and_its_undo_and_goes_when_the_ticket_ends(desk):
    await desk.enact("undo_seconds = 0", "undo_seconds = 60")
    ticket, run = await at_the_gate(desk)
    assert await survives(desk, run)
    (await desk.app.owner.decide(ticket)).raise_for_status()
    assert await survives(desk, run)
    ticket = await desk.app.owner.do(ticket, "undo", proposal_id=ticket["proposal"]["id"])
    assert await survives(desk, run)

    await desk.enact("undo_seconds = 60", "undo_seconds = 0")
    (await desk.app.owner.decide(ticket)).raise_for_status()
    assert (await desk.manual.conclude(ticket))["status"] == "executed"
    assert not await survives(desk, run)
    assert (await desk.manual.conclude(ticket))["status"] == "executed"


async def test_a_denied_ticket_keeps_its_checkpoint_until_its_job_has_run(desk):
    ticket, run = await at_the_gate(desk)
    (await desk.app.owner.decide(ticket, "deny")).raise_for_status()
    assert await survives(desk, run, with_jobs=True)
    assert not await survives(desk, run)


async def test_a_run_that_has_not_published_keeps_its_checkpoint_until_it_loses_the_right_to(desk, monkeypatch):
    async def dies(*_):
        raise ConnectionError

    monkeypatch.setattr(runs, "publish", dies)
    ticket = await desk.manual.submit(COMPLAINT, await desk.app.customer(*charged_twice()))
    with pytest.raises(ConnectionError):
        await desk.manual.investigate(ticket)
    run = await desk.manual.run_of(ticket)
    assert await survives(desk, run)
    await desk.app.owner.do(ticket, "take")
    assert not await survives(desk, run)


async def test_a_worker_sweeps_past_waiting_tickets_and_clears_what_belongs_to_no_run(desk):
    _, waiting = await at_the_gate(desk)
    await desk.app.sql(
        """INSERT INTO checkpoint_blobs (thread_id, channel, version, type)
           SELECT CASE WHEN n > 1 THEN gen_random_uuid()::text ELSE 'no uuid' END, 'stray', '1', 'empty'
           FROM generate_series(1, 1200) AS n"""
    )
    async with asyncio.timeout(30), upkeep(desk.manual.executor):
        await desk.app.until("SELECT 1 WHERE NOT EXISTS (SELECT FROM checkpoint_blobs WHERE channel = 'stray')")
    assert await survives(desk, waiting)
