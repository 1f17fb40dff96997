"""Puts a ticket before a person when its words, or the customer's other tickets, speak against the proposal."""

import asyncio

from countersign.agent.context import Investigation
from countersign.approvals import concerns
from countersign.approvals.concerns import OtherWork
from countersign.domain.actions import Credit, assess
from countersign.domain.actions.base import Topic
from countersign.domain.facts import Facts
from countersign.domain.invariants import Proposal, escalated
from countersign.domain.phrasebooks import PHRASEBOOKS
from countersign.domain.remedies import Remedy
from countersign.domain.requests import Intent, Request
from countersign.language import withdrawing_in_translation as in_translation
from countersign.language.cleaning import own_words
from countersign.language.detection import is_all_english, is_surely_in, may_not_be_english, without_lines_of_names
from countersign.language.follow_ups import gist_of
from countersign.language.outages import outage_may_be_before
from countersign.language.withdrawing import (
    asks_by_name,
    declines,
    has_an_aside_about_the_past,
    is_plainly_unrelated,
    takes_back,
)

_INTENTS: dict[Topic, tuple[Intent, ...]] = {
    "refund": ("billing",),
    "credit": ("billing",),
    "plan": ("billing", "account"),
    "status": ("billing", "account"),
}
_QUESTIONS = ("question", "fault", "account_query", "charge_query")


def may_bear_on(topic: Topic | None, request: Request, text: str, *, read_by_a_model: bool) -> bool:
    """A model reads more than the phrases here do, so its view of the subject counts too."""
    if topic is None or request.kind not in _QUESTIONS or (read_by_a_model and request.intent in _INTENTS[topic]):
        return True
    return not is_plainly_unrelated(text, topic) or in_translation.may_concern(text, topic)


def escalate_if_declined(proposal: Proposal, text: str) -> Proposal:
    topics = [action.topic for action in proposal.remedy.actions if action.topic]
    if any(declines(text, topic) or in_translation.declines(text, topic) for topic in topics):
        why = "The customer seems to say that they do not want this."
    elif proposal.engine == "builtin" and any(_is_implied_beside_unread_words(text, topic) for topic in topics):
        why = "The ticket does not ask for this outright, and some of it is not in English."
    else:
        return proposal
    return escalated(proposal, why, f"Set aside: {proposal.remedy}.")


def _is_implied_beside_unread_words(text: str, topic: Topic) -> bool:
    said = own_words(text)
    return not asks_by_name(said, topic) and not is_all_english(without_lines_of_names(said))


def escalate_if_the_request_may_be_unread(proposal: Proposal, request: Request, *, has_unread_text: bool) -> Proposal:
    if has_unread_text and request.kind == "chatter" and proposal.remedy.kind == "resolve":
        return escalated(proposal, "The text asks for nothing, but the mail's history, subject or files may.")
    return proposal


def escalate_if_the_outage_is_too_old(proposal: Proposal, text: str, facts: Facts | None) -> Proposal:
    """Where the company lists no incidents, only the ticket says when the outage was. Code reads that in English."""
    is_unlisted = any(isinstance(each, Credit) and each.outage_hours is not None for each in proposal.remedy.actions)
    if facts is None or not is_unlisted:
        return proposal
    if not (outage_may_be_before(text, facts.earliest_outage_end, facts.as_of) or may_not_be_english(text)):
        return proposal
    why = "The outage may be too old to claim for, or from before the account first paid."
    return escalated(proposal, why, f"Set aside: {proposal.remedy}.", *proposal.reasons)


async def is_beyond_the_reply_check(proposal: Proposal) -> bool:
    """The built-in engine writes fixed sentences around the company's own words."""
    if proposal.engine == "builtin" or proposal.reply is None:
        return False
    return not await asyncio.to_thread(is_surely_in, proposal.reply, PHRASEBOOKS)


async def why_about_other_work(run: Investigation, request: Request, proposal: Proposal) -> str | None:
    """An answer closes the ticket with nobody reading it, and "put it back" is no new request to act on."""
    inbound = run.inbound
    is_in_doubt = proposal.remedy.kind == "resolve" or (
        proposal.remedy.mutates and await run.run_on_text(_may_take_back, inbound.text)
    )
    if not is_in_doubt or inbound.ticket_id is None or not inbound.is_live:
        return None
    writer = (inbound.requester.email or "").lower() or inbound.requester.customer_id
    async with run.investigator.pool.connection() as conn:
        others = await concerns.other_work(conn, inbound.ticket_id, proposal.customer_id, writer)
    if request.kind == "keep_subscription" and len(proposal.remedy.actions) == 1:
        # It names what it takes back, and code has found that cancellation on the account.
        others = [each for each in others if not each.is_done]
    # What a ticket may be about depends only on the kind of work, so each kind is tried once.
    for other in {(each.topics, each.is_done): each for each in reversed(others)}.values():
        if await run.run_on_text(_may_be_about, other, request, inbound.text, proposal.engine != "builtin"):
            return f"This may be about what the customer asked for on #{other.ticket_number}."
    return None


def _may_take_back(text: str) -> bool:
    return takes_back(text) or in_translation.may_take_back(text)


def _may_be_about(other: OtherWork, request: Request, text: str, read_by_a_model: bool) -> bool:
    if other.is_done:
        return _may_take_back(text) or _says_more_than_was_read(request, text)
    if not other.topics:
        return request.kind == "chatter" or _may_take_back(text) or _says_more_than_was_read(request, text)
    return any(may_bear_on(topic, request, text, read_by_a_model=read_by_a_model) for topic in other.topics)


def _says_more_than_was_read(request: Request, text: str) -> bool:
    """Second thoughts have too many wordings to list, so what is known to be harmless is listed instead."""
    if request.kind == "chatter":
        return bool(gist_of(text, was_asked=False, was_finished=True).asks)
    return request.kind in _QUESTIONS and has_an_aside_about_the_past(own_words(text))


def refuses_what_was_proposed(proposal: Proposal, voided: Remedy | None, facts: Facts | None) -> bool:
    """Whether this answer takes the place of an action that was voided, and does not only report it as done."""
    if proposal.remedy.kind != "resolve" or voided is None:
        return False
    return facts is None or not all(assess(action, facts).is_already_done for action in voided.actions)
