"""Runs past tickets through the graph, each as of its own date. It only reads."""

import asyncio
import logging
from collections import deque
from collections.abc import AsyncGenerator, Iterable
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import psycopg
from langgraph.checkpoint.memory import InMemorySaver

from countersign.agent.context import Investigation, Investigator
from countersign.agent.runner import run_to_gate
from countersign.agent.trace import Trace
from countersign.backtests.exported import ExportedTicket
from countersign.backtests.report import figures_of
from countersign.backtests.results import Outcome, Payment, Result
from countersign.company.accounts import read_facts
from countersign.company.handbook import Handbook
from countersign.domain import hindsight
from countersign.domain.actions import Credit, Refund, payout_of
from countersign.domain.facts import Facts
from countersign.domain.invariants import Proposal
from countersign.domain.policy import Policy
from countersign.domain.remedies import ESCALATE, Remedy
from countersign.domain.rewinding import unknown_at
from countersign.engines.calendar import as_if_at
from countersign.language.catalogue import catalogue_for
from countersign.language.replies import draft_of, outcome, paragraphs
from countersign.records.proposals import ProposalRecord
from countersign.tickets.runs import Findings, Inbound
from countersign.views.tickets import CLAIMED, ProposalView, proposal_view

logger = logging.getLogger(__name__)

# Enough to keep a core busy while Postgres answers, and few enough that live tickets do not wait behind them.
_AT_ONCE = 3
_AT_ONCE_WITH_A_MODEL = 8


async def judge_each(
    investigator: Investigator, handbook: Handbook, tickets: Iterable[ExportedTicket]
) -> AsyncGenerator[Result]:
    """In the tickets' order."""
    at_once = _AT_ONCE_WITH_A_MODEL if investigator.engine.is_remote else _AT_ONCE
    running: deque[asyncio.Task[Result]] = deque()
    try:
        for ticket in tickets:
            running.append(asyncio.create_task(judge(investigator, handbook, ticket)))
            if len(running) >= at_once:
                yield await running.popleft()
        while running:
            yield await running.popleft()
    finally:
        for task in running:
            task.cancel()
        await asyncio.gather(*running, return_exceptions=True)


async def judge(investigator: Investigator, handbook: Handbook, ticket: ExportedTicket) -> Result:
    result = Result(
        id=ticket.id,
        created_at=ticket.created_at,
        email=ticket.requester.email,
        subject=ticket.subject,
        text=ticket.text,
        outcome="handed_over",
        why=ticket.why_for_a_person,
    )
    if ticket.why_for_a_person is None:
        trace = Trace()
        try:
            await _fill_in(
                result, ticket, Investigation(investigator, _inbound(ticket), handbook, trace, as_of=ticket.created_at)
            )
        except psycopg.OperationalError:
            raise  # Not this ticket's fault.
        except Exception:
            logger.exception("Could not judge a past ticket")
            result.outcome, result.why = "failed", "The agent failed on this ticket. The log has the cause."
        result.cost_usd, result.failed_over = trace.cost_usd, trace.failed_over
    result.figures = figures_of(result)
    return result


def _inbound(ticket: ExportedTicket) -> Inbound:
    return Inbound(
        text="\n\n".join(filter(None, [ticket.subject, ticket.text])),
        requester=ticket.requester,
        redacted=ticket.redacted,
        held_credential=ticket.held_credential,
        asked_at=ticket.created_at,
        has_unread_text=ticket.has_unread_text,
    )


async def _fill_in(result: Result, ticket: ExportedTicket, run: Investigation) -> None:
    moment, policy = ticket.created_at, run.handbook.policy
    with as_if_at(moment):
        found = await run_to_gate(uuid4(), run, InMemorySaver())
    proposal, words = found.proposal, catalogue_for(found.reading.language)
    result.outcome, result.topic, result.flags = _outcome_of(found), found.reading.kind, list(found.flags)
    result.customer_id, result.engine = found.identity.customer_id, "builtin" if found.engine == "builtin" else "llm"
    if proposal is None:
        result.why, result.reply = found.identity.how, words.say("reply.which_account")
        return
    result.proposal = _view_of(proposal, found, moment, policy)
    result.reply = paragraphs(draft_of(proposal, words), outcome(proposal.remedy, moment, words))
    result.would_pay = _payments_of(proposal.remedy, ticket, result.customer_id)
    if result.customer_id:
        async with run.investigator.pool.connection() as conn:
            today = await read_facts(conn, result.customer_id, policy)
        _set_beside_the_ledger(result, ESCALATE if found.hands_over else proposal.remedy, today)
        doubts = (doubt for each in found.reading.requests for doubt in unknown_at(today, moment, each))
        result.unknown = list(dict.fromkeys(doubts))
        if ticket.has_no_time_of_day:
            result.unknown.append("time_of_day")


def _outcome_of(found: Findings) -> Outcome:
    if found.proposal is None:
        return "needs_identity"
    if found.proposal.remedy.hands_over or found.hands_over:
        return "handed_over"
    return "proposed" if found.proposal.remedy.mutates or found.needs_review else "answered"


def _view_of(proposal: Proposal, found: Findings, moment: datetime, policy: Policy) -> ProposalView:
    record = ProposalRecord(
        id=uuid4(),
        ticket_id=uuid4(),
        state="answered" if proposal.remedy.kind == "resolve" and not found.needs_review else "open",
        proposal=proposal,
        reply="",
        customer_id=proposal.customer_id,
        run_id=None,
        author_id=None,
        override_reason=None,
        reverts_action_id=None,
        policy_version=0,
        created_at=moment,
        expires_at=moment + timedelta(hours=policy.approval.expire_hours),
        asked_at=moment,
        last_message_id=0,
        kept=None,
    )
    is_unproven = proposal.remedy.mutates and found.identity.proof == "claimed"
    return proposal_view(record, proposal.remedy, [CLAIMED] if is_unproven else [])


def _payments_of(remedy: Remedy, ticket: ExportedTicket, customer_id: str | None) -> list[Payment]:
    payments = []
    for action in remedy.actions:
        if money := payout_of(action):
            # A charge or an outage can be paid for once, however many tickets ask.
            is_once = isinstance(action, Refund) or (isinstance(action, Credit) and action.incident_id)
            key = f"{customer_id} {action.target}" + ("" if is_once else f" {ticket.created_at.isoformat()}")
            payments.append(Payment(kind=action.kind, amount=money.decimal, currency=money.currency, key=key))
    return payments


def _set_beside_the_ledger(result: Result, remedy: Remedy, today: Facts) -> None:
    paid = hindsight.paid_after(today.account, result.created_at, remedy)
    result.comparison = hindsight.compared(remedy, paid, datetime.now(UTC) - result.created_at)
    result.team_paid = [
        Payment(
            kind=each.kind,
            amount=each.amount.decimal,
            currency=each.amount.currency,
            key=each.id,
            occurred_at=each.occurred_at,
        )
        for each in paid
    ]
