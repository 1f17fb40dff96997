"""What a ticket can be said to mean. A meaning has no terms: amounts, dates and seats come from each ticket itself."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from countersign.company.docs.articles import Doc
from countersign.company.docs.cutting import passages_of
from countersign.company.docs.passages import Passage
from countersign.domain.policy import Policy
from countersign.domain.requests import AccountQuestion, RequestKind
from countersign.errors import Invalid

_MOST_PASSAGES_QUOTED = 3


@dataclass(frozen=True)
class Meaning:
    kind: RequestKind
    question: AccountQuestion | None = None
    name: str | None = None  # Of the company's own action.
    article: str | None = None  # The public article that answers a `question`, as in "docs/exports.md".
    section: str | None = None  # The heading in it. Empty for what stands above the first.


@dataclass(frozen=True)
class Listed:
    meaning: Meaning
    group: str
    title: str


_TITLES: dict[str, dict[Meaning, str]] = {
    "Money": {
        Meaning("duplicate"): "They were charged twice",
        Meaning("refund"): "They want a refund",
        Meaning("refund_status"): "They are chasing a refund",
        Meaning("outage_credit"): "They want credit for an outage",
        Meaning("goodwill_credit"): "They want credit for another reason",
    },
    "The subscription": {
        Meaning("tier_change"): "They want another plan",
        Meaning("seat_change"): "They want more or fewer seats",
        Meaning("interval_change"): "They want to pay yearly or monthly",
        Meaning("trial_extension"): "They want a longer trial",
        Meaning("suspend"): "They want the account paused",
        Meaning("reactivate"): "They want the account back on",
        Meaning("cancel"): "They want to cancel",
        Meaning("keep_subscription"): "They take back a cancellation",
    },
    "Questions": {
        Meaning("question"): "They ask what an article can answer",
        Meaning("account_query", "plan"): "They ask which plan they have",
        Meaning("account_query", "seats"): "They ask how many seats they have",
        Meaning("account_query", "renewal_date"): "They ask when it renews",
        Meaning("account_query", "trial_end"): "They ask when the trial ends",
        Meaning("charge_query", "next_amount"): "They ask what the next charge will be",
        Meaning("charge_query", "invoice_link"): "They want a copy of an invoice",
        Meaning("charge_query", "invoice_lines"): "They ask what an invoice is made of",
        Meaning("charge_query", "invoice_difference"): "They ask why an invoice differs from the last",
        Meaning("charge_query", "failed_payment"): "They ask about a failed payment",
    },
    "For a person": {
        Meaning("security"): "They report a security problem",
        Meaning("legal"): "It is a legal matter",
        Meaning("erasure"): "They want their data erased",
        Meaning("ownership"): "They want another owner or address",
        Meaning("other_account"): "It is about someone else's account",
        Meaning("manual"): "They want other work by a person",
    },
}


def listed(policy: Policy) -> Iterator[Listed]:
    for group, titles in _TITLES.items():
        yield from (Listed(meaning, group, title) for meaning, title in titles.items())
    for name, action in policy.actions.items():
        yield Listed(Meaning("own_action", name=name), "Your own actions", action.title)


def sections_in(docs: Sequence[Doc], source: str | None) -> dict[str, Passage]:
    """The sections of a public article that are short enough to quote whole, by heading."""
    doc = next((each for each in docs if each.source == source and each.public), None)
    pieces: dict[str, list[Passage]] = {}
    for passage in passages_of(doc) if doc else ():
        pieces.setdefault(passage.heading, []).append(passage)
    return {
        heading: replace(own[0], text="\n\n".join(each.text for each in own))
        for heading, own in pieces.items()
        if len(own) <= _MOST_PASSAGES_QUOTED
    }


def title_of(meaning: Meaning, policy: Policy, docs: Sequence[Doc]) -> str | None:
    """None if this company has no such meaning, as when its article or its action has been removed."""
    if meaning.kind == "question" and meaning.article and not (meaning.question or meaning.name):
        passage = sections_in(docs, meaning.article).get(meaning.section or "")
        place = ": ".join(filter(None, (passage.title, passage.heading))) if passage else None
        return place and f"They ask what “{place}” answers"
    return next((each.title for each in listed(policy) if each.meaning == meaning), None)


def require_known(meaning: Meaning, policy: Policy, docs: Sequence[Doc]) -> None:
    if title_of(meaning, policy, docs):
        return
    if meaning.kind == "question" and meaning.article:
        raise Invalid("unknown_meaning", "No public article has that section. Choose one that a reply may quote.")
    raise Invalid("unknown_meaning", "A ticket cannot be said to mean that. GET /meanings lists what it can mean.")
