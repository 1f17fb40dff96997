"""Reads `policy.toml`."""

from collections.abc import Iterator

from countersign.company.files.toml_file import Mistake, TomlFile
from countersign.domain.policy import Policy

POLICY_FILE = "policy.toml"


def parse_policy(text: str) -> Policy:
    return TomlFile(POLICY_FILE, Policy, text).parse(_contradictions)


def _contradictions(policy: Policy) -> Iterator[Mistake]:
    owners: dict[str, str] = {}
    for name, plan in policy.plans.items():
        for spelling in (name, *plan.aliases):
            if (owner := owners.setdefault(spelling.casefold(), name)) != name:
                yield ("plans", name), f"{spelling!r} also names the plan {owner}. Keep it for one of them."
    hours = [step.from_hours for step in policy.credits.outage]
    for index, from_hours in enumerate(hours):
        if from_hours in hours[:index]:
            yield ("credits", "outage", index, "from_hours"), f"two steps start at {from_hours} hours. Remove one."
    if policy.rates.get(policy.currency, 1) != 1:
        yield ("rates", policy.currency), f"the other rates are given in {policy.currency}, so it has none. Remove it."
    if policy.csv.default_plan is not None and policy.csv.default_plan.casefold() not in owners:
        yield ("csv", "default_plan"), f"there is no such plan. Write one of {', '.join(policy.plans)}."
    try:
        "".encode(policy.csv.encoding or "utf-8")
    except (LookupError, ValueError):
        yield ("csv", "encoding"), 'there is no such encoding. Write one such as "utf-8" or "windows-1250".'
