"""What staff could propose on a ticket, with the form for each."""

from uuid import UUID

from pydantic import Field, JsonValue

from countersign.company.accounts import run_on_ledger
from countersign.company.handbook import in_force
from countersign.domain.actions import CLASSES, Action, MoneyAction, assess, public_terms
from countersign.domain.actions.base import Assessment, FormField, StaffChoice
from countersign.domain.facts import Facts
from countersign.postgres.pools import Connection
from countersign.records import proposals, tickets
from countersign.views.customers import ROWS_OF_A_TICKET, ledger_page
from countersign.views.preview import facts_of
from countersign.views.terms import ActionTerms, terms_of


class Choice(ActionTerms):
    name: str = Field(description="Its line in a list.")
    proposes: dict[str, JsonValue] = Field(description="Send this as the proposal, with the values of `fields` added.")
    fields: list[FormField]
    obstacle: str | None
    overridable: bool
    reasons: list[str]


async def read_choices(conn: Connection, ticket_id: UUID, charge_id: str | None = None) -> list[Choice]:
    ticket = await tickets.read(conn, ticket_id)
    facts = await facts_of(conn, ticket, (await in_force(conn)).handbook)
    if facts is None:
        return []
    proposed = (await proposals.read(conn, ticket.proposal_id)).remedy.actions if ticket.proposal_id else ()
    about = (charge_id, *(action.entry_id for action in proposed if isinstance(action, MoneyAction)))
    return await run_on_ledger(facts, _choices, facts, about)


def _choices(facts: Facts, about: tuple[str | None, ...]) -> list[Choice]:
    charges = [entry for entry in ledger_page(facts, ROWS_OF_A_TICKET, about=about).entries if entry.kind == "charge"]
    return [_view(choice, facts) for each in CLASSES for choice in each.choices(facts, charges)]


def _view(choice: StaffChoice[Action], facts: Facts) -> Choice:
    found = Assessment(choice.action) if choice.needs_its_fields else assess(choice.action, facts)
    owed = found.action.money
    amount = [FormField("amount", f"Amount in {owed.currency}", "decimal", owed.decimal)] if owed else []
    preset = {name: value for name, value in public_terms(choice.action).items() if value is not None}
    return Choice(
        **terms_of(found.action),
        name=choice.name,
        proposes={"action": choice.action.kind, **preset},
        fields=[*amount, *choice.fields],
        obstacle=found.obstacle,
        overridable=found.lead_may_override,
        reasons=list(found.reasons),
    )
