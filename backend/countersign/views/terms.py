"""An action as the API shows it, with all the words that the console needs for it."""

from typing import Any

from pydantic import ConfigDict, Field

from countersign.company.handbook import in_force
from countersign.company.trial import is_a_trial
from countersign.domain.actions import CLASSES, Action, MoneyAction, public_terms
from countersign.domain.execution import ExecutorName, executors_of
from countersign.domain.remedies import ESCALATE, RESOLVE, Remedy, RemedyKind
from countersign.domain.subscriptions import Interval, When
from countersign.postgres.pools import Connection
from countersign.views.base import View


class ActionTerms(View):
    """It has every kind's terms, null where they do not apply. Expect more of them than are listed here."""

    model_config = ConfigDict(extra="allow")

    action: RemedyKind
    amount: str | None
    currency: str | None
    charge_id: str | None
    plan: str | None
    incident_id: str | None
    subscription_id: str | None
    when: When | None
    quantity: int | None
    interval: Interval | None
    days: int | None
    name: str | None = Field(description="Of one of the company's own actions.")
    fields: dict[str, str | int] | None
    reversible: bool = Field(description="Whether it could be reverted once it is carried out.")
    label: str = Field(description="The action in words.")
    instruction: str = Field(description="What a person must do, where no executor does it.")
    target: str = Field(description="What it is done to. It stays the same when only the amount changes.")


def terms_of(action: Action) -> dict[str, Any]:
    return remedy_terms(Remedy.of(action))


def remedy_terms(remedy: Remedy) -> dict[str, Any]:
    """The first action's terms, and words for all of them."""
    return public_terms(remedy.first) | {
        "action": remedy.kind,
        "reversible": remedy.reversible,
        "label": str(remedy),
        "instruction": " ".join(action.instruction for action in remedy.actions),
        "target": " ".join(action.target for action in remedy.actions) or remedy.kind,
    }


def each_action(remedy: Remedy) -> list[ActionTerms]:
    return [ActionTerms(**terms_of(action)) for action in remedy.actions]


class KindView(View):
    kind: RemedyKind
    title: str
    staff_may_propose: bool = True
    changes_something: bool = False
    reversible: bool = Field(False, description="Whether it can be reverted once it is carried out.")
    pays: int = Field(0, description="1 if it pays the customer, -1 if it takes money back, and otherwise 0.")
    executor: ExecutorName | None = Field(None, description="Null if there is none, or it depends on the action.")


async def read_kinds(conn: Connection) -> list[KindView]:
    policy, trial = (await in_force(conn)).policy, await is_a_trial(conn)
    kinds = [
        KindView(
            kind=each.kind,
            title=each.title,
            staff_may_propose=each.staff_may_propose,
            changes_something=True,
            reversible=each.reversible,
            pays=(1 if each.pays_the_customer else -1) if issubclass(each, MoneyAction) else 0,
            executor=_only(executors_of(each, policy, trial=trial)) if each.staff_may_propose else None,
        )
        for each in CLASSES
    ]
    return [*kinds, KindView(kind=ESCALATE.kind, title="Escalation"), KindView(kind=RESOLVE.kind, title="Answer")]


def _only(executors: set[ExecutorName]) -> ExecutorName | None:
    return next(iter(executors)) if len(executors) == 1 else None
