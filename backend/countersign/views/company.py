"""The policy, docs and outages as the agent sees them."""

from datetime import datetime
from decimal import Decimal

from pydantic import Field

from countersign.company.accounts import read_incidents
from countersign.company.handbook import in_force, is_tampered
from countersign.company.trial import is_a_trial
from countersign.domain.policy import Policy
from countersign.execution import holds
from countersign.oversight import policy_versions
from countersign.postgres.pools import Connection, fetch_one
from countersign.views.base import View


class DocView(View):
    source: str
    title: str
    public: bool
    url: str | None
    body: str


class IncidentView(View):
    id: str
    title: str
    started_at: datetime
    ended_at: datetime | None


class CompanyView(View):
    policy_version: int
    policy: Policy
    docs: list[DocView]
    incidents: list[IncidentView] | None = Field(description="Null if the company lists none.")


class DailyLimit(View):
    limit: str
    moved: str = Field(description="Refunds and credits since midnight UTC, converted by the policy's rates.")
    currency: str


class ServiceStatus(View):
    company: str
    model: str | None = Field(description="Null when the built-in engine answers.")
    failing_over: bool = Field(description="A model failed to answer in the last five minutes.")
    stopped: bool = Field(description="The stop switch is on.")
    stopped_by: str | None = Field(description="The name of whoever stopped execution.")
    stopped_at: datetime | None
    daily_limit: DailyLimit | None = Field(description="Null if the policy sets none, or was tampered with.")
    daily_limit_reached: bool = Field(description="The limit is used up, or an action waits because of it.")
    tampered: bool = Field(description="The stored policy was altered, so the agent and execution are paused.")
    policy_change_pending: bool
    policy_edits_pending: int = Field(description="Changes that were made in the console, and wait to be decided.")
    review: bool = Field(description="Review mode: no reply goes to a customer without a person.")
    shadow: bool = Field(description="Shadow mode: nothing is sent or carried out.")
    local_ledger: bool = Field(description="Actions only write to the ledger here, and pay nobody.")
    unreconciled: bool = Field(description="The database was restored, and execution cannot start yet.")
    actions_for_people: int = Field(description="Tasks, and unknown outcomes that a lead must settle.")
    held_actions: int = Field(description="Approved actions that wait for any of these causes.")


async def read_company(conn: Connection) -> CompanyView:
    rules, incidents = await in_force(conn), await read_incidents(conn)
    return CompanyView.model_validate(
        {"policy_version": rules.version, "policy": rules.policy, "docs": rules.handbook.docs, "incidents": incidents}
    )


async def read_status(conn: Connection, model: str | None) -> ServiceStatus:
    row = await fetch_one(
        conn,
        """SELECT c.name AS company, s.stopped_at, s.stopped_at IS NOT NULL AS stopped,
                  coalesce((SELECT name FROM actors WHERE id = s.stopped_by), s.stopped_by) AS stopped_by,
                  EXISTS (SELECT FROM runs WHERE failed_over AND published_at > now() - interval '5 minutes')
                      AS failing_over,
                  review_mode_is_on() AS review, shadow_mode_is_on() AS shadow, held.*,
                  s.restored_at IS NOT NULL AS unreconciled,
                  (SELECT count(*) FROM actions WHERE state IN ('sent', 'unknown') AND with_a_person)
                      AS actions_for_people,
                  (SELECT count(*) FROM policy_edits WHERE state = 'pending') AS policy_edits_pending
           FROM company c, stop_switch s, (
               SELECT count(*) AS held_actions, bool_or(held_for = 'daily_limit') IS TRUE AS held_by_limit
               FROM actions WHERE state = 'approved' AND held_for IS NOT NULL
           ) AS held""",
    )
    held_by_limit, tampered = row.pop("held_by_limit"), await is_tampered(conn)
    daily = None if tampered else await _daily_limit(conn)
    return ServiceStatus(
        **row,
        model=model,
        local_ledger=not tampered and await is_a_trial(conn),
        daily_limit=daily,
        daily_limit_reached=daily is not None and (held_by_limit or Decimal(daily.moved) >= Decimal(daily.limit)),
        tampered=tampered,
        policy_change_pending=await policy_versions.pending_digest(conn) is not None,
    )


async def _daily_limit(conn: Connection) -> DailyLimit | None:
    policy = (await in_force(conn)).policy
    if policy.approval.daily_limit is None:
        return None
    rated = [amount for amount in await holds.moved_today(conn) if policy.has_rate(amount.currency)]
    limit, moved = policy.money(policy.approval.daily_limit), policy.rounded(policy.worth(*rated))
    return DailyLimit(limit=limit.decimal, moved=moved.decimal, currency=policy.currency)
