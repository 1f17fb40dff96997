"""What every noun shares: the clock, the people, the paging and Zendesk's way of refusing."""

import base64
import itertools
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from standins.http import Reply

Object = dict[str, Any]
Query = Mapping[str, str]

OUR_USER, COLLEAGUE = 9_000_000_001, 9_000_000_002  # Ids do not fit 32 bits.
GROUPS = {"Support": 8_000_000_001, "Billing": 8_000_000_002, "Security": 8_000_000_003, "Legal": 8_000_000_004}
_LARGEST_PAGE = 100


class Refused(Exception):
    def __init__(self, status: int, error: str, description: str, **more: object) -> None:
        super().__init__(description)
        self.reply = Reply(status, {"error": error, "description": description, **more})


def not_found() -> Refused:
    return Refused(404, "RecordNotFound", "Not found")


def invalid(name: str, description: str) -> Refused:
    return Refused(422, "RecordInvalid", "Record validation errors", details={name: [{"description": description}]})


@dataclass
class Store:
    url: str = ""
    ahead: float = 0  # Seconds by which Zendesk's clock leads ours.
    users: dict[int, Object] = field(default_factory=dict)
    groups: dict[str, int] = field(default_factory=lambda: dict(GROUPS))
    lock: threading.RLock = field(default_factory=threading.RLock)
    _by_address: dict[str, int] = field(default_factory=dict)
    _ids: Iterator[int] = field(default_factory=lambda: itertools.count(7_000_000_001))

    def __post_init__(self) -> None:
        self.user("countersign@staff.example", "Countersign", role="admin", id=OUR_USER)
        self.user("imke@staff.example", "Imke Terpstra", role="agent", id=COLLEAGUE)

    @property
    def now(self) -> float:
        return time.time() + self.ahead

    @property
    def stamp(self) -> str:
        return datetime.fromtimestamp(self.now, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

    def advance(self, seconds: float) -> None:
        with self.lock:
            self.ahead += seconds

    def new_id(self) -> int:
        return next(self._ids)

    def user(self, address: str | None, name: str = "", *, role: str = "end-user", id: int | None = None) -> int:
        """Finds or makes one. `verified` is true of all, since it says nothing of any one message."""
        with self.lock:
            if address and address.lower() in self._by_address:
                return self._by_address[address.lower()]
            id = id or self.new_id()
            name = name or (address or "Visitor").partition("@")[0]
            self.users[id] = {"id": id, "name": name, "role": role, "active": True, "suspended": False}
            self.users[id] |= {"email": address and address.lower(), "verified": True, "locale": "en-US"}
            if address:
                self._by_address[address.lower()] = id
            return id


def as_cursor(*numbers: int) -> str:
    return base64.b64encode("|".join(map(str, numbers)).encode() + b"|?>").decode()  # With characters to escape.


def from_cursor(cursor: str) -> tuple[int, ...]:
    try:
        return tuple(map(int, base64.b64decode(cursor, validate=True).removesuffix(b"|?>").split(b"|")))
    except ValueError:
        raise Refused(400, "InvalidPaginationParameter", "The cursor is not valid") from None


def page_of(name: str, objects: Sequence[Object], query: Query) -> Object:
    """By cursor if `page[size]` is given. Without it, Zendesk pages by number and gives no `meta`."""
    if "page[size]" not in query:
        start = (int(query.get("page", 1)) - 1) * _LARGEST_PAGE
        later = f"?page={start // _LARGEST_PAGE + 2}" if len(objects) > start + _LARGEST_PAGE else None
        return {name: objects[start : start + _LARGEST_PAGE], "next_page": later, "count": len(objects)}
    if not 0 < (size := int(query["page[size]"])) <= _LARGEST_PAGE:
        raise Refused(400, "InvalidPaginationParameter", f"max allowed page size is {_LARGEST_PAGE}")
    (after,) = from_cursor(query["page[after]"]) if "page[after]" in query else (0,)
    rest = sorted((each for each in objects if each["id"] > after), key=lambda each: each["id"])
    cursor = as_cursor(rest[:size][-1]["id"]) if rest else None
    return {name: rest[:size], "meta": {"has_more": len(rest) > size, "after_cursor": cursor}}
