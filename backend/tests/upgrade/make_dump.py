"""Prints a small database as this checkout's code writes it, for later releases to open.

    cd backend && python -m tests.upgrade.make_dump > tests/upgrade/dumps/NAME.sql

It holds a lead, a viewer key, a finished ticket and a ticket at the gate. Nothing in it runs out in this century.
"""

import asyncio
import re
import subprocess
import tempfile
from pathlib import Path

from countersign.access.tokens import hash_of
from countersign.cli import wiring
from countersign.postgres.binaries import find_binaries
from countersign.postgres.cluster import private_cluster
from countersign.postgres.system_user import SystemUser
from countersign.settings import Settings
from tests.builders import POLICY_TEXT
from tests.service import COMPLAINT, charged_twice, running, write_company

POLICY = POLICY_TEXT.replace("window_days = 30", "window_days = 36500")
KEY = "key-of-an-earlier-release"

# Comments, psql's commands, and settings that only some versions of Postgres know.
_NOT_PORTABLE = re.compile(
    r"^(--( (Name|Data for|Dumped|PostgreSQL).*)?|\\(un)?restrict .*|SET \w+_timeout = 0;)\n+", re.M
)


async def fill(conninfo, folder):
    async with running(conninfo, write_company(folder, POLICY), wiring.Engines.load(Settings.model_construct())) as app:
        lead, key = await app.person("lead"), await app.key("viewer")
        await app.sql("UPDATE api_keys SET token_hash = %s WHERE id = %s", hash_of(KEY), key.id)
        customers = [await app.customer(*charged_twice(), id=name) for name in ("finished", "waiting")]
        # Long ago, so that the dump does not depend on the clock of the machine that made it.
        await app.sql("UPDATE billing SET occurred_at = occurred_at - interval '10 years'")
        finished, waiting = [await app.owner.ask(COMPLAINT, customer) for customer in customers]
        assert (await lead.approve(finished))["status"] == "executed"
        assert (waiting["status"], waiting["proposal"]["action"]) == ("awaiting_approval", "refund")
        await app.sql("UPDATE proposals SET expires_at = '2100-01-01' WHERE state = 'open'")
        await app.until("SELECT 1 WHERE NOT EXISTS (SELECT FROM procrastinate_jobs)")


def main():
    with tempfile.TemporaryDirectory() as home, private_cluster(Path(home), durable=False) as conninfo:
        asyncio.run(fill(conninfo, Path(home) / "company"))
        pg_dump = find_binaries(SystemUser.for_new_cluster(), None) / "pg_dump"
        options = ["--inserts", "--no-owner", "--no-privileges", "--no-comments", "--no-unlogged-table-data"]
        options += [f"--exclude-table-data=countersign.{table}" for table in ("role_passwords", "sessions")]
        print(_NOT_PORTABLE.sub("", subprocess.check_output([pg_dump, *options, conninfo], text=True)).strip())


if __name__ == "__main__":
    main()
