"""Every operation, with every fault at each of its writes."""

import asyncio

import pytest

from countersign.domain.actions.cancel import Cancel
from countersign.domain.actions.extend_trial import ExtendTrial
from countersign.domain.actions.reactivate import Reactivate
from countersign.domain.actions.subscription_change import SubscriptionChange as Change
from countersign.execution.executors.stripe import subscriptions

DOWNGRADE = Change("s", "studio", when="period_end")
# The actions, of which the last is tried; how many writes lead to its effect; and the renewal without prorations.
OPERATIONS = {
    "cancel now": ([Cancel("s", "now")], 1, None),
    "cancel": ([Cancel("s")], 1, None),
    "withdraw": ([Cancel("s"), Reactivate("s")], 1, 6900),
    "remove add-on": ([Cancel("terrain", "now")], 1, 6000),
    "cancel add-on": ([Cancel("terrain")], 3, 6000),
    "change now": ([Change("s", quantity=6)], 1, 9900),
    "change later": ([DOWNGRADE], 3, 3900),
    "withdraw change": ([DOWNGRADE, Change("s")], 1, 6900),
    "cancel on a schedule": ([DOWNGRADE, Cancel("s")], 1, None),
    "extend trial": ([ExtendTrial("s", 5)], 1, 6900),
}
EACH_WRITE = [(name, place) for name, (_, writes, _) in OPERATIONS.items() for place in range(writes)]


async def prepared(shop, name):
    *earlier, last = OPERATIONS[name][0]
    shop.subscribe("terrain", trial_days=14 if "trial" in name else 0)
    for action in earlier:
        await shop.do(action)
    return shop.order(last)


def assert_done_once(shop, name, order, outcome):
    assert outcome.result == "done", outcome.problem
    assert bool(outcome.proration) == (name == "change now")
    if name == "extend trial":
        assert shop.subscription["trial_end"] == order.action.new_end.timestamp()
    billed = None if shop.subscription["status"] == "canceled" else shop.renew()
    renewal = OPERATIONS[name][2]
    assert billed == (renewal and renewal + (outcome.proration.minor if outcome.proration else 0))


@pytest.mark.parametrize("fault", ["drop", "error_after", "hang_up", "busy"])
@pytest.mark.parametrize(("name", "place"), EACH_WRITE)
async def test_after_a_fault_a_look_tells_the_truth_and_sending_again_is_safe(shop, name, place, fault):
    order = await prepared(shop, name)
    shop.stripe.faults.extend(["none"] * place + [fault])
    first = await shop.executor.send(order)
    has_happened = place == OPERATIONS[name][1] - 1 and fault in ("drop", "error_after")
    assert not first.settles
    assert not (has_happened and first.result == "no_effect")

    before = shop.snapshot()
    found = await shop.executor.look(order)
    assert (found.result, shop.snapshot()) == ("done" if has_happened else "no_effect", before)
    shop.stripe.keys.clear()
    again = await shop.executor.send(order)
    assert not has_happened or (again, shop.snapshot()) == (found, before)
    assert_done_once(shop, name, order, again)


@pytest.mark.parametrize("name", OPERATIONS)
async def test_workers_that_send_it_at_once_agree_and_do_it_once(shop, name):
    order = await prepared(shop, name)
    outcomes = await asyncio.gather(*(shop.executor.send(order) for _ in range(3)))
    final = await shop.executor.send(order)
    assert {each for each in outcomes if each.settles} == {final}
    assert_done_once(shop, name, order, final)


async def test_a_change_that_another_worker_makes_during_the_previews_keeps_its_proration(shop, monkeypatch):
    order, work_out, first = await prepared(shop, "change now"), subscriptions.work_out, []

    async def overtaken(*arguments):
        monkeypatch.undo()
        first.append(await shop.executor.send(order))
        shop.stripe.keys.clear()
        return await work_out(*arguments)

    monkeypatch.setattr(subscriptions, "work_out", overtaken)
    second = await shop.executor.send(order)
    assert (second, second.proration.minor > 0) == (first[0], True)
    assert_done_once(shop, "change now", order, second)


@pytest.mark.parametrize("name", OPERATIONS)
async def test_a_rehearsal_has_no_effect_and_foretells_the_outcome(shop, name):
    order, before = await prepared(shop, name), shop.snapshot()
    rehearsed = await shop.executor.rehearse(order, follows_others=False)
    assert (rehearsed.result, shop.snapshot()) == ("done", before)
    assert (await shop.executor.send(order)).proration == rehearsed.proration


@pytest.mark.parametrize("action", [Cancel("s"), DOWNGRADE], ids=str)
async def test_an_old_order_is_still_found_and_not_repeated_after_it_was_undone(shop, action):
    shop.subscribe()
    order = shop.order(action)
    await shop.executor.send(order)
    shop.standing = order.after
    await shop.do(order.action.opposite(order.before, None))
    shop.stripe.keys.clear()
    assert ((await shop.executor.send(order)).result, shop.renew()) == ("done", 6000)


async def test_a_schedule_that_stripe_will_not_fill_in_is_released(shop):
    made = shop.subscribe()
    shop.stripe.after_effect = lambda answer: "phases" in answer and shop.stripe.prices.pop(shop.prices["studio"], None)
    assert (await shop.executor.send(shop.order(DOWNGRADE))).result == "failed"
    assert (made["schedule"], shop.renew()) == (None, 6000)
