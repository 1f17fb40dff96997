"""The one graph that the server, the evals and dry runs all run."""

import functools
import time
from collections.abc import Awaitable, Callable
from typing import Any, ParamSpec, TypeVar

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.errors import GraphInterrupt
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime
from langgraph.types import Command

from countersign.agent import conclusion, investigation, proposing
from countersign.agent.context import Investigation
from countersign.agent.state import GraphState, State, is_blocked
from countersign.domain.identity import must_stop
from countersign.domain.who_may_ask import may_see_the_account
from countersign.telemetry import metrics, traces

SQL_ATTEMPTS = 3

P = ParamSpec("P")
T = TypeVar("T")
Graph = CompiledStateGraph[GraphState, Any, GraphState, GraphState]
Step = Callable[[State, Runtime[Investigation]], Awaitable[State]]
Route = Callable[[State], str]


def _after_identify(state: State) -> str:
    if is_blocked(state):
        return "propose"
    if must_stop(state["identity"], state["reading"].kind):
        return END
    # Even the error of a query can quote the account's rows to the model that repairs it.
    return "query" if state["facts"] and may_see_the_account(state["identity"].role) else "propose"


def _after_query(state: State) -> str:
    attempts = state["attempts"]
    return "query" if state["sql"] and attempts[-1].error and len(attempts) < SQL_ATTEMPTS else "propose"


def _after_propose(state: State) -> str:
    return "reply" if state["proposal"].remedy.kind == "resolve" else "gate"


async def _after_gate(state: GraphState) -> str:
    return "execute" if state["verdict"]["carry_out"] else "reply"


def _observed(step: Callable[P, Awaitable[T]]) -> Callable[P, Awaitable[T]]:
    seconds = metrics.STEP_SECONDS.labels(step.__name__)

    # LangGraph takes a node's name, and what to pass it, from the function inside.
    @functools.wraps(step)
    async def observed(*arguments: P.args, **named: P.kwargs) -> T:
        started = time.perf_counter()
        try:
            with traces.span(step.__name__, expected=(GraphInterrupt,)):
                return await step(*arguments, **named)
        finally:
            seconds.observe(time.perf_counter() - started)

    return observed


def _in_turn(*steps: Step, then: Route) -> Callable[..., Awaitable[Command[str]]]:
    """One node for steps with no fork between them, since LangGraph spends more on a node than most steps take."""
    observed = [_observed(step) for step in steps]

    async def node(state: GraphState, runtime: Runtime[Investigation]) -> Command[str]:
        found = state["found"]
        for step in observed:
            found = found | await step(found, runtime)
        return Command(update={"found": found}, goto=then(found))

    return node


def build_graph(after_propose: Route = _after_propose) -> Graph:
    reading = (investigation.intake, investigation.screen, investigation.triage, investigation.identify)
    querying = (investigation.write_sql, investigation.run_sql)
    deciding = (investigation.retrieve_policy, proposing.propose)
    graph: StateGraph[GraphState, Any, GraphState, GraphState] = StateGraph(GraphState)
    graph.add_edge(START, "read")
    graph.add_node("read", _in_turn(*reading, then=_after_identify), destinations=("query", "propose", END))
    graph.add_node("query", _in_turn(*querying, then=_after_query), destinations=("query", "propose"))
    graph.add_node("propose", _in_turn(*deciding, then=after_propose), destinations=("gate", "reply"))
    graph.add_node(_observed(conclusion.gate)).add_conditional_edges("gate", _after_gate, ["execute", "reply"])
    graph.add_node(_observed(conclusion.execute)).add_edge("execute", "reply")
    graph.add_node(_observed(conclusion.reply)).add_edge("reply", END)
    return graph.compile()


@functools.cache
def shared_graph() -> Graph:
    """Compiling is slow, so a process does it once."""
    return build_graph()


def graph_on(saver: BaseCheckpointSaver[Any]) -> Graph:
    return shared_graph().copy({"checkpointer": saver})
