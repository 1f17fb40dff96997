"""Finds a helpdesk's groups, inboxes or teams by what the settings and the policy call them."""

import time
from collections.abc import Awaitable, Callable, Collection, Mapping

from countersign.channels.helpdesk.protocol import Trouble

_FRESH_SECONDS = 300


def listed(setting: str) -> frozenset[str]:
    return frozenset(filter(None, (each.strip().casefold() for each in setting.split(","))))


class Names:
    def __init__(self, fetch: Callable[[], Awaitable[Mapping[int, str]]]) -> None:
        self._fetch = fetch
        self._ids: dict[str, int] = {}
        self._good_until = 0.0

    async def id_of(self, name_or_id: str) -> int | None:
        if time.monotonic() >= self._good_until:
            self._ids = {key: id for id, name in (await self._fetch()).items() for key in (name.casefold(), str(id))}
            self._good_until = time.monotonic() + _FRESH_SECONDS
        return self._ids.get(name_or_id.casefold())

    async def ids_of(self, names: Collection[str], complaint: str) -> set[int | None]:
        """One that is not found is an error, since its tickets would be passed over in silence.

        `complaint` has `{}` where the missing names go.
        """
        found = {name: await self.id_of(name) for name in sorted(names)}
        if missing := [name for name, id in found.items() if id is None]:
            self._good_until = 0
            raise Trouble(complaint.format(", ".join(missing)))
        return set(found.values())
