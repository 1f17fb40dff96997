"""Two API replicas, two workers for each queue, Postgres, Redis, and the servers that the workers call."""

import asyncio
import contextlib
import functools
import json
import os
import signal
import sys
import threading
import time
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from psycopg.conninfo import conninfo_to_dict, make_conninfo

from chaos import company
from chaos import model as scripted
from chaos.operations import SCRIPTS
from chaos.processes import Process
from chaos.relay import Line, relaying
from chaos.smtp import MailServer, listening
from chaos.subscribers import Subscriber
from countersign.postgres import server
from countersign.postgres.cluster import private_cluster
from countersign.postgres.layout import SOCKET_NAME, Layout
from standins.backend import SECRET, Backend
from standins.chatwoot import Chatwoot
from standins.chatwoot.server import TOKEN
from standins.dovecot import PASSWORD, Dovecot, dovecot, free_port
from standins.http import Reply, Request, serving
from standins.stripe import KEY, Stripe
from standins.stripe import Fault as StripeFault
from standins.stripe.store import Object

_PROGRAM = str(Path(sys.executable).with_name("countersign"))

# Short, so that a slow source or backend outlasts them within a round.
TIMEOUT_SECONDS = 4
# Time enough for a worker that has woken to make the call that it was about to make.
_AWAKE_SECONDS = 10
IN_THE_HELPDESK = 3  # Customers in each round.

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
    imap: Dovecot
    _open: contextlib.AsyncExitStack
    smtp: MailServer = field(default_factory=MailServer)
    backend: Backend = field(default_factory=Backend)
    backend_hangs: int = 0  # For so many of the next requests, it does the work and answers too late.
    imap_line: Line = field(init=False)
    source_line: Line = field(init=False)
    stripe: Stripe = field(default_factory=Stripe)
    stripe_fault: StripeFault | None = None  # It spoils the first write under each key.
    stripe_forgets: bool = False  # The key of a spoiled write lapses at once.
    spoiled: set[str] = field(default_factory=set)  # Their keys.
    lapsed: int = 0
    subscribers: dict[str, Subscriber] = field(default_factory=dict)
    helpdesk: Chatwoot = field(default_factory=Chatwoot)
    in_the_helpdesk: range = range(0)  # The numbers of the customers who write there.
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
    def processes(self) -> list[Process]:
        return [self.redis, *(replica.process for replica in self.replicas), *self.investigators, *self.executors]

    async def start(self, rounds: int, customers: int) -> None:
        company.add_prices(self.stripe)
        for number in range(rounds * customers):
            company.add_customer(self.stripe, number)
        for number, script in enumerate(SCRIPTS * rounds, rounds * customers):
            holder = company.customer_id(number)
            self.subscribers[holder] = Subscriber(holder, script, self.stripe, self.backend)
        self.in_the_helpdesk = range(first := len(self.stripe.customers), first + rounds * IN_THE_HELPDESK)
        for number in self.in_the_helpdesk:
            company.add_customer(self.stripe, number)
        self.helpdesk.url = self._open.enter_context(serving(self._ask_helpdesk))
        theirs = company.write(self.folder / "company", self.conninfo, self.stripe)
        socket = f"{conninfo_to_dict(theirs)['host']}/{SOCKET_NAME}"
        self.source_line = Line(lambda: asyncio.open_unix_connection(socket), TIMEOUT_SECONDS + 1)
        self.imap_line = Line(lambda: asyncio.open_connection("127.0.0.1", self.imap.port), 2)
        redis = [os.environ.get("REDIS_SERVER", "redis-server"), "--port", "0", "--unixsocket", "redis", "--save", ""]
        self.redis = Process(redis, os.environ, self.folder / "redis.log", "eady to accept connections")
        self._open.callback(self.redis.kill)
        self.stripe.after_effect = self._note_effect
        for number in (1, 2):
            self._add_replica(f"api-{number}")
            self._add_investigator(f"investigate-{number}")
            await self._add_executor(f"execute-{number}", theirs)
        # The first replica sets the database up, which the workers never do.
        await asyncio.gather(self.redis.start(), self.replicas[0].process.start())
        await self.mend()

    async def mend(self) -> None:
        await asyncio.gather(*(process.start() for process in self.processes if not process.is_alive))

    async def keep_an_executor(self, work: asyncio.Task[None]) -> None:
        """One round's faults can kill both. As a supervisor would, this then starts them again."""
        while not (await asyncio.wait([work], timeout=0.5))[0]:
            if not any(worker.is_alive for worker in self.executors):
                # A start fails while Postgres is away.
                await asyncio.gather(*(worker.start() for worker in self.executors), return_exceptions=True)

    async def crash_postgres(self) -> None:
        """As after a power cut: no checkpoint, and recovery at the next start."""
        layout = Layout(self.folder / "database" / "postgres")
        os.kill(int(layout.pid_file.read_text().split()[0]), signal.SIGQUIT)
        await asyncio.to_thread(server.stop, layout)

    async def start_postgres(self) -> None:
        await asyncio.to_thread(self._open.enter_context, private_cluster(self.folder / "database"))

    def _process(self, name: str, arguments: list[str], ready: str, **settings: str) -> Process:
        usual = {"home": str(self.folder / name), "database_url": self.conninfo}
        usual["redis_url"] = f"unix://{self.folder / 'redis'}"
        environment = {key: value for key, value in os.environ.items() if not key.startswith("COUNTERSIGN_")}
        environment |= {f"COUNTERSIGN_{key.upper()}": value for key, value in (usual | settings).items()}
        process = Process([_PROGRAM, *arguments], environment, self.folder / f"{name}.log", ready)
        self._open.callback(process.kill)
        return process

    def _add_replica(self, name: str) -> None:
        port = free_port()
        arguments = ["serve", "--no-workers", "--port", str(port), "--company", str(self.folder / "company")]
        replica = Replica(self._process(name, arguments, "is running"), f"http://127.0.0.1:{port}")
        replica.process.on_ready = lambda: setattr(replica, "token", (self.folder / name / "token").read_text().strip())
        self.replicas.append(replica)

    def _add_investigator(self, name: str) -> None:
        # Each worker has an address of its own for a stand-in, which is how a fault knows whom to strike.
        url = self._open.enter_context(serving(functools.partial(self._ask_model, len(self.investigators))))
        settings = {"model": "scripted", "model_url": f"{url}/v1", "model_timeout": str(scripted.TIMEOUT_SECONDS)}
        self.investigators.append(self._process(name, ["worker", "--queue", "investigate"], "Working on", **settings))

    async def _add_executor(self, name: str, theirs: str) -> None:
        worker, keep = len(self.executors), self._open.enter_async_context

        async def reach(moment: str) -> None:
            if moment in self.tripwires:
                await asyncio.to_thread(self._trip, moment, self.executors[worker])

        async def on_imap_request(command: bytes) -> None:
            if b"BODY.PEEK[" in command:
                await reach("fetching")

        source_port = await keep(relaying(self.source_line))
        settings = {
            "stripe_key": KEY,
            "stripe_url": self._open.enter_context(serving(functools.partial(self._ask_stripe, worker))),
            "executor_url": self._open.enter_context(serving(functools.partial(self._ask_backend, worker))),
            "executor_secret": SECRET,
            "executor_timeout": str(TIMEOUT_SECONDS),
            "source_database_url": make_conninfo(theirs, host="127.0.0.1", port=source_port),
            "source_timeout": str(TIMEOUT_SECONDS),
            "source_interval": "30",
            "mail_address": self.imap.user,
            "mail_authserv_id": company.MAIL_SERVER_ID,
            "imap_host": "127.0.0.1",
            "imap_port": str(await keep(relaying(self.imap_line, on_imap_request))),
            "imap_security": "none",
            "imap_password": PASSWORD,
            "imap_poll_seconds": "1",
            "smtp_host": "127.0.0.1",
            "smtp_port": str(await keep(listening(self.smtp, reach))),
            "smtp_security": "none",
            **self.helpdesk.settings,
            # A helpdesk is known by its address, so here it is the token that tells the workers apart.
            "chatwoot_token": str(worker),
            "chatwoot_poll_seconds": "1",
            "public_url": self.replicas[0].url,
        }
        self.executors.append(self._process(name, ["worker", "--queue", "execute"], "Working on", **settings))

    def _ask_model(self, worker: int, request: Request) -> Reply | None:
        self._trip(scripted.question_of(request), self.investigators[worker])
        return self.model.answer(request)

    def _ask_stripe(self, worker: int, request: Request) -> Reply | None:
        if request.method == "GET" or "preview" in request.path:
            # The mirror reads lists, and only the executor asks for one charge or subscription.
            if request.path.startswith(("/v1/charges/", "/v1/subscriptions/")):
                self._trip("reading", self.executors[worker])
            return self.stripe.answer(request)
        self._trip("writing", self.executors[worker])
        key = self._caller.key = request.headers.get("idempotency-key", "")
        self._caller.had_effect = False
        with self.stripe.lock:
            if spoils := self.stripe_fault and key not in self.spoiled and not self.stripe.down:
                self.spoiled.add(key)
                self.stripe.faults.append(self.stripe_fault)
            reply = self.stripe.answer(request)
            # A key lasts a day, and no call stays on its way for so long.
            is_late = any(each.was_frozen_within(_AWAKE_SECONDS) for each in self.executors)
            if spoils and self.stripe_forgets and not is_late:
                self.lapsed += bool(self.stripe.keys.pop(key, None))
        if self._caller.had_effect:
            self._trip("written", self.executors[worker])
        return reply

    def _note_effect(self, made: Object) -> None:
        self._caller.had_effect = True
        holder = made.get("customer") or self.stripe.charges[made["charge"]]["customer"]
        if subscriber := self.subscribers.get(holder):
            subscriber.note_write(self._caller.key)

    def _ask_backend(self, worker: int, request: Request) -> Reply | None:
        self._trip("ordering", self.executors[worker])
        with self.stripe.lock:
            earlier = set(self.backend.done)
            reply = self.backend.answer(request)
            for key in self.backend.done.keys() - earlier:
                self.subscribers[self.backend.done[key]["customer_id"]].note_write(key)
        self._trip("ordered", self.executors[worker])
        if self.backend_hangs:
            self.backend_hangs -= 1
            time.sleep(TIMEOUT_SECONDS + 1)
        return reply

    def _ask_helpdesk(self, request: Request) -> Reply | None:
        worker = self.executors[int(request.headers["api_access_token"])]
        request = replace(request, headers={"api_access_token": TOKEN})
        if request.method != "POST" or not request.path.endswith("/messages"):
            return self.helpdesk.answer(request)
        comment = json.loads(request.body)
        kind = "note" if comment["private"] else "reply"
        self._trip(f"posting a {kind}", worker)
        reply = self.helpdesk.answer(request)
        with self.helpdesk.lock:
            messages = self.helpdesk.conversations[int(request.path.split("/")[-2])].messages
            has_arrived = any(each["content_attributes"] == comment["content_attributes"] for each in messages)
        if has_arrived:
            self._trip(f"posted a {kind}", worker)
        return reply

    def _trip(self, moment: str, worker: Process) -> None:
        if tripwire := self.tripwires.pop(moment, None):
            tripwire(worker)


@contextlib.asynccontextmanager
async def running_fleet(folder: Path, rounds: int, customers: int) -> AsyncIterator[Fleet]:
    with private_cluster(folder / "database") as conninfo, dovecot() as imap:
        async with contextlib.AsyncExitStack() as stack:
            fleet = Fleet(folder, conninfo, imap, stack)
            await fleet.start(rounds, customers)
            yield fleet
