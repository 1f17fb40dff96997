"""Checks that each executor the policy names can be reached, without moving anything."""

import psycopg

from countersign.company.handbook import Tampered, in_force
from countersign.domain.actions import CLASSES
from countersign.domain.execution import ExecutorName
from countersign.errors import SetupError
from countersign.evals.preflight.check import Check
from countersign.execution.executors import INVOICES, SETTING_OF, Executor
from countersign.execution.executors.registry import open_executors
from countersign.postgres.migrate import as_owner
from countersign.settings import Settings

_TITLES: dict[ExecutorName, str] = {"stripe": "Stripe executor", "webhook": "Webhook executor"}


async def check_executors(settings: Settings, owner_conninfo: str | None) -> list[Check]:
    chosen = await _chosen(owner_conninfo) if owner_conninfo else {}
    try:
        async with open_executors(settings) as executors:
            return [await _check(name, executors.get(name), chosen.get(name, set())) for name in _TITLES]
    except SetupError as error:
        return [Check(_TITLES["webhook"], "FAIL", str(error))]


async def _chosen(owner_conninfo: str) -> dict[str, set[str]]:
    """What each executor is used for."""
    try:
        async with as_owner(owner_conninfo) as owner:
            handbook = (await in_force(owner)).handbook
    except (SetupError, Tampered, psycopg.Error):
        return {}  # The database's own checks say why.
    uses: dict[str, set[str]] = {}
    for kind in CLASSES:
        for name in filter(None, kind.executors_in(handbook.policy)):
            uses.setdefault(name, set()).add(kind.kind)
    if "stripe" in uses and handbook.source and handbook.source.stripe.subscriptions:
        uses["stripe"].add(INVOICES)
    return uses


async def _check(name: ExecutorName, executor: Executor | None, uses: set[str]) -> Check:
    if executor is None and uses:
        return Check(_TITLES[name], "FAIL", f"The policy names it, but {SETTING_OF[name]} is not set. Set it.")
    if executor is None:
        return Check(_TITLES[name], "skip", f"{SETTING_OF[name]} is not set.")
    if problem := await executor.probe(uses):
        return Check(_TITLES[name], "FAIL", problem)
    unused = "" if uses else " No action uses it: see [executors] in policy.toml."
    return Check(_TITLES[name], "ok", f"It answered, and nothing was carried out.{unused}")
