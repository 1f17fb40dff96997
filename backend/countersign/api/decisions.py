"""The gate: deciding, undoing, and the proposals that staff write."""

from decimal import Decimal
from functools import partial
from typing import Annotated, Literal, Self
from uuid import UUID

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field, StrictBool, model_validator

from countersign.api.callers import Agent, Viewer
from countersign.api.context import Conn
from countersign.api.fields import Body, OptionalNote, OptionalShort, Prose, Short
from countersign.api.idempotency import Write
from countersign.api.lessons import Meant, with_correction
from countersign.approvals import decisions, reverting, revising, staff_proposals, undoing
from countersign.domain.actions import CLASSES, ActionKind
from countersign.domain.invoices import Part
from countersign.domain.remedies import MOST_ACTIONS, RemedyKind
from countersign.errors import Invalid
from countersign.views.choices import Choice, read_choices
from countersign.views.preview import Preview, read_preview
from countersign.views.steps import ProposalCheck, check_proposal, check_revision
from countersign.views.tickets import TicketView, read_ticket

router = APIRouter(prefix="/tickets/{ticket_id}", tags=["Decisions"])

TermValue = OptionalShort | StrictBool | int
_MEANT = "What the ticket meant, if the agent misread it. A lead can make a lesson of that."


class OnProposal(Body):
    proposal_id: UUID


class Edits(OnProposal):
    amount: Short | None = Field(None, description="A lower amount, as a decimal string.")
    reply: Prose | None = Field(None, description="Replaces the draft. Code still adds what was done.")


class NewDecision(Edits):
    decision: Literal["approve", "deny"]
    note: OptionalNote = None
    terms: Short | None = Field(None, description="From the preview. If another approver has edited since: 409.")
    meant: Meant | None = Field(None, description=_MEANT)


class Terms(BaseModel):
    """An action's terms. `GET /choices` gives the ones to send, which may be more than are listed here."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, TermValue]

    action: RemedyKind
    amount: Short | None = Field(None, description="By default, all that is owed.")
    charge_id: OptionalShort = None
    plan: OptionalShort = None
    incident_id: OptionalShort = None
    outage_hours: Annotated[Decimal, Field(gt=0, le=10_000, decimal_places=2)] | None = None
    part: Part | None = Field(None, description="Of a refund: lines of the charge's invoice, or its tax.")
    fields: dict[Short, Short | int] | None = Field(None, description="Of one of the company's own actions.")

    @model_validator(mode="after")
    def _has_no_unknown_term(self) -> Self:
        # A mistyped `amount`, or `quantity` for `units`, must not propose the whole sum.
        for name, value in (self.model_extra or {}).items():
            if not any(each.takes(name) and (value is None or each.kind == self.action) for each in CLASSES):
                raise Invalid("invalid_request", f'The field "{name[:60]}" is not known here.')
        return self


class LaterAction(Terms):
    action: ActionKind


class NewProposal(Terms):
    then: list[LaterAction] = Field([], max_length=MOST_ACTIONS - 1, description="Further actions, in order.")
    replaces: UUID | None = Field(None, description="The proposal that is waiting, if one is.")
    reply: Prose | None = None
    override_reason: OptionalNote = Field(None, description="A lead's reason to lift the window or a limit.")
    meant: Meant | None = Field(None, description=_MEANT)

    def as_staff_proposal(self) -> staff_proposals.StaffProposal:
        actions: list[tuple[ActionKind, dict[str, object]]] = [(each.action, dict(each)) for each in self.then]
        if self.action != "escalate" and self.action != "resolve":
            actions.insert(0, (self.action, dict(self)))
        elif actions:
            raise Invalid("no_first_action", "Further actions can follow only an action.")
        hands_over = self.action == "escalate"
        return staff_proposals.StaffProposal(actions, hands_over, self.replaces, self.reply, self.override_reason)


class Revision(OnProposal):
    place: Annotated[int, Field(ge=0)] = Field(description="Of the action in the proposal, from 0.")
    drop: StrictBool = False
    terms: dict[Short, TermValue] | None = Field(None, description="New values for fields of the step's `form`.")

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if self.drop == (self.terms is not None):
            raise Invalid("invalid_request", 'Give either "drop": true, or "terms".')
        return self


@router.post("/decision")
async def decide(ticket_id: UUID, body: NewDecision, caller: Agent, conn: Conn, write: Write) -> TicketView:
    """Approve or deny. The ticket is still `awaiting_approval` if it needs a second approver."""
    deciding = partial(
        decisions.decide, conn, ticket_id, decisions.Decision(**body.model_dump(exclude={"meant"})), caller
    )
    await write.once(lambda: with_correction(conn, ticket_id, body.meant, caller, deciding))
    return await read_ticket(conn, ticket_id)


@router.post("/preview")
async def preview_decision(ticket_id: UUID, body: Edits, caller: Agent, conn: Conn) -> Preview:
    """What approving with these edits would sign, and whether the caller may. Changes nothing."""
    return await read_preview(conn, ticket_id, body.proposal_id, caller, amount=body.amount, reply=body.reply)


@router.post("/undo")
async def undo_approval(ticket_id: UUID, body: OnProposal, caller: Agent, conn: Conn, write: Write) -> TicketView:
    """Take an approval back inside the undo window."""
    await write.once(lambda: undoing.undo(conn, ticket_id, body.proposal_id, caller))
    return await read_ticket(conn, ticket_id)


@router.get("/choices")
async def get_choices(ticket_id: UUID, _: Viewer, conn: Conn, charge_id: str | None = None) -> list[Choice]:
    """What could be proposed for the ticket's customer, with what is owed or what stands in the way.

    The refunds are of the charges that the evidence shows. `charge_id` adds an older one.
    """
    return await read_choices(conn, ticket_id, charge_id)


@router.post("/proposals")
async def propose(ticket_id: UUID, body: NewProposal, caller: Agent, conn: Conn, write: Write) -> TicketView:
    """Write a proposal. It waits at the gate like the agent's."""
    proposing = partial(staff_proposals.propose, conn, ticket_id, body.as_staff_proposal(), caller)
    await write.once(lambda: with_correction(conn, ticket_id, body.meant, caller, proposing))
    return await read_ticket(conn, ticket_id)


@router.post("/proposal-check")
async def check_a_proposal(ticket_id: UUID, body: NewProposal, _: Agent, conn: Conn) -> ProposalCheck:
    """What proposing this would come to, with anything that stands in its way. Changes nothing."""
    return await check_proposal(conn, ticket_id, body.as_staff_proposal())


@router.post("/revision")
async def revise(ticket_id: UUID, body: Revision, caller: Agent, conn: Conn, write: Write) -> TicketView:
    """Drop an action of the waiting proposal, or change its terms. A new proposal then waits in its place."""
    await write.once(lambda: revising.revise(conn, ticket_id, body.proposal_id, body.place, body.terms, caller))
    return await read_ticket(conn, ticket_id)


@router.post("/revision-check")
async def check_a_revision(ticket_id: UUID, body: Revision, _: Agent, conn: Conn) -> ProposalCheck:
    """What the proposal would become, with anything that stands in its way. Changes nothing."""
    return await check_revision(conn, ticket_id, body.proposal_id, body.place, body.terms)


@router.post("/actions/{action_id}/revert")
async def revert_action(ticket_id: UUID, action_id: UUID, caller: Agent, conn: Conn, write: Write) -> TicketView:
    """Propose the action that undoes one that was carried out, where there is one."""
    await write.once(lambda: reverting.revert(conn, ticket_id, action_id, caller))
    return await read_ticket(conn, ticket_id)
