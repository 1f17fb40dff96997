"""The policy, docs and outages as the agent sees them."""

from datetime import datetime

from pydantic import Field

from countersign.company.accounts import read_incidents
from countersign.company.handbook import in_force
from countersign.desk.views.base import View
from countersign.domain.policy import Policy
from countersign.postgres.pools import Connection, fetch_one


class DocView(View):
    source: str
    title: str
    public: bool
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


class ServiceStatus(View):
    company: str
    model: str | None = Field(description="Null when the built-in engine answers.")
    failing_over: bool = Field(description="A model failed to answer in the last five minutes.")


async def read_company(conn: Connection) -> CompanyView:
    rules, incidents = await in_force(conn), await read_incidents(conn)
    return CompanyView.model_validate(
        {"policy_version": rules.version, "policy": rules.policy, "docs": rules.handbook.docs, "incidents": incidents}
    )


async def read_status(conn: Connection, model: str | None) -> ServiceStatus:
    row = await fetch_one(
        conn,
        """SELECT name AS company,
                  EXISTS (SELECT FROM runs WHERE failed_over AND published_at > now() - interval '5 minutes')
                      AS failing_over
           FROM company""",
    )
    return ServiceStatus(**row, model=model)
