"""What staff could propose on a ticket, with the form for each."""

from uuid import UUID

from pydantic import Field, JsonValue

from countersign.company.accounts import run_on_ledger
from countersign.company.handbook import in_force
from countersign.domain.actions import CLASSES, Action, MoneyAction, assess, public_terms
from countersign.domain.actions.base import Assessment, StaffChoice
from countersign.domain.actions.forms import FormField
from countersign.domain.facts import Facts
from countersign.postgres.pools import Connection
from countersign.records import proposals, tickets
from countersign.views.customers import ROWS_OF_A_TICKET, ledger_page
from countersign.views.preview import facts_of
from countersign.views.terms import ActionTerms, terms_of


class Choice(ActionTerms):
    title: str = Field(description="Its line in a list.")
    proposes: dict[str, JsonValue] = Field(description="Send this as the proposal, with the values of `form` added.")
    form: list[FormField]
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
    is_open = choice.needs_its_form and not facts.account.customer.erased
    found = Assessment(choice.action) if is_open else assess(choice.action, facts)
    form = found.action.form(facts)
    terms = public_terms(choice.action).items()
    preset = {name: value for name, value in terms if value is not None and all(name != each.name for each in form)}
    return Choice(
        **terms_of(found.action),
        title=choice.title,
        proposes={"action": choice.action.kind, **preset},
        form=list(form),
        obstacle=found.obstacle,
        overridable=found.lead_may_override,
        reasons=list(found.reasons),
    )
