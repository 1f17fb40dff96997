import asyncio
import subprocess
import sys
from decimal import Decimal

import pytest

from countersign.engines.failover import SKIP_AFTER_OUTAGE_SECONDS, EngineDown, Failover
from countersign.engines.interface import Answer, EngineFailed

DOWN = EngineDown("first timed out.")
UNUSABLE = EngineFailed("first gave an unusable answer.", cost_usd=Decimal(2))


class Scripted:
    """Fails as it is told to, in order, and then answers with its name."""

    def __init__(self, name, *failures, is_remote=True):
        self.name, self.failures, self.is_remote, self.asked = name, list(failures), is_remote, []

    async def _answer(self, *arguments):
        self.asked.append(arguments)
        await asyncio.sleep(0)
        if self.failures:
            raise self.failures.pop(0)
        return Answer(self.name, "llm", self.name, Decimal(1))

    triage = write_sql = propose = _answer


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


async def who_answers(failover):
    return (await failover.propose("brief")).value


async def test_the_first_engine_that_answers_is_the_last_one_asked():
    second = Scripted("second")
    assert await Failover([Scripted("first"), second]).propose("brief") == Answer("first", "llm", "first", Decimal(1))
    assert not second.asked


@pytest.mark.parametrize(("step", "arguments"), [("triage", (1, 2, 3)), ("write_sql", (1, 2, 3, 4)), ("propose", (1,))])
async def test_an_answer_carries_the_cause_and_cost_of_each_failure_before_it(step, arguments):
    last = Scripted("last")
    failover = Failover([Scripted("first", UNUSABLE), Scripted("second", EngineDown("second is down.")), last])
    answer = await getattr(failover, step)(*arguments)
    assert (answer.model, answer.cost_usd, answer.failovers) == ("last", 3, (str(UNUSABLE), "second is down."))
    assert last.asked == [arguments]


async def test_a_vendor_that_is_down_is_skipped_until_it_has_rested():
    first, clock = Scripted("first", DOWN), Clock()
    failover = Failover([first, Scripted("last")], clock=clock)
    await who_answers(failover)
    clock.now = SKIP_AFTER_OUTAGE_SECONDS - 1
    skipped = await failover.propose("brief")
    assert (skipped.value, len(first.asked)) == ("last", 1)
    assert "timed out" in skipped.failovers[0]
    clock.now = SKIP_AFTER_OUTAGE_SECONDS
    assert [await who_answers(failover) for _ in range(2)] == ["first", "first"]


async def test_only_one_call_tests_a_vendor_that_may_still_be_down():
    first, clock = Scripted("first", DOWN, DOWN), Clock()
    failover = Failover([first, Scripted("last")], clock=clock)
    await who_answers(failover)
    clock.now = SKIP_AFTER_OUTAGE_SECONDS
    assert await asyncio.gather(*(who_answers(failover) for _ in range(5))) == ["last"] * 5
    assert len(first.asked) == 2


async def test_an_unusable_answer_shows_that_the_vendor_is_up():
    clock = Clock()
    failover = Failover([Scripted("first", DOWN, UNUSABLE, UNUSABLE), Scripted("last")], clock=clock)
    await who_answers(failover)
    clock.now = SKIP_AFTER_OUTAGE_SECONDS
    assert [await who_answers(failover) for _ in range(3)] == ["last", "last", "first"]


async def test_the_last_engine_is_never_skipped():
    failover = Failover([Scripted("only", DOWN)])
    with pytest.raises(EngineFailed):
        await who_answers(failover)
    assert await who_answers(failover) == "only"


async def test_when_all_fail_the_failure_holds_every_cause_and_the_cost():
    with pytest.raises(EngineFailed) as failure:
        await who_answers(Failover([Scripted("first", UNUSABLE), Scripted("last", DOWN)]))
    assert (str(failure.value), failure.value.cost_usd) == (f"{UNUSABLE} {DOWN}", 2)


def test_it_is_remote_if_any_engine_is():
    local = Scripted("local", is_remote=False)
    assert Failover([Scripted("remote"), local]).is_remote
    assert not Failover([local]).is_remote


def test_failing_over_does_not_load_the_slow_client():
    code = "import sys, countersign.engines.failover; sys.exit('openai' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
