"""Tries each SELECT of the source in force on a sample, and Stripe's lists. It writes nothing, here or there."""

import psycopg

from countersign.company.files.tables.cells import BadCell
from countersign.company.handbook import Tampered, in_force
from countersign.company.sources.cells import parse_name_cell
from countersign.company.sources.snapshots import Reader
from countersign.company.sources.systems import Systems
from countersign.errors import SetupError
from countersign.evals.preflight.check import Check, listed
from countersign.integrations.source_rows import Row, SourceFailed
from countersign.postgres.migrate import as_owner
from countersign.postgres.pools import fetch_optional
from countersign.settings import Settings

_SAMPLE_ROWS = 200


async def check_sources(settings: Settings, owner_conninfo: str | None) -> list[Check]:
    if owner_conninfo is None:
        return _without_source(settings, "There is no database yet, so no source.toml is in force.")
    try:
        async with as_owner(owner_conninfo) as owner:
            handbook = (await in_force(owner)).handbook
            last_pass = await fetch_optional(owner, "SELECT worked_at, problem FROM connections WHERE name = 'source'")
    except (psycopg.Error, SetupError, Tampered):
        return _without_source(settings, "The policy in force cannot be read.")
    if handbook.source is None:
        return _without_source(settings, "The policy in force has no source.toml.")
    systems = Systems(handbook.source, handbook.policy, settings)
    try:
        systems.require_settings()
    except SourceFailed as failure:
        return [Check("Source", "FAIL", str(failure))]
    checks = [await _check_select(systems, table) for table in handbook.source.selects]
    if systems.uses_stripe:
        checks.append(await _check_stripe(systems))
    if last_pass and last_pass["problem"]:
        return [*checks, Check("Source: last pass", "FAIL", last_pass["problem"])]
    if last_pass and last_pass["worked_at"]:
        return [*checks, Check("Source: last pass", "ok", f"It ended at {last_pass['worked_at']:%Y-%m-%d %H:%M %Z}.")]
    return [*checks, Check("Source: last pass", "skip", "None has ended yet.")]


def _without_source(settings: Settings, why: str) -> list[Check]:
    return [Check("Source", "skip", why)] if settings.source_database_url else []


async def _check_select(systems: Systems, table: str) -> Check:
    name = f"Source: {table}"
    try:
        # A connection each, since an error spoils the transaction.
        async with systems.database() as database:
            select, columns = await systems.described(database, table)
            rows = await database.first(select, columns, _SAMPLE_ROWS)
        remarks = _read_sample(Reader(systems.source, systems.policy), table, rows)
    except (SourceFailed, BadCell) as error:
        return Check(name, "FAIL", str(error))
    return Check(name, "ok", " ".join([f"Read {len(rows)} row{'s' * (len(rows) != 1)} as a sample.", *remarks]))


def _read_sample(reader: Reader, table: str, rows: list[Row]) -> list[str]:
    """Raises `BadCell` for what would stop an action, and returns remarks on the rest."""
    if table == "customers":
        if not rows:
            raise BadCell("The SELECT returns no customer. Check the database, the role's grants and row security.")
        return _unknown_plans({reader.standing([row]).plan for row in rows} - reader.policy.plans.keys())
    if table == "billing":
        for row in rows:
            reader.entry("", row)
        return []
    if table in ("subscriptions", "invoices", "invoice_lines"):
        reader.subscription_reader.check_sample(table, rows)
        named = (parse_name_cell(row["plan"]) for row in rows if "plan" in row)
        return _unknown_plans({name for name in named if name.casefold() not in reader.policy.plan_names()})
    return [f"It will leave out {what}." for what in sorted(reader.left_out_of(table, rows))]


def _unknown_plans(names: set[str]) -> list[str]:
    return [f"policy.toml lacks the plans {listed(sorted(names))}, so their price is unknown."] if names else []


async def _check_stripe(systems: Systems) -> Check:
    from countersign.integrations.stripe_source.source import ESSENTIAL

    name = "Source: Stripe"
    try:
        async with systems.stripe.opened() as stripe:
            lacking = await stripe.lacking()
    except SourceFailed as failure:
        return Check(name, "FAIL", str(failure))
    if not lacking:
        return Check(name, "ok", "The key can read all that is mirrored.")
    lacks = f"The key may not read {', '.join(lacking)}."
    if systems.source.stripe.subscriptions or ESSENTIAL.intersection(lacking):
        return Check(name, "FAIL", f"{lacks} Allow that in Stripe's dashboard.")
    return Check(name, "ok", f"{lacks} The mirror works without, and a person decides what depends on them.")
