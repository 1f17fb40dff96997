import csv
import io
from collections import Counter

from tests.builders import charge
from tests.overseen import overseen
from tests.service import COMPLAINT, charged_twice

OUTAGE = "The maps did not load for hours during the outage. Can we get a credit?"
NONE = dict.fromkeys(("unchanged", "edited", "denied", "replaced", "undone", "reverted"), 0)
SUMS = "SELECT measure, kind, variant, sum(count) FROM {} GROUP BY 1, 2, 3 HAVING sum(count) <> 0 ORDER BY 1, 2, 3"


async def test_every_verdict_counts_once_and_shadow_mode_is_counted_apart(empty_database, engines, tmp_path):
    async with overseen(empty_database, tmp_path, engines) as desk:
        app, owner, manual = desk.app, desk.app.owner, desk.manual

        async def waiting():
            return await manual.ask(COMPLAINT, await app.customer(*charged_twice()))

        _, paid = await manual.approved()
        await manual.conclude(paid)
        _, credit = await manual.approved(OUTAGE, await app.customer(charge("paid", days=20)))
        await manual.conclude(credit)
        (action,) = await app.sql("SELECT id FROM actions WHERE kind = 'credit'")
        reversal = await owner.do(credit, f"actions/{action['id']}/revert")
        await manual.conclude((await owner.decide(reversal, amount="1.00")).json())

        replaced = await waiting()
        await owner.do(replaced, "proposals", action="credit", amount="5.00", replaces=replaced["proposal"]["id"])
        await owner.post("closures", ticket_ids=[replaced["id"], (await waiting())["id"]])
        await owner.do(await waiting(), "take")

        await desk.enact("undo_seconds = 0", "undo_seconds = 600")
        _, undone = await manual.approved()
        await owner.do(undone, "undo", proposal_id=undone["proposal"]["id"])

        (await owner.post("modes", shadow=True)).raise_for_status()
        trial, _ = await manual.approved()
        await owner.post(f"tickets/{paid['id']}/messages", text=COMPLAINT)

        insights = await owner.read("insights")
        (approval,) = csv.DictReader(io.StringIO((await owner.get("audit/export", customer_id=trial)).text))
        assert await app.sql(SUMS.format("tallies")) == await app.sql(SUMS.format("true_tallies"))

    assert insights["decisions"] == [
        NONE | {"action": "credit", "reverted": 1},
        NONE | {"action": "refund", "unchanged": 1, "replaced": 3, "undone": 1},
    ]
    assert insights["shadow_decisions"] == [NONE | {"action": "refund", "unchanged": 1}]
    assert insights["topics"] == [
        NONE | {"topic": "duplicate", "unchanged": 1, "replaced": 3, "undone": 1, "reopened": 1},
        NONE | {"topic": "outage_credit", "reverted": 1, "reopened": 0},
    ]
    assert insights["shadow_topics"] == [NONE | {"topic": "duplicate", "unchanged": 1, "reopened": 0}]
    assert (approval["shadow"], approval["net_approved"]) == ("yes", "")
    given = 40 + float(credit["proposal"]["amount"])
    assert insights["totals"] == [
        {"currency": "USD", "given": f"{given:.2f}", "taken_back": "1.00", "net": f"{given - 1:.2f}"}
    ]


async def counted(owner):
    insights = await owner.read("insights")
    verdicts = {(row["topic"], name): row[name] for row in insights["topics"] for name in (*NONE, "reopened")}
    return Counter(verdicts | {row["cause"]: row["count"] for row in insights["handovers"]})


async def test_a_verdict_stays_under_its_topic_and_thanks_reopen_nothing(manual):
    owner = manual.app.owner

    async def write_again(ticket, text):
        (await owner.post(f"tickets/{ticket['id']}/messages", text=text)).raise_for_status()
        return await manual.investigate(ticket)

    before = await counted(owner)
    await manual.approved(decision="deny")
    _, edited = await manual.approved(amount="15.00")
    await manual.conclude(edited)
    assert (await write_again(edited, "Thank you so much!"))["request"] == "chatter"
    assert (await write_again(edited, "How wide can an exported map be?"))["request"] == "question"
    waiting = await manual.ask(COMPLAINT, await manual.app.customer(*charged_twice()))
    await write_again(waiting, "Any news on this?")

    changed = {key: count for key, count in (await counted(owner) - before).items() if isinstance(key, tuple)}
    assert changed == {("duplicate", "denied"): 1, ("duplicate", "edited"): 1, ("duplicate", "reopened"): 1}


async def test_hand_overs_are_counted_by_cause_even_after_an_erasure(manual):
    owner, customer = manual.app.owner, await manual.app.customer()
    before = await counted(owner)
    for text in (
        "Does your API support GraphQL subscriptions?",
        "Our API key was leaked and someone has hacked our account.",
        "Someone has hacked our account and changed the password.",
    ):
        assert (await manual.ask(text, customer))["proposal"]["action"] == "escalate"
    (await owner.post("erasure", customer_id=customer)).raise_for_status()

    assert await counted(owner) - before == {"for_a_person": 2, "no_article": 1}
    handovers = (await owner.read("insights"))["handovers"]
    assert [row["count"] for row in handovers] == sorted((row["count"] for row in handovers), reverse=True)
    assert "security" in next(row["topics"] for row in handovers if row["cause"] == "for_a_person")
