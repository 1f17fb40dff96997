"""The commands. Each imports its heavy parts only when it runs, so that the others start quickly."""

import json
import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from countersign.cli import (
    access,
    ask,
    audit,
    backtest,
    backup,
    company,
    config,
    erase,
    evals,
    execution,
    garbage_collection,
    guard,
    modes,
    policy,
    preflight,
    rules,
    trust,
    worker,
)
from countersign.errors import Refusal, SetupError
from countersign.settings import drop_stray_tracing, load_settings
from countersign.settings.operating import OperatingSettings
from countersign.telemetry import logs, traces

app = typer.Typer(
    help="A support agent that proposes one action and waits for a person to sign.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.command("serve")
def serve_command(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
    folder: Annotated[Path | None, typer.Option("--company", help="A company folder. By default, the demo.")] = None,
    workers: Annotated[bool, typer.Option(help="Without them, `countersign worker` must run elsewhere.")] = True,
) -> None:
    """Run the API, the console and the workers."""
    from countersign.cli import serve

    serve.run(host, port, folder, workers=workers)


@app.command()
def openapi() -> None:
    """Print the API's OpenAPI document."""
    from countersign.api.app import create_app

    typer.echo(json.dumps(create_app(None).openapi(), indent=1))


app.command()(company.init)
app.command()(company.check)
app.command()(ask.ask)
app.command()(backtest.backtest)
app.command()(evals.evals)
app.command()(preflight.preflight)
app.command()(config.config)
app.command()(modes.mode)
app.command()(worker.worker)
app.command()(worker.roles)
app.command()(backup.backup)
app.command()(backup.restore)
app.command()(erase.erase)
app.add_typer(policy.policy, name="policy")
app.add_typer(company.source, name="source")
app.add_typer(execution.execution, name="execution")
app.add_typer(access.users, name="users")
app.add_typer(access.keys, name="keys")
app.add_typer(audit.audit, name="audit")
app.add_typer(guard.guard, name="guard")
app.add_typer(rules.rules, name="rules")
app.add_typer(trust.app, name="trust")


def _operating_settings() -> OperatingSettings:
    try:
        return load_settings()
    except SetupError:
        # A command that needs the settings says what is wrong with them. `--help` must work even so.
        return OperatingSettings.model_construct()


def main() -> None:
    garbage_collection.collect_seldom()
    settings = _operating_settings()
    logs.configure(settings.log_format, settings.log_level)
    # Unwind as on Ctrl-C, so that the private Postgres is stopped.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    drop_stray_tracing()
    try:
        with traces.exporting(settings):
            app()
    except (SetupError, Refusal) as error:
        sys.exit(f"countersign: {error}")
