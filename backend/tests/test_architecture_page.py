"""docs/architecture.md draws tables that are in the code. These fail when the two disagree."""

import re
import tomllib
from pathlib import Path
from typing import get_args

import pytest

from countersign.domain.lifecycles import ACTION, PROPOSAL, TICKET, TicketStatus

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")


def section(heading):
    return re.split(r"^#+ ", PAGE.split(f"# {heading}\n")[1], flags=re.MULTILINE)[0]


def rows(text, first_heading):
    table = text[text.index(f"| {first_heading} |") :].split("\n\n")[0]
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in table.splitlines()[2:]]


def names(cell):
    return cell.lower().replace("`", "").split(", ")


def arrows(text):
    return {(start, event, to) for start, to, event in re.findall(r"(\w+) --> (\w+): (\w+)", text)}


def changes(ways):
    return {(start, event, to) for start, event, to in ways if start != to}


def ways_of(lifecycle):
    return {(start, event, to) for event, _, _ in lifecycle.transitions for start, to in lifecycle.moves(event).items()}


@pytest.mark.parametrize(("heading", "lifecycle"), [("A proposal", PROPOSAL), ("An action", ACTION)])
def test_the_diagram_has_every_way_and_no_other(heading, lifecycle):
    assert arrows(section(heading)) == ways_of(lifecycle)


def test_the_tickets_diagram_and_table_have_every_change_of_status_and_no_other():
    text = section("A ticket")
    groups = {name.lower(): names(statuses) for name, statuses in rows(text, "Group")}
    listed = {
        (start, event.strip("`"), to.strip("`"))
        for event, starts, to in rows(text, "Event")
        for name in names(starts)
        for start in groups.get(name, [name])
    }
    assert sorted(status for group in groups.values() for status in group) == sorted(get_args(TicketStatus))
    assert changes(arrows(text) | listed) == changes(ways_of(TICKET))


def test_the_packages_are_listed_in_the_order_that_is_enforced():
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]["contracts"]
    [layers] = [contract["layers"] for contract in contracts if contract["type"] == "layers"]
    listed = [names(packages) for packages, _ in rows(section("The code"), "Package")]
    assert listed == [layer.split(" | ") for layer in layers]
