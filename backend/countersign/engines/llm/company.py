"""What a model is told about the company, from its policy."""

from collections.abc import Iterator
from typing import get_args

from countersign.domain.policy import OwnAction, Policy
from countersign.domain.subscriptions import Interval
from countersign.engines.llm.text import one_line

_MAX_DESCRIPTION_LENGTH = 240
_MAX_EXAMPLES = 2


def plan_table(policy: Policy) -> str:
    plans = (f"- {name}: {'; '.join(_about_plan(name, policy))}" for name in policy.plans)
    return "\n".join([f"The company is {policy.company}. Its plans, with list prices before tax:", *plans])


def _about_plan(name: str, policy: Policy) -> Iterator[str]:
    plan = policy.plans[name]
    yield ", also called ".join(f'"{each}"' for each in (policy.title_of(name), *plan.aliases))
    if plan.addon:
        yield "an add-on"
    if plan.per_seat:
        yield f"per seat, at least {plan.min_seats}"
    for interval in get_args(Interval):
        prices = [policy.list_price(name, interval, currency) for currency in (policy.currency, *plan.prices)]
        if any(prices):
            yield f"{' or '.join(str(price) for price in prices if price)} a {interval}"


def own_actions(policy: Policy) -> str:
    """Empty if it has none."""
    actions = [f"- {name}: {_about_action(action)}" for name, action in policy.actions.items()]
    return "\n".join(["Its own actions:", *actions]) if actions else ""


def _about_action(action: OwnAction) -> str:
    fields = [
        f"{name} ({kind if isinstance(kind, str) else ' or '.join(kind)})" for name, kind in action.fields.items()
    ]
    examples = [f'As in "{one_line(each, _MAX_DESCRIPTION_LENGTH)}"' for each in action.examples[:_MAX_EXAMPLES]]
    description = one_line(action.description, _MAX_DESCRIPTION_LENGTH)
    return " ".join([f"{action.title}.", description, f"Fields: {', '.join(fields) or 'none'}.", *examples])
