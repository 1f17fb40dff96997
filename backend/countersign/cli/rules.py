"""`countersign rules`: list the guard's rules, try them on tickets that are known to be fine, and add new ones."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from countersign.cli import live
from countersign.cli.output import print_table, printable
from countersign.errors import SetupError
from countersign.settings import load_settings

if TYPE_CHECKING:
    from countersign.guard.rules import Rule

rules = typer.Typer(help="List, test and add the guard's rules.", no_args_is_help=True)

Company = Annotated[Path | None, typer.Option("--company", help="Include this company folder's rules.")]


@rules.command("list")
def list_rules(folder: Company = None) -> None:
    """List the built-in rules, and a company's."""
    print_table(
        ("Id", "Family", "Severity", "Targets", "Message"),
        ((rule.id, rule.family, rule.severity, ", ".join(rule.targets), rule.message) for rule in _every_rule(folder)),
    )


@rules.command("test")
def try_rules(
    which: Annotated[str | None, typer.Argument(metavar="[FILE or ID]", help="By default, every rule.")] = None,
    folder: Company = None,
) -> None:
    """Run rules over their examples, harmless tickets and approved tickets. Fail if one hits over 5% of either."""
    from countersign.company.files.rule_files import SUFFIXES, read_rule_file

    if which and (Path(which).is_file() or which.lower().endswith(SUFFIXES)):
        chosen = _rules_of(which, read_rule_file(Path(which)))
    else:
        chosen = [rule for rule in _every_rule(folder) if which in (None, rule.id)]
    if not chosen:
        raise SetupError(f"No file or rule is called {which!r}. For a company's own rule, give --company.")
    _require_passing(chosen)


@rules.command()
def add(
    file: Annotated[Path, typer.Argument(help="A YAML file of rules.")],
    folder: Annotated[Path, typer.Option("--company", help="The company folder.")],
) -> None:
    """Test a rule file, and copy it into the company folder. Nothing is overwritten."""
    from countersign.company.files.rule_files import place_for, read_rule_file, rule_files_in, write_rule_file

    source, present = read_rule_file(file), rule_files_in(folder)
    place, new = place_for(file.name, folder), _rules_of(str(file), source)
    taken = {rule.id for rule in _with_built_in(present)}
    if clash := next((rule.id for rule in new if rule.id in taken), None):
        raise SetupError(f"{file}, rule {clash}: a rule in {folder} has this id. Choose a new one.")
    _require_passing(new)
    write_rule_file(place, source)
    typer.echo(f"Wrote {place}. It comes into force once it is accepted, with `countersign policy accept`.")


def _every_rule(folder: Path | None) -> list["Rule"]:
    from countersign.company.files.rule_files import rule_files_in

    return _with_built_in(rule_files_in(folder))


def _with_built_in(files: dict[str, str]) -> list["Rule"]:
    """Rules that would be refused are included, so that they can be listed and their rates shown."""
    from countersign.guard.rules import load_rules, read_untried_rules

    return [*load_rules(), *(rule for own in read_untried_rules(files).values() for rule in own)]


def _rules_of(file_name: str, source: str) -> list["Rule"]:
    from countersign.guard.rules import read_untried_rules

    if not (found := read_untried_rules({file_name: source})[file_name]):
        raise SetupError(f"{file_name} holds no rules. List them under `rules:`.")
    return found


def _require_passing(chosen: Sequence["Rule"]) -> None:
    from countersign.guard.hit_rates import hit_rates, too_broad
    from countersign.guard.rules import failed_examples, harmless_tickets
    from countersign.views.approved_tickets import approved_ticket_texts

    has_database = live.exists(load_settings())
    approved_tickets = live.as_api(approved_ticket_texts) if has_database else []
    harmless, approved = hit_rates(chosen, harmless_tickets()), hit_rates(chosen, approved_tickets)
    rows, refusals = [], []
    for rule in chosen:
        wrong, examples = list(failed_examples(rule)), len(rule.must_match) + len(rule.must_not_match)
        broad = too_broad(harmless.get(rule.id), "harmless"), too_broad(approved.get(rule.id), "approved")
        reasons = [f"Rule {rule.id}: {reason}" for reason in (*wrong, *broad) if reason]
        rates = harmless.get(rule.id, "-"), approved.get(rule.id, "-")
        rows.append((rule.id, f"{examples - len(wrong)} of {examples}", *rates, "refused" if reasons else "passed"))
        refusals += reasons
    print_table(("Rule", "Examples right", "Harmless tickets hit", "Approved tickets hit", "Result"), rows)
    if not approved_tickets:
        typer.echo(f"No approved tickets were tried: there {'are none yet' if has_database else 'is no database'}.")
    if refusals:
        raise SetupError(printable("\n".join(refusals)))
