from typing import Generic, TypeVar

from pydantic import BaseModel, ConfigDict

T = TypeVar("T")


class View(BaseModel):
    # A field with a default is still always sent, and generated clients should know that.
    model_config = ConfigDict(json_schema_serialization_defaults_required=True, from_attributes=True)


class Page(View, Generic[T]):
    items: list[T]
    next_cursor: str | None


class Permission(View):
    allowed: bool
    why_not: str | None

    @classmethod
    def unless(cls, why_not: object) -> "Permission":
        return cls(allowed=why_not is None, why_not=None if why_not is None else str(why_not))
