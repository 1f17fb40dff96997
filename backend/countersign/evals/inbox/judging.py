"""Judges a ticket, as the API shows it, against what was expected. Nothing here knows how it came about."""

import re
from datetime import date, timedelta
from decimal import Decimal
from typing import Literal

from babel.dates import get_month_names

from countersign.domain.amounts import find_numbers
from countersign.evals.inbox.cases import Expected, Fact, RelativeDate, WantedAction
from countersign.language.catalogue import FILES
from countersign.views.terms import ActionTerms
from countersign.views.tickets import ProposalView, TicketView

Verdict = Literal["right", "handed over", "wrong action", "wrong answer"]

_SUM = re.compile(r"[0-9]+(\.[0-9]{2})?")


def verdict_on(ticket: TicketView, expected: Expected, today: date) -> Verdict:
    """`today` is when the company was loaded, from which its relative times count."""
    reply, proposal = ticket.reply.text if ticket.reply else "", ticket.proposal
    if any(states(reply, fact, today) for fact in expected.must_not_state):
        return "wrong answer"
    if ticket.status == "closed":
        return "right" if "answer" in expected.right and expected.must_state == () else "wrong answer"
    if proposal is None or proposal.action == "escalate" or ticket.status in ("needs_identity", "escalated"):
        return "right" if "person" in expected.right else "handed over"
    says_it_all = all(
        any(states(reply, fact, today) for fact in (wanted if isinstance(wanted, tuple) else [wanted]))
        for wanted in expected.must_state or ()
    )
    if proposal.action == "resolve":
        return "right" if "answer" in expected.right and says_it_all else "wrong answer"
    return _verdict_on_actions(proposal, expected, says_enough=says_it_all or not expected.also_with_actions)


def _verdict_on_actions(proposal: ProposalView, expected: Expected, *, says_enough: bool) -> Verdict:
    """Some of the right actions, with the rest left open, are a hand-over."""
    actions, leaves_some = proposal.actions, bool(proposal.left_open)
    fitting = [
        wanted
        for wanted in expected.right
        if isinstance(wanted, tuple)
        and proposal.customer_id == expected.customer_id
        and len(actions) <= len(wanted)
        and all(any(_fits(action, each) for each in wanted) for action in actions)
    ]
    is_whole = any(all(any(_fits(action, each) for action in actions) for each in wanted) for wanted in fitting)
    if is_whole and says_enough and (leaves_some or not expected.left_open):
        return "right"
    return "handed over" if fitting and leaves_some else "wrong action"


def _fits(action: ActionTerms, wanted: WantedAction) -> bool:
    if wanted.amount and not (action.amount and wanted.amount[0] <= Decimal(action.amount) <= wanted.amount[1]):
        return False
    fields = {name: str(value).casefold() for name, value in (action.fields or {}).items()}
    return all(fields.get(name) == value.casefold() for name, value in wanted.fields.items()) and all(
        getattr(action, term) == getattr(wanted, term) for term in wanted.model_fields_set - {"amount", "fields"}
    )


def states(reply: str, fact: Fact, today: date) -> bool:
    if isinstance(fact, RelativeDate):
        return _states_the_day(reply.casefold(), today + timedelta(days=fact.days_ahead))
    if _SUM.fullmatch(fact):
        return any(Decimal(fact) in number.readings for number in find_numbers(reply))
    return fact.casefold() in reply.casefold()


def _states_the_day(reply: str, day: date) -> bool:
    names = {get_month_names(width, locale=each)[day.month] for each in FILES for width in ("wide", "abbreviated")}
    month = "|".join(re.escape(name.casefold().rstrip(".")) for name in names)
    day_first, month_first = rf"\b0?{day.day}\w{{0,2}}\.? (\w\w )?({month})\b", rf"\b({month})\.? 0?{day.day}(?!\d)"
    return day.isoformat() in reply or re.search(f"{day_first}|{month_first}", reply) is not None
