"""A restored database has forgotten what it posted since its backup, but the helpdesk has not."""

import asyncio

from countersign.postgres.cluster import private_cluster
from tests.cli.test_backup import new_home, run
from tests.helpdesks import ZendeskScene
from tests.in_a_helpdesk import connected_to
from tests.service import COMPLAINT

QUESTION = "How many pixels wide can an exported map be?"


async def test_after_a_restore_nothing_is_lost_and_nothing_is_paid_or_said_again(engines, tmp_path):
    backup = tmp_path / "backup"
    with ZendeskScene.running() as theirs, new_home() as old, new_home() as new:
        theirs.server.required_to_solve = "Product area"  # So only our reply shows that a ticket was dealt with.
        with private_cluster(old, durable=False) as conninfo:
            async with connected_to(theirs, conninfo, tmp_path / "company", engines) as helpdesk:
                _, waited, waiting = await helpdesk.waiting_refund()
                _, paid, paying = await helpdesk.waiting_refund()
                _, address = await helpdesk.charged_twice()
                await helpdesk.approve(paying)
                await asyncio.to_thread(run, old, "backup", backup)

                later = theirs.opens(address, QUESTION)
                await helpdesk.settle()
                for ticket in (waiting, await helpdesk.ours(later)):
                    await helpdesk.approve(ticket)
                await helpdesk.settle()
        unanswered = theirs.opens(address, COMPLAINT)

        await asyncio.to_thread(run, new, "restore", backup)
        with private_cluster(new, durable=False) as conninfo:
            async with connected_to(theirs, conninfo, tmp_path / "company", engines) as helpdesk:
                await helpdesk.release(paying)
                await helpdesk.settle()

                ids = (waited, paid, later, unanswered)
                statuses = [(await helpdesk.ours(id))["status"] for id in ids]
                assert statuses == ["escalated", "needs_attention", "escalated", "awaiting_approval"]
                assert (await helpdesk.ours(waited))["proposal"]["state"] == "void"
                assert (await helpdesk.delivery(paying))["state"] == "sent"
                assert [len(theirs.ours(id, public=True)) for id in ids] == [1, 1, 1, 0]
                assert [len(theirs.ours(id, public=False)) for id in (waited, later, unanswered)] == [1, 1, 1]
