import asyncio

from tests.service import COMPLAINT

SUMS = """SELECT measure, day, kind, variant, sum(count) AS count, sum(total) AS total FROM {}
          GROUP BY 1, 2, 3, 4 HAVING sum(count) <> 0 OR sum(total) <> 0 ORDER BY 1, 2, 3, 4"""


async def test_the_tallies_add_up_to_the_rows_whatever_happens_and_however_they_are_folded(manual):
    app, owner = manual.app, manual.app.owner
    for fields in ({}, {"amount": "15.00"}, {"decision": "deny"}):
        await manual.conclude((await manual.approved(**fields))[1])
    customer, voided = await manual.approved()
    await app.sql("UPDATE billing SET status = 'disputed' WHERE customer_id = %s", customer)
    await manual.conclude(voided)
    await owner.do(await manual.ask(COMPLAINT, await app.customer()), "take")
    await app.sql("UPDATE tickets SET created_at = created_at - '3 days'::interval WHERE id = %s", voided["id"])
    await app.sql("UPDATE tickets SET cost_usd = 0.25 WHERE id = %s", voided["id"])

    truth = await app.sql(SUMS.format("true_tallies"))
    assert {row["measure"] for row in truth} == {"tickets", "approved", "done", "decisions", "topics"}
    assert await app.sql(SUMS.format("tallies")) == truth

    async def fold():
        async with manual.executor.connection() as conn:
            await conn.execute("SELECT fold_tallies()")

    await asyncio.gather(fold(), fold(), fold())
    assert await app.sql("SELECT * FROM tallies ORDER BY 1, 2, 3, 4") == truth
