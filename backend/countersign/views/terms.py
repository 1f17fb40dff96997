"""An action as the API shows it, with all the words that the console needs for it."""

from typing import Any

from pydantic import ConfigDict, Field

from countersign.company.handbook import in_force
from countersign.company.trial import is_a_trial
from countersign.domain.actions import CLASSES, Action, MoneyAction, public_terms
from countersign.domain.execution import ExecutorName, executor_for
from countersign.domain.remedies import ESCALATE, RESOLVE, Remedy, RemedyKind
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
    label: str = Field(description="The action in words.")
    instruction: str = Field(description="What a person must do, where no executor does it.")
    target: str = Field(description="What it is done to. It stays the same when only the amount changes.")


def terms_of(action: Action) -> dict[str, Any]:
    return remedy_terms(Remedy.of(action))


def remedy_terms(remedy: Remedy) -> dict[str, Any]:
    """The first action's terms, and words for all of them."""
    return public_terms(remedy.first) | {
        "action": remedy.kind,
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
    executor: ExecutorName | None = Field(None, description="Null if there is none, or it is the reverted action's.")


async def read_kinds(conn: Connection) -> list[KindView]:
    choices, trial = (await in_force(conn)).policy.executors, await is_a_trial(conn)
    kinds = [
        KindView(
            kind=each.kind,
            title=each.title,
            staff_may_propose=each.staff_may_propose,
            changes_something=True,
            reversible=each.reversible,
            pays=(1 if each.pays_the_customer else -1) if issubclass(each, MoneyAction) else 0,
            executor=executor_for(each.kind, choices, trial=trial) if each.staff_may_propose else None,
        )
        for each in CLASSES
    ]
    return [*kinds, KindView(kind=ESCALATE.kind, title="Escalation"), KindView(kind=RESOLVE.kind, title="Answer")]
