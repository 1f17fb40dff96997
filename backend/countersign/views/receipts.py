"""The receipt of an executed action: what it rested on, who signed it, and where the audit log records it."""

from datetime import datetime
from uuid import UUID

from psycopg.rows import DictRow
from pydantic import Field

from countersign.domain.actions import from_stored, public_terms
from countersign.domain.execution import ExecutorName
from countersign.domain.ledger import AccountStatus, Standing
from countersign.domain.money import Money
from countersign.domain.plain_data import from_plain
from countersign.errors import Conflict, NotFound
from countersign.postgres.pools import Connection, fetch_all, fetch_optional
from countersign.records import proposals
from countersign.records.proposals import ProposalRecord
from countersign.views.base import View
from countersign.views.terms import ActionTerms, terms_of
from countersign.views.tickets import IdentityView, Named


class ReceiptCharge(View):
    id: str
    amount: str
    currency: str
    description: str
    occurred_at: datetime


class ReceiptAccount(View):
    plan: str
    status: AccountStatus
    monthly_amount: str | None = Field(description="Null when they paid the plan's list price.")
    currency: str | None


class ReceiptFacts(View):
    summary: str
    reasons: list[str] = Field(description="The proposal's arithmetic.")
    warnings: list[str]
    proposed_amount: str | None = Field(description="The amount before an approver lowered it.")
    charge: ReceiptCharge | None
    account_before: ReceiptAccount
    identity: IdentityView | None = Field(description="Null if staff changed it after the approval.")


class ReceiptPolicy(View):
    version: int
    digest: str


class ReceiptApprover(Named):
    at: datetime
    amount: str | None
    edited: bool
    note: str | None
    policy_version: int | None = Field(description="The version in force when they signed.")


class ReceiptEntry(View):
    position: int
    at: datetime
    event: str
    hash: str


class Receipt(ActionTerms):
    id: UUID
    ticket_id: UUID
    ticket_number: int
    proposal_id: UUID
    customer: Named
    author: str | None = Field(description="Who proposed it. Null for the agent.")
    facts: ReceiptFacts
    policy: ReceiptPolicy = Field(description="The version under which it was proposed.")
    approvers: list[ReceiptApprover]
    override_reason: str | None
    executor: ExecutorName
    pending: bool = Field(description="The provider has taken the refund, and not yet paid it.")
    settled_by: str | None = Field(description="Who marked it done, if a person did.")
    reference: str | None = Field(description="What the executor calls it.")
    executed_at: datetime
    reverts_action_id: UUID | None
    reverted_by_action_id: UUID | None
    audit: list[ReceiptEntry]


async def read_receipt(conn: Connection, action_id: UUID) -> Receipt:
    row = await _executed_action(conn, action_id)
    record = await proposals.read(conn, row["proposal_id"])
    entries = await fetch_all(
        conn,
        """SELECT position, at, event, data, encode(hash, 'hex') AS hash FROM audit
           WHERE ticket_id = %(ticket)s AND (
               data ->> 'action_id' = %(action)s
               OR data ->> 'proposal_id' = %(proposal)s AND NOT (starts_with(event, 'action.') AND data ? 'action_id')
           ) ORDER BY position""",
        {"ticket": record.ticket_id, "proposal": str(record.id), "action": str(action_id)},
    )
    facts = ReceiptFacts(
        summary=record.proposal.summary,
        reasons=list(record.proposal.reasons),
        warnings=list(record.proposal.warnings),
        proposed_amount=public_terms(record.remedy.actions[row["place"]])["amount"],
        charge=await _charge(conn, row["charge_id"]),
        account_before=_account(from_plain(Standing, row["standing_before"])),
        identity=None if await _identity_changed_since(conn, record.ticket_id, entries) else row["identity"],
    )
    return Receipt.model_validate(
        {name: value for name, value in row.items() if name in Receipt.model_fields}
        | terms_of(from_stored(row["terms"]))
        | {
            "customer": Named(id=row["customer_id"], name=row["customer_name"]),
            "facts": facts,
            "policy": ReceiptPolicy(version=record.policy_version, digest=row["policy_digest"]),
            "approvers": await _approvers(conn, record, row["place"], entries),
            "override_reason": record.override_reason,
            "executed_at": row["finished_at"],
            "audit": entries,
        }
    )


async def _executed_action(conn: Connection, action_id: UUID) -> DictRow:
    row = await fetch_optional(
        conn,
        """SELECT a.*, t.number AS ticket_number, t.identity, c.name AS customer_name, author.name AS author,
                  v.digest AS policy_digest,
                  (SELECT id FROM actions revert
                   WHERE revert.ticket_id = a.ticket_id AND reverts_action_id = a.id AND state = 'done'
                   ORDER BY position DESC LIMIT 1) AS reverted_by_action_id,
                  (SELECT name FROM settlements s JOIN people ON people.id = s.person_id
                   WHERE s.action_id = a.id AND s.done) AS settled_by
           FROM actions a
           JOIN tickets t ON t.id = a.ticket_id
           JOIN customers c ON c.id = a.customer_id
           JOIN proposals p ON p.id = a.proposal_id
           JOIN policy_versions v ON v.id = p.policy_version
           LEFT JOIN people author ON author.id = p.author_id
           WHERE a.id = %s""",
        (action_id,),
    )
    if row is None:
        raise NotFound("no_such_action", "There is no such action.")
    if row["state"] != "done":
        raise Conflict("not_executed", f"Only an action that is done has a receipt. This one is {row['state']}.")
    return row


async def _identity_changed_since(conn: Connection, ticket_id: UUID, entries: list[DictRow]) -> bool:
    """A ticket keeps only its latest identity, and proof that came later must not pass for what the approver had."""
    approved = max((entry["position"] for entry in entries if entry["event"] == "proposal.approved"), default=0)
    later = await fetch_all(
        conn,
        "SELECT position FROM audit WHERE ticket_id = %s AND position > %s AND starts_with(event, 'identity.')",
        (ticket_id, approved),
    )
    return bool(later)


async def _charge(conn: Connection, charge_id: str | None) -> ReceiptCharge | None:
    row = await fetch_optional(conn, "SELECT * FROM billing WHERE id = %s", (charge_id,))
    return ReceiptCharge(**row, amount=Money(row["amount_minor"], row["currency"]).decimal) if row else None


def _account(standing: Standing) -> ReceiptAccount:
    price = standing.monthly_amount
    return ReceiptAccount(
        plan=standing.plan,
        status=standing.status,
        monthly_amount=price.decimal if price else None,
        currency=price.currency if price else None,
    )


async def _approvers(
    conn: Connection, record: ProposalRecord, place: int, entries: list[DictRow]
) -> list[ReceiptApprover]:
    versions = {entry["data"].get("approval_id"): entry["data"].get("policy_version") for entry in entries}
    rows = await fetch_all(
        conn,
        """SELECT a.id AS approval_id, people.id, people.name, a.created_at AS at, a.actions, a.edited, a.note
           FROM approvals a JOIN people ON people.id = a.person_id WHERE proposal_id = %s ORDER BY a.id""",
        (record.id,),
    )
    return [
        ReceiptApprover(
            **row,
            amount=public_terms(from_stored(row["actions"][place]))["amount"],
            policy_version=versions.get(row["approval_id"]),
        )
        for row in rows
    ]
