import pytest
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from countersign.integrations.postgres_source import open_database
from countersign.postgres.pools import connect

CASTS = "SELECT '2026-07-01 23:30Z'::timestamptz::timestamp AS paid, '03/04/2026'::date AS due"


@pytest.fixture(scope="module")
async def in_berlin(new_database):
    conninfo = new_database()
    name = conninfo_to_dict(conninfo)["dbname"]
    async with await connect(conninfo) as conn:
        await conn.execute(f"ALTER DATABASE {name} SET TimeZone = 'Europe/Berlin'")
        await conn.execute(f"ALTER DATABASE {name} SET DateStyle = 'ISO, DMY'")
    return conninfo


async def cast_by(conninfo):
    async with open_database(conninfo, 10) as database:
        select = await database.describe("billing", CASTS)
        return await database.first(select, select.columns, 1)


@pytest.mark.parametrize(
    ("name", "value"),
    [("PGTZ", "America/Denver"), ("PGDATESTYLE", "SQL, MDY"), ("PGOPTIONS", "-c TimeZone=Asia/Tokyo -c DateStyle=MDY")],
)
async def test_a_select_gives_the_same_whatever_our_environment_says(in_berlin, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    assert await cast_by(in_berlin) == [{"paid": "2026-07-02 01:30:00", "due": "2026-04-03"}]


async def test_options_in_the_sources_own_address_still_apply(in_berlin):
    (row,) = await cast_by(make_conninfo(in_berlin, options="-c TimeZone=Asia/Tokyo"))
    assert row["paid"] == "2026-07-02 08:30:00"
