"""One process of the fleet, which can be killed, frozen and started again."""

import asyncio
import math
import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

_START_SECONDS = 180


@dataclass
class Process:
    command: Sequence[str]
    environment: Mapping[str, str]
    log: Path
    says_when_ready: str
    on_ready: Callable[[], None] = lambda: None
    _running: "subprocess.Popen[bytes] | None" = None
    _has_started: bool = False
    _frozen_until: float = -math.inf

    def was_frozen_within(self, seconds: float) -> bool:
        return time.monotonic() - seconds < self._frozen_until

    @property
    def is_ready(self) -> bool:
        return self._has_started and self.is_alive

    @property
    def is_alive(self) -> bool:
        return self._running is not None and self._running.poll() is None

    async def start(self) -> None:
        self._has_started = False
        with self.log.open("ab") as log:
            earlier = log.tell()
            self._running = subprocess.Popen(  # noqa: ASYNC220
                self.command, env=self.environment, cwd=self.log.parent, stdout=log, stderr=log
            )
        async with asyncio.timeout(_START_SECONDS):
            while self.says_when_ready.encode() not in self.log.read_bytes()[earlier:]:
                if not self.is_alive:
                    raise RuntimeError(f"A process did not start. See {self.log}.")
                await asyncio.sleep(0.1)
        self._has_started = True
        self.on_ready()

    def signal(self, number: signal.Signals) -> None:
        if number in (signal.SIGSTOP, signal.SIGCONT):
            self._frozen_until = math.inf if number == signal.SIGSTOP else time.monotonic()
        if self._running:
            self._running.send_signal(number)

    def kill(self) -> None:
        if self._running:
            self._running.kill()
            self._running.wait()

    async def exit_code(self) -> int:
        assert self._running
        return await asyncio.to_thread(self._running.wait)
