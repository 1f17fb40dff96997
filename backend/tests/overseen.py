"""A service of its own, for tests that change what every ticket depends on."""

import contextlib
from dataclasses import dataclass
from pathlib import Path

from countersign.cli import wiring
from countersign.company.trial import allow_local_ledger
from countersign.jobs.folder_watch import FolderWatch
from countersign.postgres.pools import open_pool
from tests.builders import POLICY_TEXT
from tests.service import Service, running, write_company
from tests.stepwise import Stepwise


@dataclass(frozen=True)
class Overseen:
    app: Service
    manual: Stepwise
    folder: Path
    watch: FolderWatch

    async def change(self):
        await self.watch.look()
        return await self.app.owner.read("policy/change")

    async def edit(self, old, new, path="policy.toml"):
        text = (self.folder / path).read_text()
        assert old in text
        (self.folder / path).write_text(text.replace(old, new))
        return await self.change()

    async def decide(self, change, decision="accept", by=None):
        return await (by or self.app.owner).post("policy/decision", digest=change["digest"], decision=decision)

    async def enact(self, old, new):
        (await self.decide(await self.edit(old, new))).raise_for_status()

    async def version(self):
        return (await self.app.owner.read("company"))["policy_version"]

    async def propose(self, settings=None, by=None, base=None, path="policy/edits", **form):
        """From the console. `settings` are by dotted key."""
        keys = [{"key": key.split("."), "value": value} for key, value in (settings or {}).items()]
        return await (by or self.app.owner).post(path, base_version=base or await self.version(), settings=keys, **form)

    async def settle(self, proposed, decision="accept", by=None):
        edit = proposed.raise_for_status().json()
        path = f"policy/edits/{edit['id']}/decision"
        return await (by or self.app.owner).post(path, digest=edit["digest"], decision=decision)

    async def change_in_console(self, settings=None, **form):
        """Returns the new version."""
        return (await self.settle(await self.propose(settings, **form))).raise_for_status().json()["version"]

    async def status(self):
        return await self.app.owner.read("status")

    async def window(self):
        return (await self.app.owner.read("company"))["policy"]["refunds"]["window_days"]

    async def held_steps(self, ticket):
        steps = (await self.app.owner.evidence(ticket))["steps"]
        return [step["message"] for step in steps if step["step"] == "held"]

    async def reset(self):
        for path in (self.folder / "rules").glob("*"):
            path.unlink()
        write_company(self.folder, POLICY_TEXT)
        await self.app.sql("DELETE FROM policy_changes; DELETE FROM policy_rejections")
        await self.app.sql("DELETE FROM policy_edits; DELETE FROM console_files")
        if change := await self.change():
            (await self.decide(change)).raise_for_status()
        (await self.app.owner.post("execution", stopped=False)).raise_for_status()
        await self.app.sql("DELETE FROM procrastinate_jobs; DELETE FROM connections")
        await allow_local_ledger(self.app.db, allowed=True)  # A test that runs `serve` here switches it off.
        await self.app.sql("UPDATE actions SET held_for = NULL, sent_at = sent_at - interval '1 day'")


@contextlib.asynccontextmanager
async def overseen(conninfo, folder, engines):
    async with (
        running(conninfo, write_company(folder)) as app,
        wiring.open_investigator(app.roles, engines) as investigator,
        open_pool(app.roles.executor, size=8) as executor,
        open_pool(app.roles.api, size=2) as api,
    ):
        yield Overseen(app, Stepwise(app, investigator, executor), folder, FolderWatch(api, folder))
