"""The faults. Each round has one from each family, all at once."""

import asyncio
import random
import signal
import threading
import time
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import httpx

from chaos import relay, smtp
from chaos.fleet import Fleet
from chaos.model import Mood
from chaos.processes import Process
from standins.chatwoot import Fault as HelpdeskFault
from standins.http import Reply
from standins.stripe import Fault as StripeFault

# Longer than a worker may be silent, so that its jobs are given away while it still has them.
_FREEZE_SECONDS = 16
_OUTAGE_SECONDS = 4
_SPOILED_CALLS = 3

Work = asyncio.Task[None]


@dataclass(frozen=True)
class Fault:
    name: str
    inject: Callable[[Fleet, Work, random.Random], Awaitable[bool]]  # Says whether it struck.


async def _until(work: Work, happened: Callable[[], object]) -> bool:
    while not happened() and not work.done():  # noqa: ASYNC110
        await asyncio.sleep(0.05)
    return bool(happened())


async def _at(moment: str, fleet: Fleet, work: Work, dice: random.Random, *, freeze: bool) -> bool:
    """Strike the next worker that is at this moment of a call. A frozen worker's call arrives only as it wakes."""
    struck, over = threading.Event(), threading.Event()

    def strike(worker: Process) -> None:
        struck.set()
        worker.signal(signal.SIGSTOP if freeze else signal.SIGKILL)
        if freeze:
            time.sleep(_FREEZE_SECONDS)
            worker.signal(signal.SIGCONT)
        over.set()

    fleet.tripwires[moment] = strike
    await _until(work, struck.is_set)
    return not fleet.tripwires.pop(moment, None) and await asyncio.to_thread(over.wait)


async def _at_random(queue: str, how: signal.Signals, fleet: Fleet, work: Work, dice: random.Random) -> bool:
    worker = dice.choice(fleet.executors if queue == "execute" else fleet.investigators)
    await asyncio.sleep(dice.uniform(0.3, 3))
    if not worker.is_ready:
        return False
    worker.signal(how)
    if how == signal.SIGSTOP:
        await asyncio.sleep(_FREEZE_SECONDS)
        worker.signal(signal.SIGCONT)
    # Another fault may kill it while it finishes its jobs.
    elif (code := await worker.exit_code()) not in (0, -signal.SIGKILL):
        fleet.complaints.append(f"A worker that was asked to stop exited with {code}.")
    return True


async def _kill_replica(fleet: Fleet, work: Work, dice: random.Random) -> bool:
    replica = dice.choice(fleet.replicas)
    await asyncio.sleep(dice.uniform(0.2, 3))
    replica.process.kill()
    return True


async def _restart_redis(fleet: Fleet, work: Work, dice: random.Random) -> bool:
    await asyncio.sleep(dice.uniform(0, 1))
    fleet.redis.kill()
    await asyncio.sleep(3)
    await fleet.redis.start()
    return True


async def _restart_postgres(fleet: Fleet, work: Work, dice: random.Random) -> bool:
    await asyncio.sleep(dice.uniform(0.5, 3))
    await fleet.crash_postgres()
    try:
        async with httpx.AsyncClient(trust_env=False, timeout=30) as http:
            status = (await http.get(f"{fleet.replicas[0].url}/readyz")).status_code
        if status != 503:
            fleet.complaints.append(f"With Postgres away, the API answered {status}.")
        await asyncio.sleep(2)
    finally:
        await fleet.start_postgres()
    return True


async def _upset_model(mood: Mood, fleet: Fleet, work: Work, dice: random.Random) -> bool:
    before = fleet.model.misbehaved
    fleet.model.mood = mood
    await _until(work, lambda: fleet.model.misbehaved > before + 10)
    fleet.model.mood = "well"
    return fleet.model.misbehaved > before


async def _spoil_calls(script: deque[Any], fault: object, work: Work) -> bool:
    """The server takes one fault from its script for each call."""
    script.extend([fault] * _SPOILED_CALLS)
    await _until(work, lambda: not script)
    struck = len(script) < _SPOILED_CALLS
    script.clear()
    return struck


def _stripe(name: str, fault: StripeFault, *, forgets: bool = False) -> Fault:
    """It lasts for the whole round, so that it meets every operation."""

    async def spoil(fleet: Fleet, work: Work, dice: random.Random) -> bool:
        spoiled, lapsed = len(fleet.spoiled), fleet.lapsed
        fleet.stripe_fault, fleet.stripe_forgets = fault, forgets
        await asyncio.wait([work])
        fleet.stripe_fault = None
        return fleet.lapsed > lapsed if forgets else len(fleet.spoiled) > spoiled

    return Fault(name, spoil)


async def _take_stripe_down(fleet: Fleet, work: Work, dice: random.Random) -> bool:
    """From just after a write, so that an action is under way."""
    written = len(fleet.stripe.keys)
    if not await _until(work, lambda: len(fleet.stripe.keys) > written):
        return False
    fleet.stripe.down, asked = True, len(fleet.stripe.requests)
    await asyncio.sleep(_OUTAGE_SECONDS)
    fleet.stripe.down = False
    return len(fleet.stripe.requests) > asked


def _smtp(name: str, fault: smtp.Fault) -> Fault:
    return Fault(name, lambda fleet, work, _: _spoil_calls(fleet.smtp.faults, fault, work))


def _backend(name: str, reply: Reply | None) -> Fault:
    return Fault(name, lambda fleet, work, _: _spoil_calls(fleet.backend.script, reply, work))


async def _hang_backend(fleet: Fleet, work: Work, dice: random.Random) -> bool:
    fleet.backend_hangs = _SPOILED_CALLS
    await _until(work, lambda: not fleet.backend_hangs)
    struck, fleet.backend_hangs = fleet.backend_hangs < _SPOILED_CALLS, 0
    return struck


def _helpdesk(name: str, fault: HelpdeskFault) -> Fault:
    """It spoils the round's first comment and its fifth, which are a note and most often a reply."""

    async def spoil(fleet: Fleet, work: Work, dice: random.Random) -> bool:
        script: list[HelpdeskFault] = [fault, "none", "none", "none", fault]
        fleet.helpdesk.faults.extend(script)
        await asyncio.wait([work])
        struck = len(fleet.helpdesk.faults) < len(script)
        fleet.helpdesk.faults.clear()
        return struck

    return Fault(name, spoil)


def _shut_helpdesk(name: str, setting: str, value: object) -> Fault:
    """From just after a comment, so that work is under way."""

    async def shut(fleet: Fleet, work: Work, dice: random.Random) -> bool:
        helpdesk, earlier = fleet.helpdesk, len(fleet.helpdesk.requests)
        if not await _until(work, lambda: any(each.startswith("POST") for each in helpdesk.requests[earlier:])):
            return False
        usual, asked = getattr(helpdesk, setting), len(helpdesk.requests)
        setattr(helpdesk, setting, value)
        await asyncio.sleep(_OUTAGE_SECONDS)
        setattr(helpdesk, setting, usual)
        return len(helpdesk.requests) > asked

    return Fault(name, shut)


def _line_faults(server: str, line_of: Callable[[Fleet], relay.Line]) -> list[Fault]:
    async def upset(mood: relay.Mood, fleet: Fleet, work: Work, dice: random.Random) -> bool:
        await asyncio.sleep(dice.uniform(0, 3))
        line = line_of(fleet)
        line.mood, line.misbehaved = mood, 0
        if struck := await _until(work, lambda: line.misbehaved):
            await asyncio.sleep(_OUTAGE_SECONDS)
        line.mood = "well"
        return struck

    moods: dict[relay.Mood, str] = {"dropping": "drops the line", "refusing": "refuses", "slow": "is slow"}
    return [Fault(f"{server} {words}", partial(upset, mood)) for mood, words in moods.items()]


def _strikes(moments: dict[str, str]) -> list[Fault]:
    return [
        Fault(f"{verb} a worker {words}", partial(_at, moment, freeze=verb == "freeze"))
        for moment, words in moments.items()
        for verb in ("kill", "freeze")
    ]


def _worker_faults(queue: str, moments: dict[str, str]) -> list[Fault]:
    verbs = {"kill": signal.SIGKILL, "freeze": signal.SIGSTOP, "stop (SIGTERM)": signal.SIGTERM}
    return [
        *_strikes(moments),
        *(Fault(f"{verb} an {queue} worker at random", partial(_at_random, queue, how)) for verb, how in verbs.items()),
    ]


_FAMILIES = (
    _worker_faults(
        "execute",
        {"written": "after Stripe has acted", "writing": "as it asks Stripe to act", "reading": "as it reads Stripe"},
    ),
    _worker_faults("investigate", {"proposal": "in propose", "triage": "in triage", "query": "in write_sql"}),
    [
        Fault("crash Postgres", _restart_postgres),
        Fault("kill an API replica", _kill_replica),
        Fault("kill Redis", _restart_redis),
    ],
    [
        Fault("the model returns rubbish", partial(_upset_model, "rubbish")),
        Fault("the model times out", partial(_upset_model, "slow")),
        Fault("the model refuses", partial(_upset_model, "refusing")),
        Fault("the model's server fails", partial(_upset_model, "failing")),
    ],
    [
        _stripe("Stripe acts, hangs up and forgets the key", "drop", forgets=True),
        Fault("Stripe is down", _take_stripe_down),
        _stripe("Stripe acts and answers 500", "error_after"),
        _stripe("Stripe hangs up before acting", "hang_up"),
        _stripe("Stripe acts and hangs up", "drop"),
        _stripe("Stripe answers 429", "busy"),
    ],
    [
        _smtp("SMTP takes 17 s to accept", "slow"),
        *_strikes({"mailed": "after SMTP has taken a reply", "addressing": "as it addresses a reply"}),
        _smtp("SMTP takes a reply and hangs up", "drop"),
        _smtp("SMTP loses a reply and hangs up", "hang_up"),
        _smtp("SMTP answers 451", "refuse"),
    ],
    [*_line_faults("IMAP", lambda fleet: fleet.imap_line), *_strikes({"fetching": "as it fetches a mail"})],
    [
        _backend("the backend acts and hangs up", None),
        *_line_faults("the source", lambda fleet: fleet.source_line),
        Fault("the backend acts and hangs", _hang_backend),
        _backend("the backend answers 503", Reply(503)),
        *_strikes({"ordered": "after the backend has acted", "ordering": "as it asks the backend"}),
    ],
    [
        _helpdesk("the helpdesk takes a comment and hangs up", "drop"),
        *_strikes({"posted a reply": "after the helpdesk has taken a reply"}),
        _shut_helpdesk("the helpdesk is down", "down", True),
        _helpdesk("the helpdesk answers 429", "busy"),
        _helpdesk("the helpdesk takes a comment and answers 502", "error_after"),
        _shut_helpdesk("the helpdesk refuses the token", "token", None),
        _helpdesk("the helpdesk loses a comment and hangs up", "hang_up"),
        *_strikes({"posted a note": "after the helpdesk has taken a note"}),
        *_strikes({"posting a note": "as it posts a note", "posting a reply": "as it posts a reply"}),
    ],
)


def plan(rounds: int, dice: random.Random) -> Iterator[list[Fault]]:
    """Every fault comes once before any comes twice. The first pass is in order, so a short run has the worst."""
    decks = [list(family) for family in _FAMILIES]
    for _ in range(rounds):
        for deck, family in zip(decks, _FAMILIES, strict=True):
            deck.extend([] if deck else dice.sample(family, len(family)))
        yield [deck.pop(0) for deck in decks]
