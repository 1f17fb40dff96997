"""Changes to the policy, the stop switch and the workers."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import Field, StrictBool

from countersign.api.callers import Lead, Viewer
from countersign.api.context import Conn, Services
from countersign.api.fields import Body, Short, Storable
from countersign.oversight import halting, policy_versions
from countersign.views.company import ServiceStatus, read_status
from countersign.views.policy_change import PolicyChange, change_view
from countersign.views.workers import WorkerView, live_workers

router = APIRouter(tags=["Oversight"])


class PolicyDecision(Body):
    digest: Short
    decision: policy_versions.Verdict
    paths: list[Annotated[str, Storable]] | None = Field(
        None, description="The files to decide. By default, those that were not rejected earlier."
    )
    despite_rejection: StrictBool = Field(False, description="Needed to accept a named file that is marked `rejected`.")
    keep: policy_versions.Side | None = Field(None, description="Needed to accept a file that has a conflict.")
    version: int | None = Field(None, description="Refuse unless this version is still the one in force.")


class ExecutionSwitch(Body):
    stopped: StrictBool


@router.get("/policy/change")
async def get_policy_change(caller: Viewer, conn: Conn) -> PolicyChange | None:
    """How the files on disk differ from the version in force. Null if there is nothing to decide."""
    change = await policy_versions.pending(conn)
    return await change_view(conn, change, caller) if change else None


@router.post("/policy/decision")
async def decide_policy_change(body: PolicyDecision, caller: Lead, conn: Conn, services: Services) -> ServiceStatus:
    """Needs an admin, or a lead for docs alone. 409 if the digest is not that of the pending change."""
    await policy_versions.decide(
        conn,
        body.digest,
        body.decision,
        caller,
        paths=body.paths,
        despite_rejection=body.despite_rejection,
        keep=body.keep,
        version=body.version,
    )
    return await read_status(conn, services.model)


@router.post("/execution")
async def switch_execution(body: ExecutionSwitch, caller: Lead, conn: Conn, services: Services) -> ServiceStatus:
    """A lead or an admin may stop execution. Only an admin may start it."""
    await halting.set_stopped(conn, caller, stopped=body.stopped)
    return await read_status(conn, services.model)


@router.get("/workers")
async def list_workers(_: Viewer, conn: Conn) -> list[WorkerView]:
    return await live_workers(conn)
