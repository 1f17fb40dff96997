"""Find the passages of the company's docs that bear on a ticket."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from countersign.company.cutting import in_context, passages_of
from countersign.company.docs import Doc
from countersign.company.keywords import KeywordIndex
from countersign.company.passages import Passage
from countersign.domain.requests import RequestKind
from countersign.integrations.embedder import Embedder

RESULTS = 6
PUBLIC_RESULTS = 4

_KEYWORD_WEIGHT = 0.25  # The rest of a score is the similarity of embeddings.
_LEAST_POLICY_SCORE = 0.33  # Below this, the company has written no such policy.
_CLOSE = 0.15
_READ_CHARACTERS = 8000
_EMBEDDED_SENTENCES = 4
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n\s*\n")

# What the policy for each kind of request is about, in words that any company might use.
_POLICY_TOPICS: dict[RequestKind, str] = {
    "duplicate": "Refund policy if you were charged twice: a duplicate or double payment",
    "refund": "Refund policy: which payments can be refunded, and within how many days of the charge",
    "refund_status": "How long a refund takes to process and arrive, in business days",
    "outage_credit": "How much service credit is given as compensation for an outage, by hours of downtime",
    "goodwill_credit": "Goodwill credits: discretionary credit as a gesture of apology or for loyalty",
    "tier_change": "Subscription plans and their features: upgrading or downgrading to another plan",
    "suspend": "Suspending or pausing an account",
    "reactivate": "Reactivating: how to reactivate an account, and any reactivation fee",
    "cancel": "Cancelling a subscription: cancellation terms",
    "erasure": "Requests to delete an account or erase personal data under GDPR",
    "legal": "Escalating legal requests: lawyers, subpoenas, courts and threats of legal action",
    "security": "Escalating a security incident: a data breach, leaked credentials or unauthorised access",
    "ownership": "Changing the account owner or the owner's e-mail address, and verifying identity",
    "other_account": "Requests about another person's account: who is authorised to act for an account",
}
_WITHOUT_A_TOPIC: frozenset[RequestKind] = frozenset({"chatter", "several"})

Scores = NDArray[np.float32]


def needs_embedding(kind: RequestKind) -> bool:
    return kind not in _POLICY_TOPICS and kind not in _WITHOUT_A_TOPIC


class DocIndex:
    """Safe to share between threads: nothing changes once it is built."""

    def __init__(self, docs: Sequence[Doc], embedder: Embedder) -> None:
        self._embedder = embedder
        self._passages = [passage for doc in docs for passage in passages_of(doc)]
        texts = [in_context(passage) for passage in self._passages]
        self._keywords = KeywordIndex(texts)
        self._vectors = [embedder.embed([in_context(passage), *_items_in(passage)]) for passage in self._passages]
        self._policies = {kind: self._policy_on(topic) for kind, topic in _POLICY_TOPICS.items()} if texts else {}

    def search(self, ticket: str, kind: RequestKind) -> tuple[Passage, ...]:
        """Best first. A request for an action gets its policy first, and waits for no model."""
        if not self._passages:
            return ()
        ticket = ticket[:_READ_CHARACTERS]
        if not needs_embedding(kind):
            ranked = self._ranked(self._keywords.scores(ticket))
            return _policy_first(self._policies.get(kind, []), ranked, by_ticket=kind == "tier_change")
        return _with_enough_public(self._ranked(self._fit_to_ticket(ticket)))

    def _policy_on(self, topic: str) -> list[Passage]:
        """The best passage, and the runner-up if it is close. They apply whatever the ticket says, so they score 1."""
        ranked = self._ranked(self._fit(topic))
        least = max(_LEAST_POLICY_SCORE, ranked[0].score - _CLOSE)
        return [replace(passage, score=1.0) for passage in ranked[:2] if passage.score >= least]

    def _fit_to_ticket(self, ticket: str) -> Scores:
        """Small talk blurs the whole ticket, and one sentence may lack its subject, so both count."""
        whole = self._fit(ticket)
        sentences = list(dict.fromkeys(_SENTENCE_END.split(ticket.strip())))
        if len(sentences) == 1:
            return whole
        sentences.sort(key=lambda sentence: (not sentence.endswith("?"), -self._keywords.scores(sentence).max()))
        best: Scores = np.max([self._fit(sentence) for sentence in sentences[:_EMBEDDED_SENTENCES]], axis=0)
        return (whole + best) / 2

    def _fit(self, query: str) -> Scores:
        asked = self._embedder.embed([query])[0]
        meaning: Scores = np.clip([(vectors @ asked).max() for vectors in self._vectors], 0, 1)
        return (1 - _KEYWORD_WEIGHT) * meaning + _KEYWORD_WEIGHT * self._keywords.scores(query)

    def _ranked(self, scores: Scores) -> list[Passage]:
        return [replace(self._passages[at], score=float(scores[at])) for at in np.argsort(-scores, kind="stable")]


def _items_in(passage: Passage) -> list[str]:
    """A list or a table holds many facts, and one vector for them all is close to none."""
    return [
        f"{passage.heading or passage.title}: {item}" for item in re.findall(r"^- (.+)", passage.text, re.MULTILINE)
    ]


def _policy_first(policy: list[Passage], ranked: list[Passage], *, by_ticket: bool) -> tuple[Passage, ...]:
    if by_ticket:
        # Going up and going down are one kind of request with a policy each, and the ticket's words tell which.
        order = [(passage.source, passage.text) for passage in ranked]
        policy = sorted(policy, key=lambda passage: order.index((passage.source, passage.text)))
    taken = {(passage.source, passage.text) for passage in policy}
    rest = [passage for passage in ranked if passage.score and (passage.source, passage.text) not in taken]
    return (*policy, *rest)[:RESULTS]


def _with_enough_public(ranked: list[Passage]) -> tuple[Passage, ...]:
    """Only a public passage can be the answer, so internal ones must not crowd them out."""
    public = [passage for passage in ranked if passage.public][:PUBLIC_RESULTS]
    others = [passage for passage in ranked if passage not in public][: RESULTS - len(public)]
    return tuple(sorted(public + others, key=lambda passage: -passage.score))
