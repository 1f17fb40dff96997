"""Asks a model what a ticket wants, and keeps of its answer only what the ticket bears out."""

from decimal import Decimal
from functools import partial

from pydantic import BaseModel, ConfigDict

from countersign.domain.policy import Policy
from countersign.domain.requests import Intent, Reading, Request, RequestKind
from countersign.engines.llm.question import Question, prompt, strict_schema
from countersign.engines.llm.text import fenced_ticket, is_quoted_from, number_in, numbers_in, one_line
from countersign.language.excerpts import excerpt_for_model

_MAX_NAMES = 4
_MAX_QUOTED_LENGTH = 200
_MAX_HOURS_IN_FIGURES = 31 * 24
# "All weekend" or "from 9:00 to 14:30" takes the model's arithmetic on trust, so it is trusted with less.
_MAX_HOURS_IN_WORDS = 72


class Form(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True, hide_input_in_errors=True)

    request: RequestKind
    intent: Intent
    amount: str | None
    plan: str | None
    outage_words: str | None
    outage_hours: float | None
    names: list[str]


def triage_question(ticket: str, policy: Policy) -> Question[Reading]:
    plans = [
        f"- {name}: {policy.price(name)} a month" + (f", also called {', '.join(plan.aliases)}" if plan.aliases else "")
        for name, plan in policy.plans.items()
    ]
    instructions = "\n".join([prompt("triage.md"), "", f"The company is {policy.company}. Its plans:", *plans])
    schema = strict_schema(Form, {"plan": list(policy.plans)})
    read = excerpt_for_model(ticket)
    return Question("triage", instructions, fenced_ticket(ticket), schema, partial(_request, read, policy))


def _request(ticket: str, policy: Policy, answer: str) -> Reading:
    reading, numbers = Form.model_validate_json(answer), numbers_in(ticket)
    amount = number_in(reading.amount or "")
    plan = policy.plan_names().get((reading.plan or "").casefold())
    names = dict.fromkeys(one_line(name, _MAX_QUOTED_LENGTH) for name in reading.names)
    request = Request(
        reading.request,
        reading.intent,
        amount=amount if amount and amount in numbers else None,
        plan=plan if reading.request == "tier_change" else None,
        outage_hours=_outage_hours(reading, ticket, numbers),
    )
    return Reading((request,), names=tuple(name for name in names if is_quoted_from(ticket, name))[:_MAX_NAMES])


def _outage_hours(reading: Form, ticket: str, numbers: set[Decimal]) -> Decimal | None:
    hours = Decimal(str(reading.outage_hours or 0))
    if not numbers.isdisjoint({hours, hours / 24, hours * 60}):
        return hours if 0 < hours <= _MAX_HOURS_IN_FIGURES else None
    if is_quoted_from(ticket, one_line(reading.outage_words or "", _MAX_QUOTED_LENGTH)):
        return hours if 0 < hours <= _MAX_HOURS_IN_WORDS else None
    return None
