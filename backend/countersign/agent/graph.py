"""The one graph that the server, the evals and dry runs all run."""

import functools
import time
from collections.abc import Awaitable, Callable
from typing import Any

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.errors import GraphInterrupt
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from countersign.agent import conclusion, investigation, proposing
from countersign.agent.state import State, is_blocked
from countersign.domain.identity import must_stop
from countersign.domain.who_may_ask import may_see_the_account
from countersign.telemetry import metrics, traces

SQL_ATTEMPTS = 3

Graph = CompiledStateGraph[State, Any, State, State]


async def _after_identify(state: State) -> str:
    if is_blocked(state):
        return "retrieve_policy"
    if must_stop(state["identity"], state["reading"].kind):
        return END
    # Even the error of a query can quote the account's rows to the model that repairs it.
    return "write_sql" if state["facts"] and may_see_the_account(state["identity"].role) else "retrieve_policy"


async def _after_run_sql(state: State) -> str:
    attempts = state["attempts"]
    return "write_sql" if attempts[-1].error and len(attempts) < SQL_ATTEMPTS else "retrieve_policy"


async def _after_propose(state: State) -> str:
    return "reply" if state["proposal"].remedy.kind == "resolve" else "gate"


async def _after_gate(state: State) -> str:
    return "execute" if state["verdict"]["carry_out"] else "reply"


def _observed(node: Callable[..., Awaitable[State | None]]) -> Callable[..., Awaitable[State | None]]:
    seconds = metrics.STEP_SECONDS.labels(node.__name__)

    # LangGraph takes the node's name, and what to pass it, from the function inside.
    @functools.wraps(node)
    async def observed(state: State, **given: object) -> State | None:
        started = time.perf_counter()
        try:
            with traces.span(node.__name__, expected=(GraphInterrupt,)):
                return await node(state, **given)
        finally:
            seconds.observe(time.perf_counter() - started)

    return observed


def build_graph(after_propose: Callable[[State], Awaitable[str]] = _after_propose) -> Graph:
    graph: StateGraph[State, Any, State, State] = StateGraph(State)

    def add_sequence(*nodes: Callable[..., Awaitable[State | None]]) -> None:
        graph.add_sequence([_observed(node) for node in nodes])

    add_sequence(investigation.intake, investigation.screen, investigation.triage, investigation.identify)
    add_sequence(investigation.write_sql, investigation.run_sql)
    add_sequence(investigation.retrieve_policy, proposing.propose)
    add_sequence(conclusion.gate)
    add_sequence(conclusion.execute, conclusion.reply)

    graph.add_edge(START, "intake")
    graph.add_conditional_edges("identify", _after_identify, ["write_sql", "retrieve_policy", END])
    graph.add_conditional_edges("run_sql", _after_run_sql, ["write_sql", "retrieve_policy"])
    graph.add_conditional_edges("propose", after_propose, ["gate", "reply"])
    graph.add_conditional_edges("gate", _after_gate, ["execute", "reply"])
    graph.add_edge("reply", END)
    return graph.compile()


@functools.cache
def shared_graph() -> Graph:
    """Compiling is slow, so a process does it once."""
    return build_graph()


def graph_on(saver: BaseCheckpointSaver[Any]) -> Graph:
    return shared_graph().copy({"checkpointer": saver})
