"""Two API replicas, two workers for each queue, Postgres, Redis, and the stand-ins that the workers call."""

import asyncio
import contextlib
import functools
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from chaos import model as scripted
from chaos.processes import Process, free_port
from countersign.postgres import server
from countersign.postgres.cluster import private_cluster
from countersign.postgres.layout import Layout
from standins.http import Reply, Request, serving
from standins.stripe import KEY, Stripe

_PROGRAM = str(Path(sys.executable).with_name("countersign"))

Tripwire = Callable[[Process], None]


@dataclass
class Replica:
    process: Process
    url: str
    token: str = ""


@dataclass
class Fleet:
    folder: Path
    conninfo: str
    _open: contextlib.ExitStack
    stripe: Stripe = field(default_factory=Stripe)
    model: scripted.Model = field(default_factory=scripted.Model)
    replicas: list[Replica] = field(default_factory=list)
    investigators: list[Process] = field(default_factory=list)
    executors: list[Process] = field(default_factory=list)
    redis: Process = field(init=False)
    complaints: list[str] = field(default_factory=list)  # What a fault saw go wrong at the time.
    # By the name of a moment in a call: what happens to the next worker that reaches it.
    tripwires: dict[str, Tripwire] = field(default_factory=dict)
    _caller: threading.local = field(default_factory=threading.local)

    @property
    def company(self) -> Path:
        return self.folder / "company"

    @property
    def processes(self) -> list[Process]:
        return [self.redis, *(replica.process for replica in self.replicas), *self.investigators, *self.executors]

    async def start(self) -> None:
        redis = [os.environ.get("REDIS_SERVER", "redis-server"), "--port", "0", "--unixsocket", "redis", "--save", ""]
        self.redis = Process(redis, os.environ, self.folder / "redis.log", "eady to accept connections")
        self._open.callback(self.redis.kill)
        self.stripe.after_effect = lambda _: self._trip("paid", self._caller.worker)
        for number in (1, 2):
            self._add_replica(f"api-{number}")
            self._add_investigator(f"investigate-{number}")
            self._add_executor(f"execute-{number}")
        # The first replica sets the database up, which the workers never do.
        await asyncio.gather(self.redis.start(), self.replicas[0].process.start())
        await self.mend()

    async def mend(self) -> None:
        await asyncio.gather(*(process.start() for process in self.processes if not process.is_alive))

    async def crash_postgres(self) -> None:
        """As after a power cut: no checkpoint, and recovery at the next start."""
        layout = Layout(self.folder / "database" / "postgres")
        os.kill(int(layout.pid_file.read_text().split()[0]), signal.SIGQUIT)
        await asyncio.to_thread(server.stop, layout)

    async def start_postgres(self) -> None:
        await asyncio.to_thread(self._open.enter_context, private_cluster(self.folder / "database"))

    def _process(self, name: str, arguments: list[str], ready: str, **settings: str) -> Process:
        usual = {"home": str(self.folder / name), "database_url": self.conninfo, "local_ledger": "true"}
        usual["redis_url"] = f"unix://{self.folder / 'redis'}"
        environment = {key: value for key, value in os.environ.items() if not key.startswith("COUNTERSIGN_")}
        environment |= {f"COUNTERSIGN_{key.upper()}": value for key, value in (usual | settings).items()}
        process = Process([_PROGRAM, *arguments], environment, self.folder / f"{name}.log", ready)
        self._open.callback(process.kill)
        return process

    def _add_replica(self, name: str) -> None:
        port = free_port()
        arguments = ["serve", "--no-workers", "--port", str(port), "--company", str(self.company)]
        replica = Replica(self._process(name, arguments, "is running"), f"http://127.0.0.1:{port}")
        replica.process.on_ready = lambda: setattr(replica, "token", (self.folder / name / "token").read_text().strip())
        self.replicas.append(replica)

    def _add_investigator(self, name: str) -> None:
        # Each worker has an address of its own for a stand-in, which is how a fault knows whom to strike.
        url = self._open.enter_context(serving(functools.partial(self._ask_model, len(self.investigators))))
        settings = {"model": "scripted", "model_url": f"{url}/v1", "model_timeout": str(scripted.TIMEOUT_SECONDS)}
        self.investigators.append(self._process(name, ["worker", "--queue", "investigate"], "Working on", **settings))

    def _add_executor(self, name: str) -> None:
        url = self._open.enter_context(serving(functools.partial(self._ask_stripe, len(self.executors))))
        settings = {"stripe_key": KEY, "stripe_url": url}
        self.executors.append(self._process(name, ["worker", "--queue", "execute"], "Working on", **settings))

    def _ask_model(self, worker: int, request: Request) -> Reply | None:
        self._trip(scripted.question_of(request), self.investigators[worker])
        return self.model.answer(request)

    def _ask_stripe(self, worker: int, request: Request) -> Reply | None:
        self._caller.worker = self.executors[worker]
        self._trip("paying" if request.method == "POST" else "reading", self.executors[worker])
        return self.stripe.answer(request)

    def _trip(self, moment: str, worker: Process) -> None:
        if tripwire := self.tripwires.pop(moment, None):
            tripwire(worker)


@contextlib.contextmanager
def running_fleet(folder: Path) -> Iterator[Fleet]:
    with private_cluster(folder / "database") as conninfo, contextlib.ExitStack() as stack:
        yield Fleet(folder, conninfo, stack)
