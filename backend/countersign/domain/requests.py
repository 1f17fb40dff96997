"""A reading of a message: each request in it, with its terms, and the words that belong to none."""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal, Self

EngineName = Literal["builtin", "llm"]
Intent = Literal["billing", "technical", "account", "general"]
RequestKind = Literal[
    "duplicate",
    "refund",
    "refund_status",
    "outage_credit",
    "goodwill_credit",
    "tier_change",
    "seat_change",
    "interval_change",
    "trial_extension",
    "suspend",
    "reactivate",
    "cancel",
    "keep_subscription",  # Withdraws a cancellation that has not taken effect.
    "own_action",  # One of the company's own, from its policy.
    "erasure",
    "legal",
    "security",
    "ownership",
    "other_account",
    "charge_query",
    "account_query",
    "question",
    "fault",
    "manual",
    "chatter",
    "several",
    "unclear",
]
# What a `charge_query` or an `account_query` asks.
AccountQuestion = Literal[
    "renewal_date",  # Or the day that it ends.
    "trial_end",
    "plan",  # Which plan and add-ons, at what price, and whether they are running.
    "seats",
    "next_amount",
    "invoice_link",
    "invoice_lines",
    "invoice_difference",  # Why it differs from the one before.
    "failed_payment",  # Why it failed, when it is tried again, and what is unpaid.
    "fact",
]
ChargePart = Literal["tax", "line", "unused_time"]
Qualifier = Literal["date", "condition", "narrower", "part", "other"]

# The requests that the agent never settles, with the reason that staff read.
FOR_A_PERSON: dict[RequestKind, str] = {
    "erasure": "The customer asks for their account or data to be erased, which a person handles.",
    "legal": "The ticket is a legal matter.",
    "security": "The ticket reports a security problem.",
    "ownership": "The customer asks to change the account's e-mail address or owner, which a person must verify.",
    "other_account": "The ticket is about someone else's account.",
    "manual": "The ticket asks for work that only a person can do.",
    "several": "The ticket asks for more than one action.",
    "unclear": "The agent is not sure what the ticket asks for.",
}
# With one of these in it, the whole message is for a person, who should not wait to learn who wrote it.
GRAVE: tuple[RequestKind, ...] = ("security", "legal", "other_account")
# These need no account.
GENERAL: tuple[RequestKind, ...] = ("question", "fault", "chatter")
CHANGES: tuple[RequestKind, ...] = ("tier_change", "seat_change", "interval_change")
# The account's own questions come first, since they decide whether the writer must be identified.
QUESTIONS: tuple[RequestKind, ...] = ("refund_status", "charge_query", "account_query", "fault", "question")
_LEAST_CHANCE_TO_TELL = 0.8
# Such a kind is chosen on a mere suspicion, and a false one sends the ticket to the wrong team.
_LEAST_CHANCE_TO_TELL_OF_A_PERSONS_WORK = 0.9


@dataclass(frozen=True)
class NotUnderstood:
    """Words that qualify a request in a way that none of its terms can hold. They send it to a person."""

    what: Qualifier
    words: str = ""


@dataclass(frozen=True)
class Request:
    """A term that is None is known to be absent from the message. One that is there but unread is `not_understood`."""

    kind: RequestKind
    intent: Intent
    words: str = ""  # Those that it rests on, word for word. Empty: the whole message.
    search: str = ""  # From a model: what to look up in the docs, in English.
    section: tuple[str, str] | None = None  # From a lesson: the article, and the heading in it, that answer it.

    about: str | None = None  # The plan or add-on that they have and name, by its name in the policy.
    when: Literal["now", "period_end"] | None = None
    plan: str | None = None  # The plan that they want, by its name in the policy.
    interval: Literal["month", "year"] | None = None  # The one that they want.
    quantity: int | None = None  # The seats that they want in all. In a refund of a line, its units to go back.
    quantity_change: int | None = None  # Seats to add, or below zero to take away.
    days: int | None = None  # To add to a trial.

    amount: Decimal | None = None  # The sum asked for, in major units, as found in the ticket.
    part: ChargePart | None = None
    line: str | None = None  # What they call the line, word for word, as in "the setup fee" or "seats".
    meant_to_leave: bool = False  # They want a renewal back because they meant to cancel, or no longer use it.
    outage_hours: Decimal | None = None  # How long the ticket says that an outage lasted.

    name: str | None = None  # Of the company's own action.
    fields: tuple[tuple[str, str], ...] = ()  # Its fields by name, word for word.

    question: AccountQuestion | None = None  # None: some other question, which the engine answers or hands over.
    fact: str | None = None  # The label of the fact that is asked for.
    invoice: str | None = None  # The words that say which invoice: its number, month or sum. None: the latest.

    not_understood: tuple[NotUnderstood, ...] = ()

    # Only from an engine that is calibrated: how likely `kind` is to be right, and how likely each other kind is.
    confidence: float | None = None
    chances: tuple[tuple[RequestKind, float], ...] = ()

    @property
    def is_likely(self) -> bool:
        """Whether its kind is sure enough to be told to staff."""
        least = _LEAST_CHANCE_TO_TELL_OF_A_PERSONS_WORK if self.kind in FOR_A_PERSON else _LEAST_CHANCE_TO_TELL
        return self.confidence is None or self.confidence >= least


@dataclass(frozen=True)
class Reading:
    """A message that asks for nothing has one request, of the kind `chatter`."""

    requests: tuple[Request, ...]  # In the message's order.
    unexplained: tuple[str, ...] = ()  # Words that ask or qualify, and belong to no request.
    language: str = "en"  # In which code writes to the customer, if it has a catalogue for it.
    names: tuple[str, ...] = ()  # People named as the customer, word for word from the ticket.
    lesson: int | None = None  # The one by which the built-in engine read it.

    @classmethod
    def of(cls, *requests: Request) -> Self:
        return cls(requests)

    @property
    def main(self) -> Request:
        """The request that the ticket is filed under: a grave one, else an action, else a question."""
        return min(self.requests, key=lambda request: _precedence(request.kind))

    @property
    def kind(self) -> RequestKind:
        deeds = {request.kind for request in self.requests} - {*QUESTIONS, "chatter"}
        return "several" if len(deeds) > 1 and self.main.kind not in GRAVE else self.main.kind

    @property
    def intent(self) -> Intent:
        return self.main.intent


def _precedence(kind: RequestKind) -> int:
    order = (*GRAVE, None, *QUESTIONS, "chatter")
    return order.index(kind if kind in order else None)


def read_in_part(reading: Reading) -> Reading:
    """What was not read may ask for anything, or take anything back, so the ticket goes to a person."""
    kind = reading.kind if reading.kind in FOR_A_PERSON else "unclear"
    return replace(reading, requests=(Request(kind, reading.intent),), unexplained=())
