"""What the steps do differently when the customer has written more than once. In doubt, a person takes over."""

import re
from collections.abc import Sequence
from dataclasses import replace

from countersign.agent import escalations, screening
from countersign.agent.context import Investigation
from countersign.company.directory import lookup
from countersign.company.docs.passages import Passage
from countersign.domain.actions import Action, public_terms
from countersign.domain.amounts import find_amounts
from countersign.domain.flags import Flag
from countersign.domain.identity import Identity
from countersign.domain.invariants import Proposal, escalated
from countersign.domain.requests import FOR_A_PERSON, Reading, Request
from countersign.guard.screen import Screen
from countersign.language.detection import language_of_conversation, may_not_be_english
from countersign.language.follow_ups import refers_back
from countersign.language.words import words
from countersign.postgres.pools import Connection
from countersign.tickets import dialogue
from countersign.tickets.dialogue import Dialogue, Past
from countersign.tickets.runs import Inbound

_TAKEN_BACK = "The customer seems to take back or change what they asked for."
_DECIDED = "This ticket has had a decision, and the customer may only be speaking of that."
_ABOUT_A_REFUND = ("refund", "duplicate", "refund_status")
_NEGATION = re.compile(
    r"\b(?:no|not|never|nothing|cannot|\w+n['’]t|(?:do|did|does|is|was|wo|ca|have|has)nt)\b", re.IGNORECASE
)
_DISCONTENT = re.compile(rf"{_NEGATION.pattern}|\?|\b(?:but|still|wrong|useless)\b", re.IGNORECASE)
_ASKING = re.compile(
    r"\b(?:please|pls|can|could|would|want|need|like|twice|duplicate|double)\b|^(?:also )?(?:refund|credit)\b",
    re.IGNORECASE | re.MULTILINE,
)
_ANOTHER = re.compile(r"\b(?:also|another|too|as well|separate(?:ly)?|different)\b", re.IGNORECASE)


def flags_in(inbound: Inbound, screen: Screen) -> tuple[Flag, ...]:
    """In what an engine reads, and in the messages that it was taken from, which may hold hidden markup."""
    texts = [inbound.text, *(["\n\n".join(inbound.dialogue.said)] if inbound.dialogue else [])]
    return tuple(dict.fromkeys(flag for text in texts for flag in screening.flags_in(text, screen)))


def in_context(reading: Reading, inbound: Inbound, *, by_a_model: bool) -> Reading:
    """What triage read, in the light of what was left out of its text. A model has read the whole conversation."""
    talk = inbound.dialogue
    messages = [claim.text for claim in talk.claims] if talk else [inbound.text]
    # An engine's view of the language counts only where the words are too few for the detector.
    language = language_of_conversation(messages, reading.language)
    if talk is None or by_a_model:
        return replace(reading, language=language)
    if not talk.parts and not talk.takes_back:
        reading = Reading.of(Request("chatter", "general"))
    elif talk.takes_back and reading.kind not in FOR_A_PERSON:
        reading = Reading.of(Request("unclear", reading.intent))
    return replace(reading, language=language)


async def find_customer(conn: Connection, inbound: Inbound, known_names: tuple[str, ...]) -> Identity:
    talk = inbound.dialogue
    if talk is None:
        return await lookup.find_customer(conn, inbound.text, inbound.requester, known_names)
    if inbound.requester.verified and talk.reopened_at:
        # Whoever they wrote about in the past, a verified requester's new request stands by itself.
        now = await lookup.find_customer(conn, "\n".join(talk.said), inbound.requester, known_names)
        if (now.result, now.proof) == ("matched", "verified"):
            return now
    return await lookup.find_in_conversation(conn, talk.claims, inbound.requester, known_names)


async def escalate_if_thread_conflicts(
    run: Investigation, request: Request, proposal: Proposal, passages: Sequence[Passage], *, by_a_model: bool
) -> Proposal:
    """The proposal, or an escalation if the conversation as a whole casts doubt on it."""
    talk = run.inbound.dialogue
    if talk is None or run.inbound.ticket_id is None:
        return proposal
    if talk.takes_back and request.kind == "unclear":
        return escalated(proposal, _TAKEN_BACK)
    if proposal.remedy.kind == "escalate":
        return proposal
    async with run.investigator.pool.connection() as conn:
        past = await dialogue.past_of(conn, run.inbound.ticket_id, talk)
        strange = await lookup.words_not_in_account_names(conn, proposal.customer_id, talk.names)
    if by_a_model and proposal.engine != "builtin":
        why = _said_or_decided_before(talk, past, request, proposal) if talk.reopened_at else None
    else:
        why = (
            _unread(strange, talk, run.inbound)
            or await run.run_on_text(_unread_second_thoughts, talk, request, proposal)
            or (await _disagreement(run, talk, proposal) if proposal.engine == "builtin" else None)
            or (_repetition(talk, past, request, proposal) if talk.reopened_at else None)
            or _why_not_that_article(passages, talk, past, request, proposal)
        )
    return escalated(proposal, why) if why else proposal


def _unread(strange: frozenset[str], talk: Dialogue, inbound: Inbound) -> str | None:
    """Someone who is on no account may still sign as they did at first, or as their address is spelled."""
    signature = " ".join(talk.claims[0].text.splitlines()[1:][-3:])
    if strange - {*words(signature), *words(inbound.requester.email or "")}:
        return "A follow-up holds words that the agent took for a name, and the account has no such name."
    return None


def _unread_second_thoughts(talk: Dialogue, request: Request, proposal: Proposal) -> str | None:
    """The phrases that take a request back, or show discontent, are English."""
    is_chatter = request.kind == "chatter"
    follow_ups = talk.parts if talk.reopened_at and is_chatter else talk.parts[1:]
    # A few words are too few to tell, so the first message's language counts too.
    said = (talk.claims[0].text, *follow_ups)
    if follow_ups and (proposal.remedy.mutates or is_chatter) and any(map(may_not_be_english, said)):
        return "The customer has written again, not in English, and may have changed what they want."
    return None


async def _disagreement(run: Investigation, talk: Dialogue, proposal: Proposal) -> str | None:
    """The built-in engine weighs sentences and not their order, so it goes on only if the messages agree."""
    if len(talk.parts) < 2:
        return None
    readings = [(await run.investigator.builtin.triage(part, run.handbook.policy)).value for part in talk.parts]
    if readings[0].kind == "chatter":
        del readings[0]
    kinds = {"refund" if each.kind == "duplicate" else each.kind for each in readings}
    details = [_terms_of(each.main) for each in readings]
    differ = any(any(later) and later != details[0] for later in details[1:])
    may_object = any(_NEGATION.search(part) or not _ASKING.search(part) for part in talk.parts[1:])
    objects = len(readings) > 1 and proposal.remedy.mutates and may_object
    if len(kinds) > 1 or differ or objects:
        return "The customer has added to their request, and the agent is not sure what they want now."
    return None


def _terms_of(request: Request) -> tuple[object, ...]:
    of_a_change = (request.plan, request.interval, request.quantity, request.quantity_change, request.days)
    return (request.about, request.when, *of_a_change, request.amount, request.part, request.outage_hours)


def _said_or_decided_before(talk: Dialogue, past: Past, request: Request, proposal: Proposal) -> str | None:
    """What the ticket's records say against a proposal, however well the conversation was read."""
    if request.kind == "chatter":
        if talk.nudges and not past.answered_since:
            return "The customer asks for news, though the ticket was finished."
        return "The customer names an account, though the ticket was finished." if talk.gives_an_account else None
    if proposal.remedy.kind == "resolve":
        repeats = proposal.reply and any(proposal.reply in letter for letter in past.replies)
        return "The agent would only repeat an answer that it has given." if repeats else None
    is_decided = any(
        action.target == earlier.target and (action.money or public_terms(action) == public_terms(earlier))
        for action in proposal.remedy.actions
        for earlier in past.decided
    )
    return _DECIDED if is_decided else None


def _why_not_that_article(
    passages: Sequence[Passage], talk: Dialogue, past: Past, request: Request, proposal: Proposal
) -> str | None:
    quoted = [passage.text for passage in passages if passage.text in (proposal.reply or "")]
    if proposal.remedy.kind != "resolve" or not quoted:
        return None
    if any(text in sent for text in quoted for sent in past.replies):
        return "The agent would only quote an article that it has already sent."
    if talk.reopened_at and refers_back(talk.text) and request.kind != "refund_status":
        return "The question refers to something said earlier, which the search for an article does not know."
    return None


def _repetition(talk: Dialogue, past: Past, request: Request, proposal: Proposal) -> str | None:
    if why := _said_or_decided_before(talk, past, request, proposal):
        return why
    if request.kind == "chatter":
        is_content = not talk.parts or (talk.thanks and not _DISCONTENT.search(talk.text))
        return None if is_content else "The customer has written again, and may not be content with the answer."
    if proposal.remedy.kind == "resolve":
        # The account's tables show what was done, so an answer from them is true whatever was decided.
        if request.question and "?" in talk.text and not (talk.takes_back or _NEGATION.search(talk.text)):
            return None
        by_a_model = proposal.engine != "builtin"
        # A question about a refund is answered from the ledger, which shows what became of it.
        topics = {each.topic for each in past.decided} - ({"refund"} if request.kind in _ABOUT_A_REFUND else set())
        if any(escalations.may_bear_on(topic, request, talk.text, read_by_a_model=by_a_model) for topic in topics):
            return "The customer may be writing about what was decided on this ticket."
        return None
    if any(not _is_new(action, earlier, talk.text) for action in proposal.remedy.actions for earlier in past.decided):
        return _DECIDED
    return None


def _is_new(action: Action, earlier: Action, text: str) -> bool:
    if action.target == earlier.target:
        return False
    if action.money is None:
        return True
    if action.kind != earlier.kind:
        return bool(_ASKING.search(text))
    named = any(action.money.major in found.readings for found in find_amounts(text))
    return bool(_ASKING.search(text) and (_ANOTHER.search(text) or (named and action.money != earlier.money)))
