"""Read rules from YAML: those that ship with the product, and a company's own."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Annotated

import re2
import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from countersign.errors import SetupError
from countersign.guard.automata import compile_pattern
from countersign.guard.hit_rates import hit_rates, too_broad
from countersign.guard.matching import Rule, Severity, Target, View
from countersign.guard.normalise import fold
from countersign.guard.screen import Screen

__all__ = ["Rule", "failed_examples", "harmless_tickets", "load_rules", "read_untried_rules"]

_DATA = Path(__file__).parent / "data"
_TERM = re.compile(r"\{\{(\w+)\}\}")
_ESCAPE_OR_LOOSE_CHARACTER = re.compile(r"\\.|[^!-~]")

_Texts = Annotated[tuple[Annotated[str, Field(min_length=1)], ...], Field(min_length=1)]


class _RuleEntry(BaseModel):
    model_config = ConfigDict(extra="forbid")

    id: str = Field(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$")
    severity: Severity
    message: str = Field(min_length=1)
    targets: tuple[Target, ...] = Field(default=("ticket",), min_length=1)
    view: View = "text"
    patterns: _Texts
    unless: tuple[str, ...] = ()
    must_match: _Texts
    must_not_match: _Texts


class _RuleFile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    terms: dict[str, _Texts] = {}
    rules: tuple[object, ...] = ()


def load_rules(company_rules: Mapping[str, str] = {}) -> tuple[Rule, ...]:
    """The built-in rules, then the company's, which are given as YAML text by file name.

    Raises `SetupError` for a company rule that is malformed, reuses an id, fails one of its own examples, or hits too
    many harmless tickets.
    """
    by_file = read_untried_rules(company_rules)
    own = [rule for rules in by_file.values() for rule in rules]
    rates = hit_rates(own, harmless_tickets()) if own else {}
    for file_name, rules in by_file.items():
        for rule in rules:
            if failure := next(failed_examples(rule), None) or too_broad(rates.get(rule.id), "harmless"):
                raise SetupError(f"{file_name}, rule {rule.id}: {failure}")
    return (*_built_in_rules(), *own)


def read_untried_rules(company_rules: Mapping[str, str]) -> dict[str, list[Rule]]:
    """A company's rules by file name, checked for their form and their ids but not run on anything."""
    ids = {rule.id for rule in _built_in_rules()}
    by_file = {name: _read_company_rules(name, source) for name, source in sorted(company_rules.items())}
    for file_name, rules in by_file.items():
        for rule in rules:
            if rule.id in ids:
                raise SetupError(f"{file_name}, rule {rule.id}: another rule has this id. Choose a new one.")
            ids.add(rule.id)
    return by_file


def failed_examples(rule: Rule) -> Iterator[str]:
    """A sentence for each of the rule's own examples that it gets wrong."""
    screen, target = Screen([rule]), rule.targets[0]
    for example in rule.must_match:
        if not screen.check(example, target):
            yield f"it must match {example!r}, and does not."
    for example in rule.must_not_match:
        if screen.check(example, target):
            yield f"it must not match {example!r}, and does."


@cache
def harmless_tickets() -> tuple[str, ...]:
    """Ordinary tickets that are full of the words that rules look for."""
    return tuple(yaml.safe_load((_DATA / "harmless.yaml").read_text(encoding="utf-8")))


@cache
def _built_in_rules() -> tuple[Rule, ...]:
    files = sorted((_DATA / "rules").glob("*.yaml"))
    return tuple(rule for file in files for rule in _read_rules(file.name, file.read_text(encoding="utf-8")))


@cache
def _shared_terms() -> Mapping[str, tuple[str, ...]]:
    return _read_file("terms.yaml", (_DATA / "terms.yaml").read_text(encoding="utf-8")).terms


def _read_company_rules(file_name: str, source: str) -> list[Rule]:
    rules = list(_read_rules(file_name, source))
    try:
        Screen(rules).compile()
    except re2.error as error:
        raise SetupError(f"{file_name}: the patterns are too large. Use smaller counts in {{n,m}}.") from error
    return rules


def _read_rules(file_name: str, source: str) -> Iterator[Rule]:
    file = _read_file(file_name, source)
    terms = {**_shared_terms(), **file.terms}
    for number, entry in enumerate(file.rules, start=1):
        name = entry.get("id", number) if isinstance(entry, dict) else number
        try:
            yield _build_rule(_RuleEntry.model_validate(entry), file_name.removesuffix(".yaml"), terms)
        except ValueError as error:
            raise SetupError(f"{file_name}, rule {name}: {_cause(error)}") from error


def _read_file(file_name: str, source: str) -> _RuleFile:
    try:
        return _RuleFile.model_validate(yaml.safe_load(source) or {})
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise SetupError(f"{file_name}, line {line}: {error.problem}.") from error
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise SetupError(f"{file_name}: {_cause(error)}") from error


def _cause(error: Exception) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    first = error.errors()[0]
    if not first["loc"]:
        return "expected keys and values, such as a list under `rules:` whose entries each have an `id:`."
    return f"{'.'.join(map(str, first['loc']))}: {first['msg']}."


def _build_rule(entry: _RuleEntry, family: str, terms: Mapping[str, tuple[str, ...]]) -> Rule:
    fields = entry.model_dump()
    for key in ("patterns", "unless"):
        fields[key] = tuple(_prepare(pattern, entry.view, terms) for pattern in fields[key])
    return Rule(family=family, **fields)


def _prepare(written: str, view: View, terms: Mapping[str, tuple[str, ...]]) -> str:
    pattern = _expand(written, terms)
    if view != "raw":
        pattern = _ESCAPE_OR_LOOSE_CHARACTER.sub(_as_in_normalised_text, pattern)
    try:
        compile_pattern(pattern)
    except (re2.error, UnicodeError) as error:
        reason = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error
        raise ValueError(f"{written!r} is not an RE2 pattern: {reason}.") from error
    return pattern


def _expand(pattern: str, terms: Mapping[str, tuple[str, ...]]) -> str:
    def alternatives(reference: re.Match[str]) -> str:
        name = reference[1]
        if name not in terms:
            raise ValueError(f"the term {name!r} is not defined under `terms:`, or refers to itself.")
        others = {other: phrases for other, phrases in terms.items() if other != name}
        return f"(?:{_expand('|'.join(terms[name]), others)})"

    return _TERM.sub(alternatives, pattern)


def _as_in_normalised_text(piece: re.Match[str]) -> str:
    """Let a pattern be written with accents, and let its spaces match the line breaks of wrapped mail."""
    if piece[0].startswith("\\"):
        return piece[0]
    return r"\s" if piece[0].isspace() else re.escape(fold(piece[0]))
