"""Asks a model to choose among the options that code computed, and to draft the reply."""

import functools
import tomllib
from collections.abc import Iterator, Mapping
from datetime import date

from pydantic import BaseModel, ConfigDict

from countersign.domain.actions import Action, Option, with_amount
from countersign.domain.invariants import Proposal
from countersign.domain.money import Money
from countersign.domain.remedies import ESCALATE, RESOLVE, Remedy
from countersign.domain.requests import Request
from countersign.engines.interface import WITHHELD, Brief
from countersign.engines.llm.company import plan_table
from countersign.engines.llm.evidence import evidence
from countersign.engines.llm.question import Question, prompt, strict_schema
from countersign.engines.llm.shortlist import Shortlist
from countersign.engines.llm.text import clipped, fenced, fenced_ticket, is_quoted_from, number_in, one_line

_MAX_SUMMARY_LENGTH, _MAX_REPLY_LENGTH = 400, 4000
_MAX_TEAM_LENGTH = 60
_MAX_NOTES, _MAX_LINE_LENGTH = 8, 600


class Form(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, hide_input_in_errors=True)

    summary: str  # First, so that a model that does not reason has weighed the facts before it chooses.
    choice: str
    amount: str | None
    reply: str
    draft: str | None
    team: str | None


def proposal_question(brief: Brief, today: date) -> Question[Proposal]:
    shortlist = Shortlist.of(brief)
    # Numbered and not named by id, so that tickets share a few schemas, which servers compile and cache.
    numbered = {f"{option.action.kind}_{number}": option for number, option in enumerate(shortlist.open, 1)}
    choices = {key: Remedy.of(option.action) for key, option in numbered.items()} | {"escalate": ESCALATE}
    if brief.options.may_resolve:
        choices["resolve"] = RESOLVE
    case = [
        fenced_ticket(brief.transcript or brief.ticket),
        *evidence(brief, shortlist),
        _options(brief, shortlist, choices, numbered),
        *_beside(brief),
        f"The request was read as: {brief.request.kind}. {_guidance().get(brief.request.kind, '')}".strip(),
    ]
    voice = brief.policy.voice.guidance
    parts = [prompt("propose.md"), plan_table(brief.policy), *([f"Its voice: {voice}"] if voice else [])]
    instructions = "\n\n".join([*parts, f"Today is {today:%A %Y-%m-%d}."])
    schema = strict_schema(Form, {"choice": list(choices)})
    # A message's requests are asked about side by side, and the name tells their calls apart.
    name = f"proposal_{brief.request.kind}" if brief.beside else "proposal"
    return Question(name, instructions, "\n\n".join(case), schema, functools.partial(_proposal, brief, choices))


def _beside(brief: Brief) -> Iterator[str]:
    if not brief.beside:
        return
    others = [f"Not yours, {other.kind}: {other.words}" for other in brief.beside]
    yield fenced("requests", "\n".join([f"Yours, {brief.request.kind}: {brief.request.words}", *others]))
    yield "The others are being dealt with. Choose for yours alone, and write one paragraph about it, with no thanks."


@functools.cache
def _guidance() -> dict[str, str]:
    return tomllib.loads(prompt("guidance.toml"))


def _options(brief: Brief, shortlist: Shortlist, choices: Mapping[str, Remedy], numbered: Mapping[str, Option]) -> str:
    reasons = {key: " ".join(option.reasons) for key, option in numbered.items()}
    lines = [f"{key}: {remedy}. {reasons.get(key, '')}" for key, remedy in choices.items()]
    lines += [f"Refused, {_subject(option.action)}: {' '.join(option.reasons)}" for option in shortlist.refused]
    lines += [f"Note: {note}" for note in brief.options.notes[:_MAX_NOTES]]
    if unseen := len(brief.options.assessed) - len(shortlist.open) - len(shortlist.refused):
        lines.append(f"{unseen} more are not shown. If the ticket may mean one of those, escalate.")
    # Code's reasons name an invoice by its number, which is one of the customer's records.
    invoices = brief.facts.account.invoices if brief.facts else ()
    for name in brief.withheld.intersection(invoice.name for invoice in invoices):
        lines = [line.replace(name, WITHHELD) for line in lines]
    return fenced("options", "\n".join(one_line(line, _MAX_LINE_LENGTH) for line in lines))


def _subject(action: Action) -> str:
    """A refused action may have no amount to name."""
    return f"{action.kind} {action.subject}".strip()


def _proposal(brief: Brief, choices: Mapping[str, Remedy], answer: str) -> Proposal:
    form = Form.model_validate_json(answer)
    if form.choice not in choices:
        raise ValueError("the choice is not one of those offered")
    reply = clipped(form.reply, _MAX_REPLY_LENGTH)
    # A weak model does this, and a reply that resolves goes out with nobody reading it.
    if is_quoted_from(prompt("propose.md"), reply.rstrip(".")):
        raise ValueError("the reply only repeats the instructions")
    remedy = choices[form.choice]
    remedy = Remedy.of(_for_amount(remedy.first, form.amount, brief.request)) if remedy.first else remedy
    return Proposal(
        remedy,
        brief.identity.customer_id,
        summary=one_line(form.summary, _MAX_SUMMARY_LENGTH) or f"{remedy}.",
        reply=reply,
        uses_account=brief.facts is not None,
        draft=clipped(form.draft or "", _MAX_REPLY_LENGTH) or None if remedy.hands_over else None,
        team=one_line(form.team or "", _MAX_TEAM_LENGTH) or None if remedy.hands_over else None,
    )


def _for_amount(action: Action, written: str | None, request: Request) -> Action:
    """Too much is passed on as it is, so that the invariants cut it and tell the approver."""
    if action.money is None or request.part or request.quantity:
        return action
    if not written or written == "null":
        asked = Money.exactly(request.amount, action.money.currency) if request.amount else None
        is_for_less = request.kind == "refund" and asked is not None and asked.minor < action.money.minor
        return with_amount(action, asked) if is_for_less else action
    major = number_in(written)
    amount = Money.exactly(major, action.money.currency) if major else None
    if amount is None:
        # The model meant some other sum than the whole, so the whole is no safe guess.
        raise ValueError("the amount is not a positive sum in the option's currency")
    return with_amount(action, amount)
