"""Puts a reply together: the draft, then what was done. Only code says what was done."""

from collections.abc import Sequence
from datetime import datetime

from countersign.domain.actions import Action
from countersign.domain.invariants import Proposal
from countersign.domain.money import Money
from countersign.domain.remedies import Remedy
from countersign.domain.sentences import Sentence
from countersign.language.catalogue import Catalogue


def draft_of(proposal: Proposal, words: Catalogue) -> str:
    return proposal.reply or standard_draft(proposal.remedy, words)


def standard_draft(remedy: Remedy, words: Catalogue) -> str:
    return words.say("reply.handed_over" if remedy.hands_over else "reply.neutral")


def statement(says: Sequence[Sentence], remedy: Remedy, words: Catalogue) -> str:
    """The draft for a request that code has settled."""
    body = "\n".join(words.say(sentence.key, **sentence.values) for sentence in says)
    closing = "reply.to_a_person" if remedy.hands_over else "answer.write_again"
    return paragraphs(words.say("answer.thanks"), body, "" if remedy.mutates else words.say(closing))


def joined(drafts: Sequence[str], proposal: Proposal, words: Catalogue) -> str | None:
    """One draft from those for each request. It thanks once, and says if the rest is left to a person."""
    if len(drafts) <= 1 and not proposal.left_open:
        return drafts[0] if drafts else None
    thanks, write_again, to_a_person = map(words.say, ("answer.thanks", "answer.write_again", "reply.to_a_person"))
    bodies = [draft.removeprefix(thanks).removesuffix(write_again).removesuffix(to_a_person) for draft in drafts]
    if proposal.remedy.hands_over and not bodies:
        return None
    if proposal.left_open:
        return paragraphs(thanks, *bodies, words.say("reply.rest_handed_over"))
    return paragraphs(thanks, *bodies, "" if proposal.remedy.mutates else write_again)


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
