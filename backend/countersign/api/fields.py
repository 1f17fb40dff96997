"""The kinds of text that requests carry. None reaches Postgres with a NUL or half a surrogate pair in it."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, StringConstraints

from countersign.guard.secrets import redact
from countersign.guard.text import storable

Storable = BeforeValidator(lambda value: storable(value) if isinstance(value, str) else value)
_BlankIsAbsent = BeforeValidator(
    lambda value: None if isinstance(value, str) and not storable(value).strip() else value
)

Short = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=320), Storable]
Prose = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=20_000), Storable]
# Staff paste what customers sent them, so their notes lose secrets too.
Note = Annotated[Prose, AfterValidator(lambda text: redact(text).text)]
OptionalShort = Annotated[Short | None, _BlankIsAbsent]
OptionalNote = Annotated[Note | None, _BlankIsAbsent]


class Body(BaseModel):
    # A mistyped `amount` must not approve the whole sum.
    model_config = ConfigDict(extra="forbid")
