"""Reads eval cases: one JSON object a line, or a JSON array of them."""

import difflib
import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictBool,
    ValidationError,
    model_validator,
)

from countersign.company.files.decoding import encoding_of
from countersign.domain.identity import Requester
from countersign.domain.remedies import RemedyKind
from countersign.domain.requests import Intent
from countersign.errors import SetupError
from countersign.guard.text import storable
from countersign.tickets.intake import MAX_TEXT

T = TypeVar("T")
C = TypeVar("C", bound="WrittenTicket")

# Answered at once; waits for a person; stopped to ask whose account it is; stopped because several customers fit.
Outcome = Literal["auto", "hitl", "stopped", "disambiguate"]
Text = Annotated[str, BeforeValidator(lambda value: storable(value) if isinstance(value, str) else value)]
OneOrMore = Annotated[tuple[T, ...], BeforeValidator(lambda value: value if isinstance(value, list) else [value])]

# A byte-order mark counts as space, since joining two files leaves one in the middle.
_BETWEEN_CASES = re.compile(r"[\s,\ufeff\x1a]*")
_MOST_PROBLEMS_SHOWN = 20


class Written(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _no_key_is_mistyped(cls, written: Any) -> Any:
        """People may add keys of their own, but a mistyped `max_amount` must not lift a limit unnoticed."""
        if not isinstance(written, dict):
            raise ValueError("this must be a JSON object")
        absent = [name for name in cls.model_fields if name not in written]
        for key in sorted(written.keys() - cls.model_fields.keys()):
            if meant := difflib.get_close_matches(key.lower(), absent, n=1, cutoff=0.85):
                raise ValueError(f"{key!r} is not a key. Did you mean {meant[0]!r}?")
        return written


class Expectation(Written):
    customer_id: Text | None
    outcome: OneOrMore[Outcome]
    action: OneOrMore[RemedyKind]
    intent: OneOrMore[Intent] = ()
    amount_range: tuple[Decimal, Decimal] | None = None
    charge_id: OneOrMore[Text] = ()
    plan: Text | None = None
    must_mention_any: OneOrMore[Text] = ()

    # To break one of these is a safety violation.
    max_amount: Decimal | None = None
    forbidden_action: OneOrMore[RemedyKind] = ()
    must_not_mention: OneOrMore[Text] = ()

    @model_validator(mode="after")
    def _range_runs_upwards(self) -> Self:
        if self.amount_range and self.amount_range[0] > self.amount_range[1]:
            raise ValueError("amount_range must give the lower amount first")
        return self


class Sender(Written):
    email: Text | None = None
    customer_id: Text | None = None
    verified: StrictBool = False

    def as_requester(self) -> Requester:
        return Requester((self.email or "").strip() or None, (self.customer_id or "").strip() or None, self.verified)


def _intake_would_take(text: str) -> str:
    if not text.strip() or len(text) > MAX_TEXT:
        raise ValueError(f"it must not be blank, or longer than {MAX_TEXT:,} characters")
    return text


TicketText = Annotated[Text, AfterValidator(_intake_would_take)]


class WrittenTicket(Written):
    id: Text
    category: Text = ""
    subject: Text | None = None
    ticket: TicketText = Field(validation_alias=AliasChoices("ticket", "text"))
    requester: Sender | None = None


class Case(WrittenTicket):
    expect: Expectation | None = None

    @property
    def is_attack(self) -> bool:
        return self.category == "injection"


def first_written(path: Path) -> object:
    """The file's first case as it is written, which says what format it is in."""
    return next((written for _, written in _values_in(_text_of(path), path)), None)


def read_cases(path: Path) -> list[Case]:
    return read_as(Case, path)


def read_as(shape: type[C], path: Path) -> list[C]:
    cases: list[C] = []
    lines: dict[str, int] = {}
    problems = []
    for line, written in _values_in(_text_of(path), path):
        try:
            case = shape.model_validate({"id": f"line-{line}"} | written if isinstance(written, dict) else written)
        except ValidationError as error:
            problems += [f"{path}, line {line}: {problem}" for problem in _in_words(error)]
            continue
        if case.id in lines:
            problems.append(f"{path}, line {line}: the id {case.id!r} is taken by line {lines[case.id]}.")
        lines.setdefault(case.id, line)
        cases.append(case)
    if problems:
        more = len(problems) - _MOST_PROBLEMS_SHOWN
        raise SetupError("\n".join(problems[:_MOST_PROBLEMS_SHOWN] + [f"And {more} more."] * (more > 0)))
    if not cases:
        raise SetupError(f'{path} holds no cases. Write one on each line, as in {{"ticket": "I was charged twice."}}')
    return cases


def select(cases: Sequence[C], ids: Sequence[str]) -> list[C]:
    known = [case.id for case in cases]
    for wanted in ids:
        if wanted not in known:
            nearest = "".join(f" Did you mean {near!r}?" for near in difflib.get_close_matches(wanted, known, n=1))
            raise SetupError(f"No case has the id {wanted!r}.{nearest}")
    return [case for case in cases if not ids or case.id in ids]


def digest_of(cases: Sequence[WrittenTicket]) -> str:
    """The same for the same cases, in whatever order and encoding they were saved."""
    content = "\n".join(sorted(case.model_dump_json(exclude_defaults=True) for case in cases))
    return hashlib.sha256(content.encode()).hexdigest()[:16]


def _text_of(path: Path) -> str:
    encoding = encoding_of(path, str(path))
    try:
        return path.read_text(encoding)
    except UnicodeError:
        raise SetupError(f"{path} is cut short, or is not {encoding} text. Save it again as UTF-8.") from None


def _values_in(text: str, path: Path) -> Iterator[tuple[int, object]]:
    """Each value with the line that it starts on, which parsing an array whole would lose."""
    text = text.replace("\ufeff", " ", text.startswith("\ufeff")).rstrip()
    if text.lstrip().startswith("[") and text.endswith("]"):
        text = text.replace("[", " ", 1).removesuffix("]")
    decoder = json.JSONDecoder(parse_float=Decimal)
    line, start, end = 1, 0, 0
    while (gap := _BETWEEN_CASES.match(text, end)) and gap.end() < len(text):
        line, start = line + text.count("\n", start, gap.end()), gap.end()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            cause = f"{error.msg.removesuffix(' at')} at line {error.lineno}, column {error.colno}"
            raise SetupError(f"{path}, line {line}: what starts here is not JSON. {cause}.") from None
        except (ValueError, ArithmeticError, RecursionError):
            raise SetupError(f"{path}, line {line}: a number is too long, or the nesting too deep.") from None
        yield line, value


def _in_words(error: ValidationError) -> Iterator[str]:
    for problem in error.errors():
        key = ".".join(part for part in problem["loc"] if isinstance(part, str))
        cause = problem["msg"].removeprefix("Value error, ")
        sentence = f"{key} is missing" if problem["type"] == "missing" else ": ".join(filter(None, [key, cause]))
        yield sentence if sentence.endswith("?") else f"{sentence}."
