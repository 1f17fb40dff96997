"""The account's groups, and which tickets the settings limit us to."""

from countersign.channels.helpdesk.names import Names, listed
from countersign.channels.zendesk.api import Api, Object
from countersign.settings import PREFIX, Settings


class Scope:
    def __init__(self, api: Api, settings: Settings) -> None:
        self._api, self._groups, self._tags = api, listed(settings.zendesk_groups), listed(settings.zendesk_tags)
        self._names = Names(self._all_groups)

    async def _all_groups(self) -> dict[int, str]:
        return {
            each["id"]: each["name"] async for each in self._api.each("groups", "groups") if not each.get("deleted")
        }

    async def group_id(self, name_or_id: str) -> int | None:
        return await self._names.id_of(name_or_id)

    async def wanted_groups(self) -> set[int | None]:
        return await self._names.ids_of(self._groups, f"Zendesk has no group named {{}}. Check {PREFIX}ZENDESK_GROUPS.")

    async def includes(self, ticket: Object) -> bool:
        in_a_group = not self._groups or ticket.get("group_id") in await self.wanted_groups()
        return in_a_group and (not self._tags or not self._tags.isdisjoint(ticket.get("tags") or ()))
