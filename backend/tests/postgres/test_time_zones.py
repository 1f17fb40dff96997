from datetime import timedelta

import pytest

from countersign.postgres.pools import connect, fetch_one, open_pool

NIGHT = """SELECT timestamptz '2026-03-28T23:30Z' AS start, timestamptz '2026-03-29T03:00Z' AS end,
                  (timestamptz '2026-03-28T23:30Z')::date::text AS day"""


@pytest.mark.parametrize("zone", ["Europe/Berlin", "Pacific/Kiritimati"])
async def test_days_and_lengths_are_the_same_whatever_the_zone_of_the_environment(cluster, monkeypatch, zone):
    monkeypatch.setenv("PGTZ", zone)
    async with open_pool(cluster, size=1) as pool, pool.connection() as pooled, await connect(cluster) as single:
        for conn in (pooled, single):
            night = await fetch_one(conn, NIGHT)
            assert (night["end"] - night["start"], night["day"]) == (timedelta(hours=3.5), "2026-03-28")
