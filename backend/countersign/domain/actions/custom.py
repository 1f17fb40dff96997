"""One of the company's own actions, from `[actions]` in its policy. It never moves money."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import ClassVar, Literal, Self

from countersign.domain.actions.base import Assessment, BaseAction, StaffChoice
from countersign.domain.actions.forms import FormField, choice_of
from countersign.domain.facts import Facts
from countersign.domain.ledger import Entry, Standing
from countersign.domain.policy import FieldType, Policy, filled_in
from countersign.domain.sentences import Sentence

MOST_FIELD_LENGTH = 254
# In a form, which is flat, each field is a term of its own.
FIELD_PREFIX = "fields."
_EMAIL = re.compile(r"[^\s@<>,;]+@[^\s@<>,;.]+(\.[^\s@<>,;.]+)+")
_INTEGER = re.compile(r"-?[0-9]{1,15}")


@dataclass(frozen=True)
class Custom(BaseAction):
    kind: ClassVar[Literal["custom"]] = "custom"
    title = "Company action"
    has_a_local_effect = False
    worked_out = ("its_title", "done")

    name: str
    fields: Mapping[str, str | int] = field(default_factory=dict)
    its_title: str | None = None  # These two are from the policy, as it was assessed.
    done: str | None = None

    def assess(self, facts: Facts, *, override: bool) -> Assessment[Self]:
        own = facts.policy.actions.get(self.name)
        if own is None:
            return Assessment(self).refused("unknown_action", "The policy has no such action.")
        action = replace(self, its_title=own.title, done=own.done)
        found = Assessment(
            action, (own.description or f"{own.title}.",), _digest([own.title, own.description, own.done])
        )
        if self.name in facts.policy.never_propose:
            return found.refused("not_offered", "The policy says never to propose this.")
        if unknown := self.fields.keys() - own.fields.keys():
            return found.refused("unknown_field", f'It has no field "{min(unknown)[:60]}".')
        values: dict[str, str | int] = {}
        for name, kind in own.fields.items():
            value = _checked(str(self.fields.get(name, "")).strip(), kind)
            if value is None:
                return found.refused("bad_field", f'The field "{name}" needs {_wanted(kind)}.')
            values[name] = value
        return replace(found, action=replace(action, fields=values))

    @property
    def subject(self) -> str:
        """Its fields are a person's words, so only their digest is in it."""
        return f"{self.name}:{_digest({name: str(value).casefold() for name, value in self.fields.items()})}"

    def why_a_lead(self, facts: Facts) -> str | None:
        own = facts.policy.actions.get(self.name)
        return None if own and own.approver == "agent" else f'The policy keeps "{self.its_title}" for a lead'

    def chosen_executor(self, policy: Policy) -> str:
        own = policy.actions.get(self.name)
        return own.executor if own else "manual"

    @classmethod
    def executors_in(cls, policy: Policy) -> set[str | None]:
        return {own.executor for own in policy.actions.values()}

    def opposite(self, before: Standing, entry_id: str | None) -> None:
        """Only the company knows what would undo it."""

    @property
    def label(self) -> str:
        # Postgres keeps an object's keys in an order of its own.
        values = ", ".join(f"{name.replace('_', ' ')}: {value}" for name, value in sorted(self.fields.items()))
        return f"{self.description} ({values})" if values else self.description

    @property
    def description(self) -> str:
        return self.its_title or self.name

    def done_sentence(self) -> Sentence:
        if self.done is None:
            return Sentence("done.custom_untold", {"title": self.description})
        values = {name: str(value) for name, value in self.fields.items()}
        return Sentence("done.custom", {"text": filled_in(self.done, values)})

    def form(self, facts: Facts) -> tuple[FormField, ...]:
        own = facts.policy.actions.get(self.name)
        return tuple(self._form_field(name, kind) for name, kind in own.fields.items()) if own else ()

    def _form_field(self, name: str, kind: FieldType) -> FormField:
        term, label, value = FIELD_PREFIX + name, name.replace("_", " ").capitalize(), str(self.fields.get(name, ""))
        if isinstance(kind, tuple):
            return choice_of(term, label, value, {each: each for each in kind})
        return FormField(term, label, kind, value)

    @classmethod
    def choices(cls, facts: Facts, charges: Iterable[Entry]) -> Iterator[StaffChoice[Self]]:
        for name, own in facts.policy.actions.items():
            if name not in facts.policy.never_propose:
                yield StaffChoice(own.title, cls(name, its_title=own.title), needs_its_form=bool(own.fields))

    @classmethod
    def takes(cls, term: str) -> bool:
        return super().takes(term) or term.startswith(FIELD_PREFIX)

    @classmethod
    def from_terms(cls, terms: Mapping[str, object], facts: Facts) -> Self:
        typed = {
            term.removeprefix(FIELD_PREFIX): str(value)
            for term, value in terms.items()
            if term.startswith(FIELD_PREFIX) and value is not None
        }
        action = super().from_terms(terms, facts)
        return replace(action, fields={**action.fields, **typed})


def _checked(text: str, kind: FieldType) -> str | int | None:
    if not 0 < len(text) <= MOST_FIELD_LENGTH or not text.isprintable():
        return None
    if isinstance(kind, tuple):
        return next((each for each in kind if each.casefold() == text.casefold()), None)
    if kind == "integer":
        return int(text) if _INTEGER.fullmatch(text) else None
    return text if kind == "text" or _EMAIL.fullmatch(text) else None


def _wanted(kind: FieldType) -> str:
    if isinstance(kind, tuple):
        return f"one of: {', '.join(kind)}"
    line = f"one line of at most {MOST_FIELD_LENGTH} characters"
    return {"email": "an e-mail address", "integer": "a whole number", "text": line}[kind]


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]
