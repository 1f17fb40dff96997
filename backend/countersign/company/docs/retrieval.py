"""Find the passages of the company's docs that bear on a ticket."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from countersign.company.docs.corpus import Corpus
from countersign.company.docs.passages import Passage
from countersign.domain.requests import RequestKind
from countersign.integrations.embedder import Embedder, Vector, digest_of_text

MAX_PASSAGES = 6
MIN_PUBLIC_PASSAGES = 4
MIN_PUBLIC_ARTICLES = 3  # As many as a hand-over lists.

_KEYWORD_WEIGHT = 0.25  # The rest of a score is the similarity of embeddings.
_LEAST_POLICY_SCORE = 0.33  # Below this, the company has written no such policy.
_RUNNER_UP_MARGIN = 0.15
_READ_CHARACTERS = 8000
_WEIGHED_SENTENCES = 40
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
    "seat_change": "Adding or removing seats, users or licences, and how they are billed",
    "interval_change": "Switching between monthly and yearly billing",
    "trial_extension": "The free trial: how long it lasts, and extending it",
    "keep_subscription": "Changing your mind after cancelling: keeping a subscription that is due to end",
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


def texts_to_embed(corpus: Corpus) -> dict[bytes, str]:
    """All that a complete index needs the vectors of, by digest."""
    topics = {digest_of_text(topic): topic for topic in _POLICY_TOPICS.values()} if corpus.passages else {}
    return topics | {digest: text for texts in corpus.texts for digest, text in texts.items()}


class DocIndex:
    """Safe to share between threads: nothing changes once it is built."""

    def __init__(self, corpus: Corpus, embedder: Embedder, vectors: Mapping[bytes, Vector] | None) -> None:
        """Without `vectors` it finds by keywords alone, which is good enough to show to staff but not to quote."""
        self.is_complete = vectors is not None
        self.translations = corpus.translations
        self._embedder = embedder
        self._passages, self._keywords = corpus.passages, corpus.keywords
        self._policies: dict[RequestKind, list[int]] = {}
        if vectors is not None and corpus.passages:
            self._vectors = np.array([vectors[digest] for texts in corpus.texts for digest in texts])
            self._first_rows = np.cumsum([0, *map(len, corpus.texts[:-1])])
            for kind, topic in _POLICY_TOPICS.items():
                self._policies[kind] = _policy_among(self._fit(topic, vectors[digest_of_text(topic)]))

    def search(self, ticket: str, kind: RequestKind) -> tuple[Passage, ...]:
        """Best first. A request for an action gets its policy first, and waits for no model."""
        if not self._passages:
            return ()
        ticket = ticket[:_READ_CHARACTERS]
        if not self.is_complete:
            return self._policy_first([], self._keywords.scores(f"{_POLICY_TOPICS.get(kind, '')} {ticket}"))
        if needs_embedding(kind):
            return self._with_enough_public(self._fit_to_ticket(ticket))
        policy, scores = self._policies.get(kind, []), self._keywords.scores(ticket)
        if kind == "tier_change":
            # Going up and going down are one kind of request with a policy each, and the ticket's words tell which.
            policy = sorted(policy, key=lambda at: (-scores[at], at))
        return self._policy_first(policy, scores)

    def section(self, source: str, heading: str) -> tuple[Passage, ...]:
        """Its passages, in order."""
        return tuple(
            replace(each, score=1.0) for each in self._passages if (each.source, each.heading) == (source, heading)
        )

    def _fit_to_ticket(self, ticket: str) -> Scores:
        """Small talk blurs the whole ticket, and one sentence may lack its subject, so both count."""
        whole = self._fit_to_text(ticket)
        sentences = list(dict.fromkeys(_SENTENCE_END.split(ticket.strip())))
        if len(sentences) == 1:
            return whole
        sentences = sorted(sentences, key=lambda sentence: not sentence.endswith("?"))[:_WEIGHED_SENTENCES]
        sentences.sort(key=lambda sentence: (not sentence.endswith("?"), -self._keywords.scores(sentence).max()))
        best: Scores = np.max([self._fit_to_text(sentence) for sentence in sentences[:_EMBEDDED_SENTENCES]], axis=0)
        return (whole + best) / 2

    def _fit_to_text(self, text: str) -> Scores:
        return self._fit(text, self._embedder.embed([text])[0])

    def _fit(self, text: str, vector: Vector) -> Scores:
        # Not `@`, which would start a thread on every core for a large matrix.
        similarities = np.einsum("ij,j->i", self._vectors, vector)
        meaning: Scores = np.clip(np.maximum.reduceat(similarities, self._first_rows), 0, 1)
        return (1 - _KEYWORD_WEIGHT) * meaning + _KEYWORD_WEIGHT * self._keywords.scores(text)

    def _policy_first(self, policy: list[int], scores: Scores) -> tuple[Passage, ...]:
        """A policy applies whatever the ticket says, so it scores 1."""
        first = [replace(self._passages[at], score=1.0) for at in policy]
        taken = {(passage.source, passage.text) for passage in first}
        matching = _best_first(scores)[: np.count_nonzero(scores)]
        rest = (at for at in matching if (self._passages[at].source, self._passages[at].text) not in taken)
        return (*first, *self._scored(islice(rest, MAX_PASSAGES - len(first)), scores))

    def _with_enough_public(self, scores: Scores) -> tuple[Passage, ...]:
        """Only a public passage can be the answer, so internal ones must not crowd them out."""
        ranked = _best_first(scores)
        of_public = [at for at in ranked if self._passages[at].public]
        best_of_each = {self._passages[at].source: at for at in reversed(of_public)}
        articles = sorted(best_of_each.values(), key=lambda at: (-scores[at], at))[:MIN_PUBLIC_ARTICLES]
        public = self._scored(islice(dict.fromkeys((*articles, *of_public)), MIN_PUBLIC_PASSAGES), scores)
        others = [passage for passage in self._scored(ranked[: 2 * MAX_PASSAGES], scores) if passage not in public]
        return tuple(sorted(public + others[: MAX_PASSAGES - len(public)], key=lambda passage: -passage.score))

    def _scored(self, places: Iterable[int], scores: Scores) -> list[Passage]:
        return [replace(self._passages[at], score=float(scores[at])) for at in places]


def _best_first(scores: Scores) -> list[int]:
    places: list[int] = np.argsort(-scores, kind="stable").tolist()
    return places


def _policy_among(scores: Scores) -> list[int]:
    """The best passage, and the runner-up if it is close."""
    least = max(_LEAST_POLICY_SCORE, float(scores.max()) - _RUNNER_UP_MARGIN)
    return [at for at in _best_first(scores)[:2] if scores[at] >= least]
