"""The gate and the nodes after it. A node may run twice, so each only calls a function of stored rows."""

from uuid import UUID

from langgraph.runtime import Runtime
from langgraph.types import interrupt

from countersign.agent.context import Conclusion
from countersign.agent.state import GraphState
from countersign.execution import dispatch, reporting


async def gate(state: GraphState) -> GraphState:
    # The verdict only steers. Whether anything may be done is read from the approval in the database.
    return {"verdict": interrupt({"run_id": state["run_id"]})}


async def execute(state: GraphState, runtime: Runtime[Conclusion]) -> None:
    await carry_out(runtime.context, UUID(state["verdict"]["proposal_id"]))


async def reply(state: GraphState, runtime: Runtime[Conclusion]) -> None:
    # An answer is sent when its run publishes, and a denial with its decision, so that each is one transaction.
    if "verdict" in state and state["verdict"]["carry_out"]:
        await report(runtime.context, UUID(state["verdict"]["proposal_id"]))


async def carry_out(means: Conclusion, proposal_id: UUID) -> None:
    await dispatch.carry_out(means.executor, means.source, means.executors, proposal_id, means.helpdesks)


async def report(means: Conclusion, proposal_id: UUID) -> None:
    async with means.executor.connection() as conn:
        await reporting.report(conn, proposal_id)
