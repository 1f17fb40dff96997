import ast
import re
from pathlib import Path
from typing import get_args

import pytest

import countersign
from countersign.domain import lifecycles
from countersign.domain.lifecycles import ACTION, PROPOSAL, TICKET

TABLES = {
    "tickets": (TICKET, lifecycles.TicketStatus, lifecycles.TicketEvent, {"queued"}),
    "proposals": (PROPOSAL, lifecycles.ProposalState, lifecycles.ProposalEvent, {"open", "answered"}),
    "actions": (ACTION, lifecycles.ActionState, lifecycles.ActionEvent, {"approved"}),
}


@pytest.mark.parametrize("table", TABLES)
def test_every_event_leads_one_way_and_every_state_can_be_reached(table):
    lifecycle, states, events, first = TABLES[table]
    ways = [(event, start) for event, starts, _ in lifecycle.transitions for start in starts]
    assert len(ways) == len(set(ways))
    assert {event for event, _ in ways} == set(get_args(events))
    reached = {to for event in get_args(events) for start, to in lifecycle.moves(event).items() if to != start}
    assert reached | first == set(get_args(states))


def test_nothing_but_its_outcome_or_the_end_of_its_approval_moves_a_ticket_whose_task_is_open():
    events = {event for event in get_args(lifecycles.TicketEvent) if TICKET.moves(event).get("awaiting_task")}
    assert events == {"await_task", "settle", "finish", "finish_in_part", "call_attention", "fail_to_deliver", "erase"}


@pytest.mark.parametrize(("table", "column"), [("tickets", "status"), ("proposals", "state"), ("actions", "state")])
def test_each_state_is_written_in_one_module(table, column):
    """Any statement that sets it, inserts it, or leaves its columns to be filled in."""
    sets = rf"UPDATE {table}\b(?:(?!\bWHERE\b).)*?(?:\bSET |, )(?:{column} =|\{{)"
    writes = re.compile(rf"{sets}|INSERT INTO {table} ?\([^)]*\b{column}\b", re.S)
    source = Path(countersign.__file__).parent
    writers = {
        file.relative_to(source).as_posix()
        for file in source.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text()))
        if isinstance(node, ast.Constant | ast.JoinedStr) and writes.search(ast.unparse(node).replace("\\n", " "))
    }
    assert writers == {f"records/{table}.py"}
