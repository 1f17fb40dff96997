import asyncio

from countersign.jobs.chores import repeating


async def test_a_chore_waits_for_its_delay_and_then_for_its_interval():
    ran, five_times = [], asyncio.Event()

    def chore(name):
        async def run():
            ran.append(name)
            if ran.count("often") == 5:
                five_times.set()

        return run

    async with (
        repeating(chore("late"), delay=3600),
        repeating(chore("once"), interval=3600),
        repeating(chore("often"), interval=0.001),
    ):
        await five_times.wait()
    assert (ran.count("late"), ran.count("once")) == (0, 1)


async def test_a_chore_that_failed_does_not_wait_out_a_long_interval():
    faults, done = [RuntimeError("a fault of ours")], asyncio.Event()

    async def chore():
        if faults:
            raise faults.pop()
        done.set()

    async with repeating(chore, interval=3600):
        assert await asyncio.wait_for(done.wait(), 60)


async def test_a_chore_runs_again_after_a_task_in_its_group_has_failed():
    runs = asyncio.Queue()

    async def fail():
        raise ConnectionError

    async def chore():
        runs.put_nowait(None)
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(fail())

    async with repeating(chore, interval=0.01), asyncio.timeout(5):
        await runs.get()
        await runs.get()
