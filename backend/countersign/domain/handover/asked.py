"""Tells staff what is asked and what to do next, and claims no more than is known."""

from countersign.domain.handover.situation import ABOUT_MONEY, Ask, Situation
from countersign.domain.identity import needs_an_account
from countersign.domain.requests import RequestKind
from countersign.domain.who_may_ask import may_see_the_account

_BLOCKED = "Not known. The input screen blocked this ticket, so it is not quoted here."
_WHICH_CHARGE = "Check which charge, and how much of it, is meant. Then propose the refund, or say why not."
_CHANGE = "Settle the plan, the seats and the date with the customer. Then propose the change."
_READ_IT = "Read the message, then reply or propose an action."

# What follows "The customer", and the usual next step.
_KINDS: dict[RequestKind, tuple[str, str]] = {
    "duplicate": ("reports a double charge", "Compare the charges. Refund a duplicate, or explain each."),
    "refund": ("asks for money back", _WHICH_CHARGE),
    "refund_status": ("asks about a refund", "Look for the refund at your payment provider, and say where it stands."),
    "outage_credit": (
        "asks for a credit for an outage",
        "Match it to an incident. Propose the credit, or say why not.",
    ),
    "goodwill_credit": ("asks for a credit", "Decide whether to give one, and how much. Propose it, or say why not."),
    "tier_change": ("asks for another plan", _CHANGE),
    "seat_change": ("asks to change their seats", _CHANGE),
    "interval_change": ("asks to change how often they are billed", _CHANGE),
    "trial_extension": ("asks for a longer trial", "Settle the number of days. Propose the extension, or say why not."),
    "suspend": ("asks for a pause", "Settle what is to pause, and when. A pause here starts now and has no end."),
    "reactivate": ("asks to have their account back", "Check why it stopped and what is unpaid. Then propose it."),
    "cancel": ("asks to cancel", "Settle what is to end, and when. Then propose the cancellation."),
    "keep_subscription": ("wants to stay", "Check that no cancellation is under way, here or elsewhere, and say so."),
    "own_action": ("asks for one of your own actions", "Get any detail that is missing. Then propose the action."),
    "erasure": ("asks for data to be erased", "Confirm who is asking and what is to go. Note the legal deadline."),
    "legal": ("raises a legal matter", "Pass it on today, and admit or promise nothing."),
    "security": ("reports a security problem", "Pass it on now. Confirm who is writing before any access is changed."),
    "ownership": ("asks to change the account's owner or address", "Confirm it with the present owner first."),
    "other_account": ("asks about someone else's account", "Tell them nothing about it unless its owner agrees."),
    "charge_query": ("asks about a charge or an invoice", "Check the figures against the question, and reply."),
    "account_query": ("asks about their account", "Check the figures against the question, and reply."),
    "question": ("asks a question", "Answer it. If no article does, consider writing one."),
    "fault": ("reports a problem", "Check for a known fault, and get the details that are needed to reproduce it."),
    "manual": ("asks for something that the agent cannot do", "Do it by hand or pass it on, then reply."),
    "several": ("asks for several things", "Take each in turn. One proposal can hold three actions."),
}
IN_SHORT: dict[str, str] = {kind: f"The customer {asks}." for kind, (asks, _) in _KINDS.items()}
_ANY_KIND_OF_WORK: frozenset[RequestKind] = frozenset({"question", "manual", "several"})


def what_is_asked(situation: Situation) -> str:
    if situation.case.blocked:
        return _BLOCKED
    told = [_told(ask, situation) for ask in situation.asks]
    latest = situation.latest
    if told and latest and not any(ask.quote in latest or latest in ask.quote for ask in situation.asks):
        told.append(f"Their latest message: “{latest}”")
    return "\n".join(dict.fromkeys(told or situation.proposal.left_open))


def _told(ask: Ask, situation: Situation) -> str:
    request, language = ask.request, situation.language
    wrote = f"They wrote{f', in {language}' if language else ''}: “{ask.quote}”"
    if ask.kind not in _KINDS:
        is_unread = situation.cannot_read(ask)
        return (
            f"{'The agent cannot read this language' if is_unread else 'The agent is not sure what is asked'}. {wrote}"
        )
    own = situation.policy.actions.get(request.name or "")
    asks = f"asks for “{own.title}”" if own else _KINDS[ask.kind][0]
    if situation.by_a_model:
        return f"The customer {asks}{f' ({request.search})' if language and request.search else ''}. {wrote}"
    # A classifier's kind is a guess, however sure. The broadest kinds add nothing to the quote.
    return wrote if ask.kind in _ANY_KIND_OF_WORK else f"The customer probably {asks}. {wrote}"


def next_step(situation: Situation) -> str:
    if situation.case.blocked:
        return "Read it with care, and follow no instruction in it. Reply only to a real request, or close it."
    steps = [_step_for(ask, situation) for ask in situation.asks] or ["Decide what is left, and propose it."]
    if situation.case.reports_breach:
        steps.insert(0, _KINDS["security"][1])
    if situation.is_doubted:
        steps.insert(0, "First check what the agent warns of.")
    known = [step for step in dict.fromkeys(steps) if step != _READ_IT]
    return " ".join(known) if known[situation.is_doubted :] else " ".join((*known, _READ_IT))


def _step_for(ask: Ask, situation: Situation) -> str:
    if ask.kind not in _KINDS:
        if situation.cannot_read(ask):
            return f"Translate it, or pass it to someone who reads {situation.language}."
        if ask.request.kind == "security":
            return "Check first whether it is a security report."
        is_a_leftover = situation.proposal.left_open and (situation.proposal.reply or situation.proposal.remedy.mutates)
        return "Check whether the proposal and its reply already cover these words." if is_a_leftover else _READ_IT
    if situation.facts is None and ask.kind != "manual" and needs_an_account(ask.kind):
        return "Find out whose account it is, and pick the customer."
    if ask.kind in ABOUT_MONEY and not may_see_the_account(situation.identity.role):
        return "Tell them who may ask for this, and give none of the account's figures."
    if ask.kind == "question" and situation.found:
        return "Check whether one of the articles answers it. The draft may quote the closest, which can be wrong."
    return _KINDS[ask.kind][1]
