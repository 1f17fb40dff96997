"""A request for one of the company's own actions. Each field must stand word for word in the ticket."""

import re

from countersign.domain.actions import Custom, assess
from countersign.domain.facts import Facts
from countersign.domain.options.base import Options, for_a_person, to_do
from countersign.domain.policy import ContactRole
from countersign.domain.requests import Request


def options_on(request: Request, facts: Facts, ticket: str, role: ContactRole | None) -> Options:
    own = facts.policy.actions.get(request.name or "")
    if own is None or request.name is None:
        return for_a_person("The ticket asks for an action that the policy does not list.")
    if request.when == "period_end":
        return for_a_person(f'"{own.title}" is asked for at the renewal, and can only be done now.')
    given = set(request.fields)
    if len(given) > len(dict(given)):
        return for_a_person(f'"{own.title}" is asked for with two values for one field.')
    fields = {name: _as_written(dict(given).get(name, ""), ticket) for name in own.fields}
    if missing := [name for name, value in fields.items() if not value]:
        return for_a_person(f'"{own.title}" needs {" and ".join(missing)}, which the agent did not find in the ticket.')
    found = assess(Custom(request.name, fields), facts)
    if role is None and not found.obstacle:
        found = found.noting(f"It is for {' or '.join(own.may_ask)}, and the writer's role is not known.")
    return to_do(found)


def _as_written(value: str, ticket: str) -> str:
    """Empty unless it is there whole: "ann@x.example" is not in "jo.ann@x.example", nor "5" in "2.5"."""
    if not value:
        return ""
    pattern = rf"(?<![\w@+-])(?<!\w[.,'’]){re.escape(value)}(?![\w@]|[.,+-]\w)"
    found = re.search(pattern, ticket) or re.search(pattern, ticket, re.IGNORECASE)
    return found[0] if found else ""
