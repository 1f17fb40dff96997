"""Puts a reply together: the draft, then what was done. Only code says what was done."""

from datetime import datetime

from countersign.domain.actions import Action
from countersign.domain.invariants import Proposal
from countersign.domain.money import Money
from countersign.domain.remedies import Remedy
from countersign.language.catalogue import Catalogue


def draft_of(proposal: Proposal, words: Catalogue) -> str:
    return proposal.reply or standard_draft(proposal.remedy, words)


def standard_draft(remedy: Remedy, words: Catalogue) -> str:
    return words.say("reply.handed_over" if remedy.hands_over else "reply.neutral")


def done(
    action: Action, on: datetime, words: Catalogue, *, pending: bool = False, proration: Money | None = None
) -> str:
    """Only a refund can be `pending`. `proration` is what was put on the next invoice, where that is known."""
    sentence = action.done_sentence()
    said = words.say(f"{sentence.key}_started" if pending else sentence.key, date=on, **sentence.values)
    difference = proration or action.proration(on)
    if difference is None or not difference.minor:
        return said
    key = "done.prorated" if difference.minor > 0 else "done.prorated_credit"
    return f"{said} {words.say(key, amount=Money(abs(difference.minor), difference.currency))}"


def outcome(remedy: Remedy, on: datetime, words: Catalogue) -> str:
    """What will be said if all goes well. Empty for a remedy that changes nothing."""
    return " ".join(done(action, on, words) for action in remedy.actions)


def paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, map(str.strip, texts)))
