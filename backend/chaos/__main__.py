"""`make chaos`. It works in a temporary folder and on loopback, and touches no deployment."""

import argparse
import asyncio
import random
import shutil
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from chaos import count, faults
from chaos.fleet import IN_THE_HELPDESK, Fleet, running_fleet
from chaos.operations import SCRIPTS
from chaos.traffic import open_traffic


async def drill(fleet: Fleet, rounds: int, customers: int, dice: random.Random) -> bool:
    injected: Counter[str] = Counter()
    subscribers = list(fleet.subscribers.values())
    async with open_traffic(fleet, dice) as traffic:
        await traffic.begin()
        for number, planned in enumerate(faults.plan(rounds, dice)):
            started = time.monotonic()
            theirs = subscribers[number * len(SCRIPTS) : (number + 1) * len(SCRIPTS)]
            chatting = fleet.in_the_helpdesk[number * IN_THE_HELPDESK : (number + 1) * IN_THE_HELPDESK]
            writing = range(number * customers, (number + 1) * customers)
            work = asyncio.create_task(traffic.serve(writing, theirs, chatting))
            struck = await _round(fleet, work, planned, dice)
            injected.update(struck)
            print(f"{number + 1:>3}/{rounds} {time.monotonic() - started:>3.0f} s  {'; '.join(struck)}", flush=True)
        findings = await count.everything(fleet, traffic)
    print(f"\n{injected.total()} faults of {len(injected)} kinds:")
    for name, times in sorted(injected.items()):
        print(f"{times:>5}  {name}")
    print(f"\n{findings.summary}\n")
    for promise, breaches in findings.breaches.items():
        print(f"{'BROKEN' if breaches else 'held':<8}{promise}", *breaches[:5], sep="\n          ")
    return not any(findings.breaches.values())


async def _round(fleet: Fleet, work: faults.Work, planned: list[faults.Fault], dice: random.Random) -> list[str]:
    """Only the faults that really struck are counted."""
    supervising = asyncio.create_task(fleet.keep_an_executor(work))
    struck = await asyncio.gather(*(fault.inject(fleet, work, dice) for fault in planned))
    await asyncio.gather(work, supervising)
    await fleet.mend()
    return [fault.name for fault, did in zip(planned, struck, strict=True) if did]


def main() -> None:
    parser = argparse.ArgumentParser(prog="make chaos ARGS=", description=__doc__)
    parser.add_argument("--rounds", type=int, default=14, help="each injects nine faults at once")
    parser.add_argument(
        "--customers", type=int, default=18, help="for each round, beside six subscribers and three in the helpdesk"
    )
    parser.add_argument("--seed", type=int, default=1, help="fixes the faults and their order, but not their timing")
    args = parser.parse_args()

    folder = Path(tempfile.mkdtemp(prefix="countersign-chaos-"))
    folder.chmod(0o755)  # As root, Postgres runs as another user.
    try:
        held = asyncio.run(_run(folder, args.rounds, args.customers, random.Random(args.seed)))
    except BaseException:
        print(f"The logs are in {folder}.", file=sys.stderr)
        raise
    if not held:
        sys.exit(f"The logs are in {folder}.")
    shutil.rmtree(folder)


async def _run(folder: Path, rounds: int, customers: int, dice: random.Random) -> bool:
    async with running_fleet(folder, rounds, customers) as fleet:
        return await drill(fleet, rounds, customers, dice)


main()
