"""Who may ask for what. A writer whose address the account does not list is held to no role."""

from collections.abc import Collection
from dataclasses import dataclass

from countersign.domain.actions import Action, Custom
from countersign.domain.policy import ContactRole, OwnAction, Policy
from countersign.domain.sentences import Sentence


@dataclass(frozen=True)
class Refusal:
    for_staff: str
    for_the_writer: Sentence


def may_see_the_account(role: ContactRole | None) -> bool:
    return role != "member"


def why_not_the_account(role: ContactRole | None) -> Refusal | None:
    """About its money, its subscriptions and its figures."""
    return None if may_see_the_account(role) else _refusal("member", ("owner", "billing"), "this")


def why_not_this_action(own: OwnAction, role: ContactRole | None) -> Refusal | None:
    return None if role is None or role in own.may_ask else _refusal(role, own.may_ask, f'"{own.title}"')


def why_not(action: Action, policy: Policy, role: ContactRole | None) -> Refusal | None:
    own = policy.actions.get(action.name) if isinstance(action, Custom) else None
    return why_not_this_action(own, role) if own else why_not_the_account(role)


def _refusal(role: ContactRole, allowed: Collection[ContactRole], what: str) -> Refusal:
    roles = " or ".join(allowed) or "nobody"
    key = "owner_or_billing" if {"owner", "billing"} <= set(allowed) else "owner" if "owner" in allowed else "others"
    return Refusal(f"The writer's role is {role}, and only {roles} may ask for {what}.", Sentence(f"may_ask.{key}"))
