"""`countersign ask`: a dry run of one ticket, told step by step."""

import asyncio
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from countersign.cli.output import printable
from countersign.errors import SetupError
from countersign.resources import DEMO_COMPANY

if TYPE_CHECKING:
    from countersign.cli.wiring import Company, Engines
    from countersign.desk.runs import Inbound
    from countersign.desk.steps import Step
    from countersign.evals.dry_run import DryRun
    from countersign.settings import Settings

_MARGIN = 20


def ask(
    text: Annotated[str, typer.Argument(help="The ticket.")],
    folder: Annotated[Path | None, typer.Option("--company", help="A company folder, in place of live data.")] = None,
    email: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Who sent the ticket.")] = None,
    verified: Annotated[bool, typer.Option("--verified", help="Take it as proven that they did.")] = False,
) -> None:
    """Show what the agent would do with a ticket. The ticket is not stored, and nothing is sent or carried out."""
    from countersign.cli import live, wiring
    from countersign.cli.throwaway import throwaway_database
    from countersign.desk.intake import MAX_TEXT
    from countersign.evals.cases import Sender
    from countersign.evals.dry_run import as_taken_in
    from countersign.settings import load_settings

    requester = Sender(email=email, verified=verified).as_requester()
    if verified and not requester.email:
        raise SetupError("--verified vouches for an address. Give one with --email.")
    inbound = as_taken_in(text, requester)
    if not inbound.text.strip() or len(text) > MAX_TEXT:
        raise SetupError(f"The ticket must not be blank, or longer than {MAX_TEXT:,} characters.")

    settings = load_settings()
    company = wiring.Company.read(folder or DEMO_COMPANY) if folder or not live.exists(settings) else None
    engines = wiring.Engines.load(settings)
    with throwaway_database() if company else live.database(settings) as owner:
        _print_result(asyncio.run(_investigate(owner, company, settings, engines, inbound)))


async def _investigate(
    owner: str, company: "Company | None", settings: "Settings", engines: "Engines", inbound: "Inbound"
) -> "DryRun":
    """With a company, the database is an empty one to load it into."""
    from langgraph.checkpoint.memory import InMemorySaver

    from countersign.agent.context import Investigation
    from countersign.agent.trace import Trace
    from countersign.cli import live, throwaway, wiring
    from countersign.company.handbook import in_force
    from countersign.evals.dry_run import dry_run

    roles = await (throwaway.load(owner, company, settings) if company else live.current_logins(owner))
    async with wiring.open_investigator(roles, engines) as investigator:
        async with investigator.pool.connection() as conn:
            handbook = (await in_force(conn)).handbook
        if handbook.source and not await _has_been_mirrored(roles.executor):
            raise SetupError("The source has not been mirrored yet. Run `countersign source sync` first.")
        source = f"a copy of {company.folder}" if company else "the live database"
        typer.echo(printable(f"A dry run for {handbook.policy.company}, on {source}.\n"))
        trace = Trace()
        async with trace.reporting(_print_steps):
            run = await dry_run(Investigation(investigator, inbound, handbook, trace), InMemorySaver())
        await _print_steps(trace.unreported())
        return run


async def _has_been_mirrored(conninfo: str) -> bool:
    from countersign.postgres.pools import connect

    async with await connect(conninfo) as conn:
        return bool((await conn.execute("SELECT FROM mirrored_customers LIMIT 1")).rowcount)


async def _print_steps(steps: Sequence["Step"]) -> None:
    for step in steps:
        _print(step.step, *step.failovers, *([step.query.sql] if step.query else []), step.message)


def _print_result(run: "DryRun") -> None:
    response, identity = run.response, run.found.identity
    typer.echo()
    _print("Proposal", f"{response.label}.{' It would wait for a person.' if response.outcome == 'hitl' else ''}")
    if response.identified:
        _print("Customer", f"{response.identified} ({identity.proof})")
    _print("Candidates", ", ".join(identity.candidates))
    _print("Flags", *(flag.message for flag in run.found.flags))
    _print("Summary", response.summary)
    _print("Reasons", *response.reasons)
    _print("Reply, once signed" if response.mutation else "Reply", response.reply)
    _print("Cost", f"{run.found.cost_usd:.4f} USD" if run.found.cost_usd else "")
    typer.echo("\nNothing was changed.")


def _print(label: str, *paragraphs: str) -> None:
    """Every line is indented, so that nobody's text can pass for a line of ours."""
    if text := textwrap.indent(printable("\n".join(paragraphs)), " " * _MARGIN).strip():
        typer.echo(f"{label:<{_MARGIN}}{text}")
