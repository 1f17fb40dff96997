"""What a change to the policy would do to recent tickets. It is stored with the change, and shown as it is."""

from typing import Literal
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field


class _Result(BaseModel):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)


class ReplayOutcome(_Result):
    action: str | None = Field(description="The kind of action. Null if the ticket stops at identity.")
    label: str = Field(description="The action in words, with its amount.")
    approvers: int = Field(description="How many people must approve. 0 if nobody is asked.")
    needs_lead: bool
    flags: list[str] = Field(description="The rules that fire.")
    reply: str


class ReplayDifference(_Result):
    ticket_id: UUID
    number: int
    title: str
    before: ReplayOutcome
    after: ReplayOutcome


class Replay(_Result):
    state: Literal["pending", "ready", "unavailable"] = Field(
        description="`pending` until a worker has finished it. `unavailable` if either version cannot be run."
    )
    replayed: int = Field(0, description="How many recent tickets were run under both versions.")
    differences: tuple[ReplayDifference, ...] = ()
