"""Postgres as hosting companies provide it: behind a proxy, and with no superuser."""

import asyncio
import os
import re
import sys
from pathlib import Path

import pytest
from psycopg.conninfo import make_conninfo

from countersign.cli import wiring
from countersign.company.scoped_query import ScopedQueries
from countersign.evals.preflight.query_role import check_query_role
from countersign.postgres.migrate import as_owner, migrated
from countersign.postgres.pools import connect, fetch_one, open_pool
from countersign.postgres.roles import ROLES, logins, role_name, signed_in_role
from tests.postgres_proxy import postgres_proxy
from tests.service import write_company

DEPLOYING = Path(__file__).parents[3] / "docs" / "deploying.md"


async def assert_every_role_works(conninfo, folder):
    roles = await wiring.prepare(conninfo, wiring.Company.read(write_company(folder)))
    for role in ROLES:
        async with await connect(getattr(roles, role)) as conn:
            assert await signed_in_role(conn) == role_name(conn.info.dbname, role)
    async with open_pool(roles.investigator, size=1) as investigator, open_pool(roles.query, size=1) as query:
        attempt = await ScopedQueries(investigator, query).run("SELECT name FROM customers", "bystander")
    assert attempt.rows == (("Ines Canary",),)
    async with as_owner(conninfo) as owner:
        assert [check.status async for check in check_query_role(owner, conninfo)] == ["ok"] * 4


async def test_the_manuals_sql_works_for_an_admin_who_is_no_superuser(cluster, tmp_path):
    (script,) = re.findall(r"```sql\n(.*?)```", DEPLOYING.read_text(), re.DOTALL)
    async with await connect(cluster) as admin:
        assert await fetch_one(admin, "SHOW is_superuser") == {"is_superuser": "off"}
        # The tests' cluster already has a role and a database of these names.
        for statement in script.replace("countersign", "managed").splitlines():
            await admin.execute(statement)
    conninfo = make_conninfo(cluster, user="managed_owner", password="...", dbname="managed")
    await assert_every_role_works(conninfo, tmp_path)


@pytest.mark.parametrize(
    "habits",
    [
        pytest.param({"refuses_hashed_passwords": True}, id="Neon"),
        pytest.param({"user_suffix": ".qzvhtkwmbrdxlcpe"}, id="Supabase's pooler"),
    ],
)
async def test_every_role_works_through_a_hosts_proxy_after_a_restart(empty_database, tmp_path, habits):
    async with postgres_proxy(empty_database, **habits) as proxy:
        async with migrated(proxy.conninfo):
            pass
        await assert_every_role_works(proxy.conninfo, tmp_path)


async def test_a_server_that_takes_hashed_passwords_is_sent_no_other(empty_database):
    async with postgres_proxy(empty_database) as proxy, migrated(proxy.conninfo):
        assert ["SCRAM-SHA-256$" in statement for statement in proxy.passwords_set] == [True] * len(ROLES)


async def test_a_worker_knows_its_roles_behind_a_poolers_suffix(empty_database):
    async with postgres_proxy(empty_database, user_suffix=".ref") as proxy:
        async with migrated(proxy.conninfo) as owner:
            roles = await logins(owner, proxy.conninfo)
        # The first is right and is checked first. The second is too strong.
        urls = {
            "COUNTERSIGN_INVESTIGATOR_DATABASE_URL": roles.investigator,
            "COUNTERSIGN_QUERY_DATABASE_URL": roles.api,
        }
        command = Path(sys.executable).with_name("countersign"), "worker", "--queue", "investigate"
        worker = await asyncio.create_subprocess_exec(*command, env=os.environ | urls, stderr=asyncio.subprocess.PIPE)
        _, complaint = await worker.communicate()
    assert "_api.ref is not the query role" in complaint.decode()
