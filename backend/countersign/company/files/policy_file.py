"""Reads `policy.toml`."""

import re
from collections.abc import Collection, Iterator
from typing import get_args

from babel import localedata

from countersign.company.files.toml_file import KeyPath, Mistake, TomlFile
from countersign.domain.actions import ActionKind
from countersign.domain.policy import Policy, Salutations

POLICY_FILE = "policy.toml"

_IN_BRACES = re.compile(r"\{+[^{}]*\}+")


def parse_policy(text: str) -> Policy:
    return TomlFile(POLICY_FILE, Policy, text).parse(_contradictions)


def _contradictions(policy: Policy) -> Iterator[Mistake]:
    yield from _in_plans(policy)
    yield from _in_outage_steps(policy)
    yield from _in_actions(policy)
    yield from _in_voice(policy)
    if policy.rates.get(policy.currency, 1) != 1:
        yield ("rates", policy.currency), f"the other rates are given in {policy.currency}, so it has none. Remove it."
    if policy.csv.default_plan is not None and policy.csv.default_plan.casefold() not in policy.plan_names():
        yield ("csv", "default_plan"), f"there is no such plan. Write one of {', '.join(policy.plans)}."
    try:
        "".encode(policy.csv.encoding or "utf-8")
    except (LookupError, ValueError):
        yield ("csv", "encoding"), 'there is no such encoding. Write one such as "utf-8" or "windows-1250".'


def _in_plans(policy: Policy) -> Iterator[Mistake]:
    owners: dict[str, str] = {}
    for name, plan in policy.plans.items():
        for spelling in (name, *plan.aliases, *filter(None, [plan.title])):
            if (owner := owners.setdefault(spelling.casefold(), name)) != name:
                yield ("plans", name), f"{spelling!r} also names the plan {owner}. Keep it for one of them."
        if plan.min_seats > 1 and not plan.per_seat:
            yield ("plans", name, "min_seats"), "this plan is not sold by the seat. Add per_seat = true, or remove it."
        if policy.currency in plan.prices:
            cause = f"price and yearly_price are in {policy.currency} already. Remove it."
            yield ("plans", name, "prices", policy.currency), cause


def _in_outage_steps(policy: Policy) -> Iterator[Mistake]:
    taken: set[object] = set()
    for index, step in enumerate(policy.credits.outage):
        path, listed = ("credits", "outage", index), ", ".join(policy.plans)
        if step.plans == ():
            yield (*path, "plans"), "this step is for no plan. Name some, or remove the key for every plan."
        for plan in step.plans or ():
            if plan not in policy.plans:
                yield (*path, "plans"), f"{plan!r} is not a plan. Write one of {listed}."
        covered = {(step.from_hours, plan) for plan in (policy.plans if step.plans is None else step.plans)}
        if covered & taken:
            yield (*path, "from_hours"), f"two steps start at {step.from_hours} hours for one plan. Remove one."
        taken |= covered


def _in_actions(policy: Policy) -> Iterator[Mistake]:
    built_in = get_args(ActionKind)
    for name in policy.never_propose:
        if name not in (*built_in, *policy.actions):
            yield ("never_propose",), f"{name!r} is no action. Write any of {', '.join((*built_in, *policy.actions))}."
    for name, action in policy.actions.items():
        if name in (*built_in, "resolve", "escalate"):
            yield ("actions", name), "Countersign has an action of this name. Choose another."
        if not action.may_ask:
            yield ("actions", name, "may_ask"), "nobody may ask for it. Write any of owner, billing, member."
        yield from _unknown_blanks(("actions", name, "done"), action.done, action.fields)


def _in_voice(policy: Policy) -> Iterator[Mistake]:
    tables: dict[tuple[str, ...], Salutations] = {("voice",): policy.voice}
    for language, salutations in (policy.voice.model_extra or {}).items():
        tables["voice", language] = salutations
        if not localedata.exists(language):
            yield ("voice", language), "this is no language's code. Write one such as de."
    for path, salutations in tables.items():
        yield from _unknown_blanks((*path, "greeting"), salutations.greeting, ["first_name"])
        yield from _unknown_blanks((*path, "signature"), salutations.signature, [])


def _unknown_blanks(path: KeyPath, sentence: str | None, names: Collection[str]) -> Iterator[Mistake]:
    known = [f"{{{name}}}" for name in names]
    for blank in _IN_BRACES.findall(sentence or ""):
        if blank not in known:
            fix = f"Write {' or '.join(known)}." if known else "Remove it."
            yield path, f"nothing fills {blank}, so customers would see it as it is. {fix}"
