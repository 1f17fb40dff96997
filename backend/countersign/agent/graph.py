"""The one graph that the server, the evals and dry runs all run."""

import functools
import time
from collections.abc import Awaitable, Callable
from typing import Any

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.errors import GraphInterrupt
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command

from countersign.agent import conclusion, investigation, proposing
from countersign.agent.state import State, is_blocked
from countersign.domain.identity import must_stop
from countersign.domain.who_may_ask import may_see_the_account
from countersign.telemetry import metrics, traces

SQL_ATTEMPTS = 3

Graph = CompiledStateGraph[State, Any, State, State]
Node = Callable[..., Awaitable[State | None]]
Route = Callable[[State], Awaitable[str]]


async def _after_identify(state: State) -> str:
    if is_blocked(state):
        return "retrieve_policy"
    if must_stop(state["identity"], state["reading"].kind):
        return END
    # Even the error of a query can quote the account's rows to the model that repairs it.
    return "write_sql" if state["facts"] and may_see_the_account(state["identity"].role) else "retrieve_policy"


async def _after_write_sql(state: State) -> str:
    return "run_sql" if state["sql"] else "retrieve_policy"


async def _after_run_sql(state: State) -> str:
    attempts = state["attempts"]
    return "write_sql" if attempts[-1].error and len(attempts) < SQL_ATTEMPTS else "retrieve_policy"


async def _after_propose(state: State) -> str:
    return "reply" if state["proposal"].remedy.kind == "resolve" else "gate"


async def _after_gate(state: State) -> str:
    return "execute" if state["verdict"]["carry_out"] else "reply"


def _observed(node: Node) -> Node:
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


def _routed(node: Node, route: Route) -> Callable[..., Awaitable[Command[str]]]:
    """A conditional edge does the same, at the cost of copying all of the graph's channels."""

    @functools.wraps(node)
    async def routed(state: State, **given: object) -> Command[str]:
        update = await node(state, **given) or State()
        return Command(update=update, goto=await route(state | update))

    return routed


def build_graph(after_propose: Route = _after_propose) -> Graph:
    graph: StateGraph[State, Any, State, State] = StateGraph(State)

    def step(node: Node, then: str) -> None:
        graph.add_node(_observed(node)).add_edge(node.__name__, then)

    def fork(node: Node, route: Route, *destinations: str) -> None:
        graph.add_node(_routed(_observed(node), route), destinations=destinations)

    graph.add_edge(START, "intake")
    step(investigation.intake, "screen")
    step(investigation.screen, "triage")
    step(investigation.triage, "identify")
    fork(investigation.identify, _after_identify, "write_sql", "retrieve_policy", END)
    fork(investigation.write_sql, _after_write_sql, "run_sql", "retrieve_policy")
    fork(investigation.run_sql, _after_run_sql, "write_sql", "retrieve_policy")
    step(investigation.retrieve_policy, "propose")
    fork(proposing.propose, after_propose, "gate", "reply")
    fork(conclusion.gate, _after_gate, "execute", "reply")
    step(conclusion.execute, "reply")
    step(conclusion.reply, END)
    return graph.compile()


@functools.cache
def shared_graph() -> Graph:
    """Compiling is slow, so a process does it once."""
    return build_graph()


def graph_on(saver: BaseCheckpointSaver[Any]) -> Graph:
    return shared_graph().copy({"checkpointer": saver})
