"""The database's owner tampers with the log in each way."""

import asyncio

import pytest

from countersign.oversight import audit
from countersign.oversight.audit_chain import verify
from countersign.postgres.migrate import as_owner, migrated
from countersign.postgres.pools import connect, fetch_one
from countersign.postgres.roles import logins


@pytest.fixture(scope="module")
async def database(new_database):
    conninfo = new_database()
    async with migrated(conninfo) as owner:
        return conninfo, await logins(owner, conninfo)


@pytest.fixture
async def owner(database):
    async with as_owner(database[0]) as conn:
        await conn.execute("TRUNCATE audit")
        await append(conn, 8)
        yield conn


async def append(conn, count, amount="40.00"):
    for _ in range(count):
        await audit.record(conn, "zoë", "action.done", amount=amount, awkward=['"é\n😀\\', 1.5, 1e22, {"b": None}])


def move(source, target):
    return f"UPDATE audit SET position = {target} WHERE position = {source};"


async def test_an_untouched_log_is_intact_in_any_time_zone(owner):
    await owner.execute("SET TIME ZONE 'Asia/Kathmandu'")
    last = await fetch_one(owner, "SELECT hash FROM audit WHERE position = 8")
    found = await verify(owner)
    assert (found.intact, found.entries, found.head) == (True, 8, last["hash"].hex())


async def test_an_empty_log_is_intact_and_has_no_head(owner):
    await owner.execute("TRUNCATE audit")
    found = await verify(owner)
    assert (found.intact, found.head) == (True, None)


@pytest.mark.parametrize("position", [1, 4, 8])
@pytest.mark.parametrize(
    "change",
    [
        """data = data || '{"amount": "4.00"}'""",
        "actor_id = 'someone'",
        "event = 'action.failed'",
        "ticket_id = gen_random_uuid()",
        "at = at + interval '1 microsecond'",
        "at = 'infinity'",
        "hash = sha256('')",
    ],
)
async def test_a_change_to_any_column_names_the_altered_entry(owner, change, position):
    await owner.execute(f"UPDATE audit SET {change} WHERE position = {position}")
    found = await verify(owner)
    assert (found.intact, found.head, found.fault.kind, found.fault.position) == (False, None, "altered", position)


@pytest.mark.parametrize(
    ("tampering", "kind", "message"),
    [
        ("DELETE FROM audit WHERE position = 1", "removed", "Entry 1 was removed."),
        ("DELETE FROM audit WHERE position IN (3, 4, 7)", "removed", "Entries 3 to 4 were removed."),
        (
            "DELETE FROM audit WHERE position = 5;" + move(6, 5) + move(7, 6) + move(8, 7),
            "removed",
            "Entry 5 was removed.",
        ),
        (move(3, 99) + move(6, 3) + move(99, 6), "reordered", "Entry 3 was moved to position 6."),
        (move(3, 9), "reordered", "Entry 3 was moved to position 9."),
        (move(3, 0), "altered", "An entry was put at position 0, out of turn."),
    ],
)
async def test_the_first_removed_or_reordered_entry_is_named(owner, tampering, kind, message):
    await owner.execute(tampering)
    fault = (await verify(owner)).fault
    assert (fault.kind, fault.message) == (kind, message)


async def test_an_entry_given_a_new_hash_is_caught_by_the_next(owner):
    await owner.execute("CREATE TEMP TABLE rest AS SELECT * FROM audit WHERE position > 4")
    await owner.execute("DELETE FROM audit WHERE position >= 4")
    await append(owner, 1, amount="4.00")
    await owner.execute(
        """ALTER TABLE audit DISABLE TRIGGER chain;
           INSERT INTO audit SELECT * FROM rest;
           ALTER TABLE audit ENABLE TRIGGER chain"""
    )
    fault = (await verify(owner)).fault
    assert (fault.kind, fault.position) == ("altered", 5)


async def test_a_saved_head_still_holds_once_the_log_has_grown(owner):
    head = (await verify(owner)).head
    await append(owner, 2)
    found = await verify(owner, head.upper())
    assert (found.intact, found.entries, found.saved_head_position) == (True, 10, 8)


@pytest.mark.parametrize(("kept", "rewritten"), [(7, 0), (0, 0), (0, 8), (3, 9)])
async def test_only_a_saved_head_shows_a_cut_or_rewritten_log(owner, kept, rewritten):
    head = (await verify(owner)).head
    await owner.execute("DELETE FROM audit WHERE position > %s", (kept,))
    await append(owner, rewritten)
    assert (await verify(owner)).intact
    assert (await verify(owner, head)).fault.kind == "head_missing"


async def test_a_fault_is_found_beyond_the_first_batch(owner):
    await owner.execute("INSERT INTO audit (actor_id, event, data) SELECT 'a', 'b', '{}' FROM generate_series(1, 2100)")
    await owner.execute("UPDATE audit SET event = 'c' WHERE position = 2050")
    assert (await verify(owner)).fault.position == 2050


async def test_writers_that_race_or_roll_back_leave_one_whole_chain(owner, database):
    async def write(conninfo):
        async with await connect(conninfo) as conn:
            for turn in range(20):
                async with conn.transaction(force_rollback=turn % 2 == 1):
                    await append(conn, 1)

    async def verify_meanwhile():
        assert all([(await verify(owner)).intact for _ in range(10)])

    roles = database[1]
    await asyncio.gather(*map(write, [roles.api, roles.executor] * 3), verify_meanwhile())
    found = await verify(owner)
    assert (found.intact, found.entries) == (True, 8 + 60)
