"""One seeded walk: a desk with no workers, on which steps are taken at random and checked."""

import contextlib
import random
from collections import Counter
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any
from uuid import UUID

from countersign.agent import runner
from countersign.agent.context import Conclusion
from countersign.cli import wiring
from countersign.company.directory import contacts
from countersign.execution import dispatch, holds, watching
from countersign.postgres.pools import open_pool
from countersign.tickets import runs, voiding
from tests.at_random import checks, selling
from tests.at_random.outside import Killed, Provider, SlowEngine, Source
from tests.at_random.steps import STEPS
from tests.at_random.world import Customer, World
from tests.builders import POLICY_TEXT, charge
from tests.service import running, write_company

# Suspending and reactivating have no executor, so they become tasks.
POLICY = POLICY_TEXT.replace("undo_seconds = 0", 'undo_seconds = 3600\ndaily_limit = "450.00"') + (
    '[executors]\nrefund = "webhook"\ncredit = "webhook"\ntier_change = "webhook"\n'
)

# Some states last only for a moment, so Postgres notes each as it is written.
_NOTE_STATES = """
    CREATE TABLE reached (record text, state text);
    CREATE FUNCTION note_reached() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER AS $$ BEGIN
        INSERT INTO reached VALUES (TG_TABLE_NAME, to_jsonb(NEW) ->> TG_ARGV[0]);
        RETURN NULL;
    END $$;
    CREATE TRIGGER reached AFTER INSERT OR UPDATE OF status ON tickets
    FOR EACH ROW EXECUTE FUNCTION note_reached(status);
    CREATE TRIGGER reached AFTER INSERT OR UPDATE OF state ON proposals
    FOR EACH ROW EXECUTE FUNCTION note_reached(state);
    CREATE TRIGGER reached AFTER INSERT OR UPDATE OF state ON actions
    FOR EACH ROW EXECUTE FUNCTION note_reached(state);
"""

_TABLES = {
    "tickets": "SELECT * FROM tickets WHERE id = ANY(ids) ORDER BY number",
    "actions": "SELECT * FROM actions WHERE ticket_id = ANY(ids) ORDER BY position",
    "proposals": "SELECT id, ticket_id, state FROM proposals WHERE ticket_id = ANY(ids)",
    "messages": "SELECT id, ticket_id, kind, body FROM messages WHERE ticket_id = ANY(ids) ORDER BY id",
    "runs": """SELECT id, ticket_id, revision, published_at IS NOT NULL AS published,
                      (SELECT max(id) FROM messages
                       WHERE ticket_id = r.ticket_id AND created_at <= r.created_at) AS read_to
               FROM runs r WHERE ticket_id = ANY(ids)""",
    "jobs": """SELECT id, args, split_part(lock, ':', 2) AS ticket_id FROM procrastinate_jobs
               WHERE queue_name IN ('investigate', 'execute') ORDER BY id""",
}
_STORED = "SELECT {} FROM CAST(%s AS uuid[]) AS ids".format(
    ", ".join(f"(SELECT coalesce(jsonb_agg(t), '[]') FROM ({query}) t) AS {name}" for name, query in _TABLES.items())
)


@dataclass(frozen=True)
class Stored:
    """The rows of this round's tickets."""

    tickets: list
    actions: list
    proposals: list
    messages: list
    runs: list
    jobs: list


@dataclass
class Walk:
    app: Any
    investigator: Any
    executor: Any
    api: Any
    staff: list
    random: random.Random
    sells: bool  # Subscriptions.
    story: list = field(default_factory=list)
    world: World = field(default_factory=World)
    stored: Stored | None = None
    running: list = field(default_factory=list)  # The jobs that are waiting while the present step is taken.
    is_calm: bool = False  # Nothing new happens, and nothing goes wrong.
    stopped: bool = False
    revisions: int = 0
    modes: dict = field(default_factory=dict)

    def __post_init__(self):
        self.provider = Provider(self)

    async def round(self, number, steps):
        """New customers, so many steps, and then the workers finish what is left."""
        self.story, self.is_calm = [], False
        self.world = World([await self._new_customer(f"R{number}{letter}") for letter in "ab"])
        await self.look()
        for _ in range(steps):
            await self.step()
        await self._come_to_rest()
        checks.at_rest(self.world, self.stored)
        for customer in self.world.customers if self.sells else ():
            await selling.check_the_plan(self.app, self.world, customer.id)
        await self.app.sql("UPDATE actions SET check_at = NULL WHERE check_at IS NOT NULL")

    async def step(self):
        possible = Counter()
        for take, weight, can_happen in STEPS:
            possible[take] += weight if can_happen(self) else 0
        await self.pick(possible)(self)
        await self.look()

    async def meanwhile(self):
        while self.by_chance(0.25):
            await self.look()
            await self.step()

    async def look(self):
        self.stored = Stored(**(await self.app.sql(_STORED, list(self.world.tickets)))[0])
        checks.always(self.world, self.stored)

    def pick(self, weights):
        return self.random.choices(list(weights), list(weights.values()))[0]

    def by_chance(self, chance):
        return not self.is_calm and self.random.random() < chance

    def say(self, line):
        self.story.append("    " * len(self.running) + line)

    def name_of(self, ticket_id):
        return f"#{list(self.world.tickets).index(ticket_id) + 1}"

    async def action(self, action_id):
        return (await self.app.sql("SELECT to_jsonb(a) AS row FROM actions a WHERE id = %s", action_id))[0]["row"]

    async def post(self, what, path, by=None, **body):
        """The answer, or None if it was refused."""
        response = await (by or self.app.owner).post(path, **body)
        answer = response.json() if response.status_code < 500 else {}
        self.say(f"{what} -> {response.status_code} {answer.get('code') or answer.get('status', '')}")
        assert response.status_code in (200, 202, 403, 409, 422), response.text
        assert answer.get("code") != "invalid_request", response.text
        return answer if response.is_success else None

    async def run(self, job, *, stays=False):
        """Not through the tasks, which would log an error of ours and try again."""
        self.say(f"a worker runs the {'run' if 'run_id' in job['args'] else 'job'} of {self.name_of(job['ticket_id'])}")
        self.running.append(job["id"])
        try:
            await (self._investigate if "run_id" in job["args"] else self._conclude)(job)
        except (dispatch.NotDue, Killed):
            stays = True
        finally:
            self.running.pop()
        if not (stays or job["id"] in self.running):
            await self.app.sql("DELETE FROM procrastinate_jobs WHERE id = %s", job["id"])

    async def _investigate(self, job):
        investigator = self.investigator
        if len(self.running) == 1 and self.by_chance(0.12):
            investigator = replace(investigator, engine=SlowEngine(self, investigator.engine, job["ticket_id"]))
        await runner.investigate(investigator, UUID(job["args"]["run_id"]))

    async def _conclude(self, job):
        conclusion = Conclusion(self.executor, Source(self), {"webhook": self.provider})
        await runner.conclude(conclusion, UUID(job["args"]["proposal_id"]))

    async def end_undo_windows(self):
        await self.app.sql("UPDATE actions SET not_before = now() WHERE not_before > now()")

    async def chores(self):
        """Every pause is over first, so that the real clock decides nothing."""
        await self.app.sql(
            "UPDATE actions SET check_at = now() - position * interval '1 ms' WHERE check_at IS NOT NULL"
        )
        async with self.executor.connection() as conn:
            for chore in (voiding.void_expired, holds.release, watching.queue_due):
                await chore(conn)
        async with self.investigator.pool.connection() as conn:
            await runs.resume_paused(conn)

    async def next_day(self):
        await self.app.sql(
            "UPDATE actions SET sent_at = sent_at - interval '1 day' WHERE sent_at > now() - interval '1 day'"
        )

    async def run_all(self):
        await self.look()
        while self.stored.jobs:
            await self.run(self.stored.jobs[0])
            await self.look()

    async def _come_to_rest(self):
        self.say("everything is switched on, and the workers catch up")
        self.is_calm, self.stopped, self.modes = True, False, {}
        await self.post("start", "execution", stopped=False)
        await self.post("modes off", "modes", review=False, shadow=False)
        await self.end_undo_windows()
        for turn in range(12):
            await self.next_day()
            await self.chores()
            await self.run_all()
            if turn and not checks.unfinished(self.stored):
                return

    async def _new_customer(self, id):
        """Charged twice, for an amount that needs one approver or two."""
        amount, names = self.pick({"40.00": 3, "300.00": 1}), {"first": 3, "again": 2}
        await self.app.customer(*(charge(name, amount, days=days) for name, days in names.items()), id=id)
        if self.sells:
            await selling.subscribe(self.app, id, "trialing" if id.endswith("b") else "active")
        (row,) = await self.app.sql("SELECT email FROM customers WHERE id = %s", id)
        contact = f"accounts@{id.lower()}.example"
        await contacts.add(self.app.db, id, f"Bookkeeper {id}", contact)
        return Customer(id, row["email"], contact, {f"{id}-{name}": Decimal(amount) for name in names})

    async def reached(self, table):
        return {
            row["state"] for row in await self.app.sql("SELECT DISTINCT state FROM reached WHERE record = %s", table)
        }


@contextlib.asynccontextmanager
async def walking(conninfo, folder, engines, seed, *, sells=False):
    policy = POLICY + selling.POLICY if sells else POLICY
    async with (
        running(conninfo, write_company(folder, policy), local_ledger=False) as app,
        wiring.open_investigator(app.roles, engines) as investigator,
        open_pool(app.roles.executor, size=4) as executor,
        open_pool(app.roles.api, size=1) as api,
    ):
        await app.sql(_NOTE_STATES)
        await app.sql("UPDATE company SET lists_subscriptions = %s", sells)
        staff = [await app.person(role) for role in ("agent", "lead", "lead", "admin")]
        yield Walk(app, investigator, executor, api, staff, random.Random(seed), sells)
