"""Asks a model what a ticket wants, and keeps of its answer only what the ticket bears out."""

import json
import re
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import partial
from typing import Literal

from pydantic import BaseModel, ConfigDict

from countersign.company.lessons.stored import Lesson
from countersign.domain.policy import Policy
from countersign.domain.requests import (
    CHANGES,
    QUESTIONS,
    AccountQuestion,
    ChargePart,
    Intent,
    NotUnderstood,
    Qualifier,
    Reading,
    Request,
    RequestKind,
)
from countersign.engines.llm.company import own_actions, plan_table
from countersign.engines.llm.lessons import lessons_block
from countersign.engines.llm.question import Question, prompt, strict_schema
from countersign.engines.llm.text import fenced_ticket, is_quoted_from, number_in, numbers_in, one_line
from countersign.language.catalogue import DEFAULT_LANGUAGE
from countersign.language.excerpts import excerpt_for_model

_MAX_NAMES = 4
_MAX_QUOTED_LENGTH = 200
_MAX_HOURS_IN_FIGURES = 31 * 24
# "All weekend" or "from 9:00 to 14:30" takes the model's arithmetic on trust, so it is trusted with less.
_MAX_HOURS_IN_WORDS = 72
_LENIENT = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True, hide_input_in_errors=True)


class RequestForm(BaseModel):
    model_config = _LENIENT

    words: str  # First, so that a model that does not reason has found the request before it names it.
    kind: RequestKind
    intent: Intent
    search: str | None
    qualifier: Literal["none", Qualifier]
    qualifier_words: str | None
    about: str | None
    when: Literal["now", "period_end"] | None
    plan: str | None
    interval: Literal["month", "year"] | None
    quantity: int | None
    quantity_change: int | None
    days: int | None
    amount: str | None
    part: Literal["none", ChargePart]
    line: str | None
    meant_to_leave: bool
    outage_words: str | None
    outage_hours: float | None
    name: str | None
    fields: list[str]
    question: Literal["other", AccountQuestion] | None
    invoice: str | None


class ReadingForm(BaseModel):
    model_config = _LENIENT

    requests: list[RequestForm]
    unexplained: list[str]
    names: list[str]
    language: str


def triage_question(ticket: str, policy: Policy, today: date, lessons: tuple[Lesson, ...] = ()) -> Question[Reading]:
    parts = (prompt("triage.md"), plan_table(policy), own_actions(policy), f"Today is {today:%A %Y-%m-%d}.")
    plans = list(policy.plans)
    request = strict_schema(RequestForm, {"about": plans, "plan": plans, "name": list(policy.actions)})
    schema = strict_schema(ReadingForm, items={"requests": request})
    read = partial(_reading, excerpt_for_model(ticket), policy)
    instructions, case = "\n\n".join(filter(None, parts)), fenced_ticket(ticket)
    taught = lessons_block(lessons, f"{instructions}{case}{json.dumps(schema)}") if lessons else ""
    return Question("triage", instructions, taught + case, schema, read)


def _reading(ticket: str, policy: Policy, answer: str) -> Reading:
    form = ReadingForm.model_validate_json(answer)
    requests = tuple(_request(each, ticket, policy) for each in form.requests)
    names = dict.fromkeys(filter(None, (_quoted(ticket, name) for name in form.names)))
    language = form.language.strip().lower().partition("-")[0]
    return Reading(
        requests or (Request("unclear", "general"),),
        unexplained=tuple(one_line(each, _MAX_QUOTED_LENGTH) for each in form.unexplained if _echoes(ticket, each)),
        language=language if re.fullmatch("[a-z]{2}", language) else DEFAULT_LANGUAGE,
        names=tuple(names)[:_MAX_NAMES],
    )


def _quoted(ticket: str, words: str | None) -> str:
    """Empty unless the ticket holds them."""
    words = one_line(words or "", _MAX_QUOTED_LENGTH)
    return words if is_quoted_from(ticket, words) else ""


def _echoes(ticket: str, words: str) -> bool:
    """Looser than a quotation: a model that misquotes has still seen something that it could not place."""
    written, said = re.findall(r"\w+", words.casefold()), ticket.casefold()
    return 2 * sum(is_quoted_from(said, word) for word in written[:_MAX_QUOTED_LENGTH]) > len(written)


def _request(form: RequestForm, ticket: str, policy: Policy) -> Request:
    amount = number_in(form.amount or "")
    request = Request(
        form.kind,
        form.intent,
        _quoted(ticket, form.words),
        search=one_line(form.search or "", _MAX_QUOTED_LENGTH),
        about=policy.plan_names().get((form.about or "").casefold()),
        when=form.when,
        amount=amount if amount and amount in numbers_in(ticket) else None,
        outage_hours=_outage_hours(form, ticket),
    )
    # A question with a qualifier loses only its stock answer, since the model can still answer it.
    if form.qualifier != "none" and form.kind not in QUESTIONS:
        request = replace(
            request, not_understood=(NotUnderstood(form.qualifier, _quoted(ticket, form.qualifier_words)),)
        )
    return _with_the_terms_of_its_kind(request, form, ticket, policy)


def _with_the_terms_of_its_kind(request: Request, form: RequestForm, ticket: str, policy: Policy) -> Request:
    match form.kind:
        case kind if kind in CHANGES:
            plan = policy.plan_names().get((form.plan or "").casefold())
            change = form.quantity_change if form.quantity is None else None
            return replace(request, plan=plan, interval=form.interval, quantity=form.quantity, quantity_change=change)
        case "trial_extension":
            return replace(request, days=form.days)
        case "refund":
            part = None if form.part == "none" else form.part
            line = _quoted(ticket, form.line) or None
            return replace(request, part=part, line=line, quantity=form.quantity, meant_to_leave=form.meant_to_leave)
        case "own_action":
            pairs = (each.partition("=") for each in form.fields)
            return replace(request, name=form.name, fields=tuple((key.strip(), said.strip()) for key, _, said in pairs))
        case "charge_query" | "account_query":
            invoice = _quoted(ticket, form.invoice)
            # Words that name no invoice must not come to mean the latest one.
            if form.question in (None, "other", "fact") or form.qualifier != "none" or (form.invoice and not invoice):
                return request
            return replace(request, question=form.question, invoice=invoice or None)
        case _:
            return request


def _outage_hours(form: RequestForm, ticket: str) -> Decimal | None:
    hours = Decimal(str(form.outage_hours or 0))
    if not numbers_in(ticket).isdisjoint({hours, hours / 24, hours * 60}):
        return hours if 0 < hours <= _MAX_HOURS_IN_FIGURES else None
    if _quoted(ticket, form.outage_words):
        return hours if 0 < hours <= _MAX_HOURS_IN_WORDS else None
    return None
