"""Checks that each executor the policy names can be reached, without moving anything."""

import psycopg

from countersign.company.handbook import Tampered, in_force
from countersign.domain.execution import ExecutorName
from countersign.errors import SetupError
from countersign.evals.preflight.check import Check
from countersign.execution.executors import SETTING_OF, Executor
from countersign.execution.executors.registry import open_executors
from countersign.postgres.migrate import as_owner
from countersign.settings import Settings

_TITLES: dict[ExecutorName, str] = {"stripe": "Stripe executor", "webhook": "Webhook executor"}


async def check_executors(settings: Settings, owner_conninfo: str | None) -> list[Check]:
    chosen = await _chosen(owner_conninfo) if owner_conninfo else set()
    try:
        async with open_executors(settings) as executors:
            return [await _check(name, executors.get(name), is_chosen=name in chosen) for name in _TITLES]
    except SetupError as error:
        return [Check(_TITLES["webhook"], "FAIL", str(error))]


async def _chosen(owner_conninfo: str) -> set[str]:
    try:
        async with as_owner(owner_conninfo) as owner:
            return set((await in_force(owner)).policy.executors.model_dump().values())
    except (SetupError, Tampered, psycopg.Error):
        return set()  # The database's own checks say why.


async def _check(name: ExecutorName, executor: Executor | None, *, is_chosen: bool) -> Check:
    if executor is None and is_chosen:
        return Check(_TITLES[name], "FAIL", f"The policy names it, but {SETTING_OF[name]} is not set. Set it.")
    if executor is None:
        return Check(_TITLES[name], "skip", f"{SETTING_OF[name]} is not set.")
    if problem := await executor.probe():
        return Check(_TITLES[name], "FAIL", problem)
    unused = "" if is_chosen else " No action uses it: see [executors] in policy.toml."
    return Check(_TITLES[name], "ok", f"It answered, and nothing was carried out.{unused}")
