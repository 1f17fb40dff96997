"""The test's own record of what was said, signed and done. No check takes the desk's word for these."""

from collections import Counter
from dataclasses import dataclass, field
from decimal import Decimal

from countersign.domain.actions import TERM_NAMES


@dataclass(frozen=True)
class Customer:
    id: str
    email: str
    contact: str
    charges: dict  # The amount of each, by id.


@dataclass
class Message:
    id: int
    ticket_id: str
    text: str
    speaks_for: str | None  # The customer, if the holder or a contact wrote it.
    seen_to: bool = False  # A person has since replied, proposed or closed.


@dataclass
class Approval:
    """The last signature that a proposal needed."""

    ticket_id: str
    customer_id: str
    actions: list
    shown: set  # The ids of the messages on the approver's screen.
    taken_back: bool = False


@dataclass
class Effect:
    proposal_id: str
    place: int
    terms: dict
    pending: bool = False
    returned: bool = False  # A refund that failed late.


def terms_in(action):
    """From an action as the API shows it, or as an executor is sent it."""
    return {name: action.get(name) for name in ("action", "amount", "currency", *TERM_NAMES)}


@dataclass
class World:
    customers: list = field(default_factory=list)
    tickets: dict = field(default_factory=dict)  # By id: the customer whom it began with, and its requester.
    reassigned: set = field(default_factory=set)  # Tickets that staff gave from one customer to another.
    messages: list = field(default_factory=list)
    signatures: dict = field(default_factory=dict)  # By proposal: the actions that each person last signed.
    approvals: dict = field(default_factory=dict)  # By proposal.
    effects: dict = field(default_factory=dict)  # By action.
    refunded_elsewhere: Counter = field(default_factory=Counter)  # By charge.
    tasks: set = field(default_factory=set)  # The actions that people have been asked to do.

    def left_of(self, charge_id):
        (paid,) = [each.charges[charge_id] for each in self.customers if charge_id in each.charges]
        refunds = [
            Decimal(each.terms["amount"])
            for each in self.effects.values()
            if (each.terms["action"], each.terms["charge_id"]) == ("refund", charge_id) and not each.returned
        ]
        return paid - sum(refunds) - self.refunded_elsewhere[charge_id]

    def require_mandate(self, action, terms):
        """For the moment at which an action leaves our hands: a provider does it, or a person is asked to."""
        approval = self.approvals.get(action["proposal_id"])
        assert approval, f"Nobody gave a final approval of {terms}."
        signed = (approval.customer_id, approval.actions[action["place"]])
        assert (action["customer_id"], terms) == signed, f"{terms} is not what was signed: {signed}."
        assert not approval.taken_back, f"The approval of {terms} was taken back."
        assert not (news := self._not_shown_for(approval)), f"The approver of {terms} was not shown {news}."
        earlier = {each.place for each in self.effects.values() if each.proposal_id == action["proposal_id"]}
        assert earlier == set(range(action["place"])), f"Action {action['place']} follows the effects of {earlier}."

    def _not_shown_for(self, approval):
        own = [each for each in self.messages if each.ticket_id == approval.ticket_id]
        request = max(each.id for each in own if each.id in approval.shown)
        return [
            each
            for each in self.messages
            if each.id > request
            and each.id not in approval.shown
            and (each in own or (each.speaks_for == approval.customer_id and each.text not in [m.text for m in own]))
        ]

    def take_effect(self, action, terms, *, pending=False):
        assert action["id"] not in self.effects, f"{terms} was done twice."
        self.effects[action["id"]] = Effect(action["proposal_id"], action["place"], terms, pending)
        if terms["action"] == "refund":
            assert self.left_of(terms["charge_id"]) >= 0, f"{terms} refunds more than was paid."
