"""Customers, the company's handbook and the audit log."""

from typing import Annotated

from fastapi import APIRouter, Path, Query

from countersign.api.callers import Agent, Viewer
from countersign.api.context import Conn, Services
from countersign.company.accounts import read_facts
from countersign.company.directory.lookup import search_customers
from countersign.company.handbook import in_force
from countersign.tickets import identification
from countersign.views.audit import AuditEntry, AuditFilter, list_audit
from countersign.views.base import Page
from countersign.views.company import CompanyView, ServiceStatus, read_company, read_status
from countersign.views.customers import ROWS_OF_A_CUSTOMER, CustomerSummary, CustomerView, customer_view

router = APIRouter(tags=["Records"])

_NO_NUL = r"^[^\x00]*$"
Term = Annotated[str, Query(max_length=320, pattern=_NO_NUL)]


@router.get("/customers")
async def find_customers(_: Viewer, conn: Conn, q: Term = "") -> list[CustomerSummary]:
    """Up to 20, by id, address, name or company, forgiving typos."""
    return [CustomerSummary.of(customer) for customer in await search_customers(conn, q)]


@router.get("/customers/{customer_id:path}")
async def get_customer(
    customer_id: Annotated[str, Path(pattern=_NO_NUL)],
    _: Viewer,
    conn: Conn,
    cursor: Term = "",
    invoice_cursor: Term = "",
) -> CustomerView:
    """`billing` holds up to 1,000 rows, and so do `invoices` with their lines."""
    facts = await read_facts(conn, customer_id, (await in_force(conn)).policy)
    return await customer_view(conn, facts, ROWS_OF_A_CUSTOMER, cursor=cursor, invoice_cursor=invoice_cursor)


@router.delete("/contacts", status_code=204)
async def remove_contact(customer_id: Term, email: Term, caller: Agent, conn: Conn) -> None:
    await identification.remove_contact(conn, customer_id, email, caller)


@router.get("/company")
async def get_company(_: Viewer, conn: Conn) -> CompanyView:
    """The policy, docs and outages in force."""
    return await read_company(conn)


@router.get("/status")
async def get_status(_: Viewer, conn: Conn, services: Services) -> ServiceStatus:
    return await read_status(conn, services.model)


@router.get("/audit")
async def get_audit(wanted: Annotated[AuditFilter, Query()], _: Viewer, conn: Conn) -> Page[AuditEntry]:
    """Newest first."""
    return await list_audit(conn, wanted)
