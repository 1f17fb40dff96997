"""Today's code opens each dump that `make_dump.py` has made. Never edit a dump: it stands for somebody's database."""

from pathlib import Path

import psycopg
import pytest

from countersign.jobs.upkeep import prune_checkpoints
from countersign.oversight import audit_chain
from countersign.postgres.migrate import applied_versions, migration_files
from countersign.postgres.pools import open_pool
from countersign.telemetry import metrics
from tests.service import PASSWORD, Client, running, write_company
from tests.upgrade.make_dump import KEY, POLICY

DUMPS = sorted((Path(__file__).parent / "dumps").glob("*.sql"))


def passes(step):
    (family,) = metrics.STEP_SECONDS.collect()
    return sum(each.value for each in family.samples if each.name.endswith("_count") and each.labels["step"] == step)


async def signed_in(app):
    (lead,) = await app.sql("SELECT id, email FROM people WHERE role = 'lead'")
    http = await app.http()
    (await http.post("/auth/sign-in", json={"email": lead["email"], "password": PASSWORD})).raise_for_status()
    http.headers["X-CSRF-Token"] = (await http.get("/api/v1/session")).json()["csrf_token"]
    return Client(http, lead["id"])


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.stem)
async def test_a_ticket_that_an_earlier_release_left_at_the_gate_is_finished(dump, empty_database, engines, tmp_path):
    with psycopg.connect(empty_database) as conn:
        conn.execute(dump.read_bytes())

    async with running(empty_database, write_company(tmp_path, POLICY), engines) as app:
        assert await applied_versions(app.db) == migration_files().keys()
        before = await audit_chain.verify(app.db)
        assert (before.intact, before.entries > 3) == (True, True)
        async with open_pool(app.roles.executor, size=1) as executor:
            await prune_checkpoints(executor)

        viewer = Client(await app.http(KEY))
        finished, waiting = [
            await viewer.settled(row) for row in await app.sql("SELECT id FROM tickets ORDER BY number")
        ]
        assert (finished["status"], waiting["status"]) == ("executed", "awaiting_approval")

        started, resumed = passes("intake"), passes("execute")
        assert (await (await signed_in(app)).approve(waiting))["status"] == "executed"
        # The rows alone would finish it too, but without the graph.
        assert (passes("intake"), passes("execute")) == (started, resumed + 1)
        for customer in ("finished", "waiting"):
            assert await viewer.given(customer) == [("refund", "40.00", f"{customer}-again")]
        assert (await audit_chain.verify(app.db, before.head)).intact
