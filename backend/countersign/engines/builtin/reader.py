"""Reads a message into its requests."""

from dataclasses import dataclass, replace

from countersign.domain.policy import Policy
from countersign.domain.requests import CHANGES, GRAVE, Reading, Request, read_in_part
from countersign.engines.builtin.classifier import Classifier, Message
from countersign.engines.builtin.features import ADDON, PLAN
from countersign.engines.builtin.own_actions import OwnActions
from countersign.engines.builtin.parting import Part, may_overlook_a_deed, parts_of
from countersign.engines.builtin.request_terms import most_likely_request, not_understood, request_in
from countersign.language.withdrawing import speaks_of_money


@dataclass(frozen=True)
class Reader:
    """Safe to share between threads. It keeps a core busy, so call it off the event loop."""

    classifier: Classifier
    own_actions: OwnActions

    def embedded(self, ticket: str, policy: Policy) -> Message:
        return self.classifier.read(ticket, _stand_ins(policy))

    def read(self, ticket: str, message: Message, policy: Policy) -> Reading:
        whole = Part(message.sentences, self.classifier.weigh(message.sentences))
        if not message.readable:
            return Reading.of(Request("unclear", whole.verdict.intent))
        as_one = most_likely_request(whole)
        if not message.is_whole or may_overlook_a_deed(whole, self.classifier):
            return read_in_part(Reading.of(as_one))
        # Only a person changes who owns an account, and its new address is no field of another action.
        if as_one.kind in (*GRAVE, "ownership"):
            return Reading.of(as_one)

        parts, unexplained = parts_of(
            whole, self.classifier, _stand_ins(policy), lambda part: bool(self.own_actions.name_of(part, policy))
        )
        requests: list[Request] = []
        cancels = any(part.verdict.best == "cancel" for part in parts)
        for part in parts:
            own = self.own_actions.requests_in(part, policy)
            requests += own or [request_in(part, self.classifier, policy, cancels=cancels)]
        if any(each.kind == "refund" for each in requests) and not speaks_of_money(ticket):
            return Reading.of(Request("unclear", whole.verdict.intent))
        return Reading(tuple(_beside_the_others(each, requests, policy) for each in requests), tuple(unexplained))


def _stand_ins(policy: Policy) -> dict[str, str]:
    return {name: ADDON if policy.plans[plan].addon else PLAN for name, plan in policy.plan_names().items()}


def _beside_the_others(request: Request, requests: list[Request], policy: Policy) -> Request:
    """In "drop the add-on and refund it", the other request says which part goes back."""
    if request.kind == "cancel" and not request.when:
        # When it should end depends on what goes back.
        unread = (each for each in requests if each.not_understood or each.kind in ("several", "unclear"))
        is_open = any(
            each.kind == "refund" or (each.kind != "cancel" and speaks_of_money(each.words)) for each in unread
        )
        return not_understood(request, "other") if is_open else request
    if request.kind != "refund" or request.part == "tax" or request.quantity:
        return request
    for other in requests:
        if other.kind == "cancel" and other.about and policy.plans[other.about].addon:
            return replace(request, part="line", about=other.about, meant_to_leave=False)
        is_narrower = other.kind == "cancel" and any(each.what == "narrower" for each in other.not_understood)
        if is_narrower or (other.kind in CHANGES and not request.amount):
            return not_understood(request, "part")
    return request
