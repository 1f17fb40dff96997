"""Runs the graph up to the gate, and on from it."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.types import Command

from countersign.agent.conclusion import carry_out, report
from countersign.agent.context import Conclusion, Investigation, Investigator
from countersign.agent.graph import graph_on
from countersign.agent.state import GraphState, Verdict
from countersign.agent.trace import Trace
from countersign.postgres.pools import Pool
from countersign.records import proposals
from countersign.records.steps import Step
from countersign.telemetry.work import working_on
from countersign.tickets import runs
from countersign.tickets.runs import Findings

# The executor loads what the investigator stored, so a checkpoint may name no class to import.
_PLAIN_DATA_ONLY = JsonPlusSerializer(allowed_msgpack_modules=None)


class PoolSaver(AsyncPostgresSaver):
    """One for each run: a saver has a single lock, even over a pool."""

    def __init__(self, pool: Pool) -> None:
        super().__init__(pool, serde=_PLAIN_DATA_ONLY)


class _WriteOnlySaver(PoolSaver):
    """Finds no checkpoint, so a run that is retried starts from the beginning."""

    async def aget_tuple(self, config: RunnableConfig) -> None:
        return None


def thread_config(run_id: UUID | None) -> RunnableConfig:
    return {"configurable": {"thread_id": str(run_id)}}


async def run_to_gate(run_id: UUID, investigation: Investigation, saver: BaseCheckpointSaver[Any]) -> Findings:
    """Writes nothing but the checkpoint, so with a saver in memory this is a dry run."""
    start: GraphState = {"run_id": str(run_id), "found": {"run_id": str(run_id)}}
    await investigation.index()
    async with investigation.queued_if_long(), investigation.with_triage_started() as context:
        output = await graph_on(saver).ainvoke(
            start, thread_config(run_id), context=context, durability="exit", version="v2"
        )
    state = output.value["found"]
    return Findings(
        reading=state["reading"],
        identity=state["identity"],
        flags=state["flags"],
        passages=state.get("passages", ()),
        proposal=state.get("proposal"),
        engine=state["engine"],
        cost_usd=investigation.trace.cost_usd,
        failed_over=investigation.trace.failed_over,
        needs_review=state.get("needs_review", False),
        hands_over=state.get("hands_over", False),
        acknowledges=state["acknowledges"],
        unanswered=state.get("unanswered", ()),
    )


async def investigate(investigator: Investigator, run_id: UUID) -> None:
    pool, trace = investigator.pool, Trace()
    start = await runs.read_start(pool, run_id)
    if start is None:
        return
    inbound, rules = start
    if rules is None:
        async with pool.connection() as conn:
            return await runs.pause(conn, run_id)

    async def report_steps(steps: Sequence[Step]) -> None:
        async with pool.connection() as conn:
            await runs.report(conn, run_id, steps)

    with working_on(inbound.ticket_id, "investigate"):
        async with trace.reporting(report_steps, local=not investigator.engine.is_remote):
            found = await run_to_gate(
                run_id, Investigation(investigator, inbound, rules.handbook, trace), _WriteOnlySaver(pool)
            )
        # Only now, with the checkpoint written, may anyone see the proposal and decide it.
        async with pool.connection() as conn:
            await runs.publish(conn, run_id, found, trace.unreported(), rules)


async def conclude(conclusion: Conclusion, proposal_id: UUID) -> None:
    async with conclusion.executor.connection() as conn:
        record = await proposals.read(conn, proposal_id)
    if record.state not in ("approved", "denied"):
        return
    verdict = Verdict(proposal_id=str(proposal_id), carry_out=record.state == "approved" and record.remedy.mutates)

    graph, thread = graph_on(PoolSaver(conclusion.executor)), thread_config(record.run_id)
    with working_on(record.ticket_id, "conclude"):
        # Resuming a thread that is not paused would run it from the start.
        if paused := (await graph.aget_state(thread)).interrupts if record.run_id else ():
            resume: Command[Any] = Command(resume={paused[0].id: verdict})
            await graph.ainvoke(resume, thread, context=conclusion, durability="exit")
        elif verdict["carry_out"]:
            # Staff's proposals have no thread, and one that was held, or is tried again, is paused no longer.
            await carry_out(conclusion, proposal_id)
            await report(conclusion, proposal_id)
