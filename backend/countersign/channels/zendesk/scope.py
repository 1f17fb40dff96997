"""The account's groups, and which tickets the settings limit us to."""

import time

from countersign.channels.helpdesk.protocol import Trouble
from countersign.channels.zendesk.api import Api, Object
from countersign.settings import PREFIX, Settings

_FRESH_SECONDS = 300


def listed(setting: str) -> frozenset[str]:
    return frozenset(filter(None, (each.strip().casefold() for each in setting.split(","))))


class Scope:
    def __init__(self, api: Api, settings: Settings) -> None:
        self._api, self._groups, self._tags = api, listed(settings.zendesk_groups), listed(settings.zendesk_tags)
        self._ids: dict[str, int] = {}
        self._good_until = 0.0

    async def group_id(self, name_or_id: str) -> int | None:
        if time.monotonic() >= self._good_until:
            groups = [each async for each in self._api.each("groups", "groups") if not each.get("deleted")]
            self._ids = {key: each["id"] for each in groups for key in (each["name"].casefold(), str(each["id"]))}
            self._good_until = time.monotonic() + _FRESH_SECONDS
        return self._ids.get(name_or_id.casefold())

    async def wanted_groups(self) -> set[int | None]:
        """A group that is not found is an error, since its tickets would be passed over in silence."""
        found = {name: await self.group_id(name) for name in sorted(self._groups)}
        if missing := [name for name, id in found.items() if id is None]:
            self._good_until = 0
            raise Trouble(f"Zendesk has no group named {', '.join(missing)}. Check {PREFIX}ZENDESK_GROUPS.")
        return set(found.values())

    async def includes(self, ticket: Object) -> bool:
        in_a_group = not self._groups or ticket.get("group_id") in await self.wanted_groups()
        return in_a_group and (not self._tags or not self._tags.isdisjoint(ticket.get("tags") or ()))
