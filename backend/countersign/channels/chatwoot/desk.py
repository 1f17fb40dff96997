"""Chatwoot's conversations."""

import asyncio
from collections.abc import AsyncGenerator, Mapping
from datetime import datetime
from typing import Literal

from pydantic import ValidationError

from countersign.channels.chatwoot import comments, shapes, signature
from countersign.channels.chatwoot.api import Api, NotAllowed, Rejected
from countersign.channels.chatwoot.changes import Sweep, advance
from countersign.channels.chatwoot.inert import inert
from countersign.channels.chatwoot.shapes import Conversation, Listed, Message, Payload
from countersign.channels.helpdesk.names import Names, listed
from countersign.channels.helpdesk.protocol import Change, Changes, Priority, Status, TheirTicket, Trouble
from countersign.channels.protocol import Probe
from countersign.settings import PREFIX, Settings

_HEAD_START_SECONDS = 120  # For a clock that is off.
_MESSAGES_AT_ONCE = 20
# `pending` is not used for waiting: it hides a conversation from agents, also once the customer has answered.
_THEIR_STATUS = {"open": "open", "waiting": "snoozed", "solved": "resolved"}
_OUR_STATUS: dict[str, Status] = {"snoozed": "waiting", "resolved": "solved"}
_PRIORITIES = ("low", "medium", "high", "urgent")


class ChatwootDesk:
    name, title = "chatwoot", "Chatwoot"

    def __init__(self, settings: Settings) -> None:
        self._api = Api(settings, settings.chatwoot_requests_per_minute)
        self._wanted_inboxes, self._wanted_labels = listed(settings.chatwoot_inboxes), listed(settings.chatwoot_labels)
        self._inboxes, self._teams = Names(self._all_inboxes), Names(self._all_teams)
        self._webhook_secret = settings.chatwoot_webhook_secret
        self._home = f"{self._api.url}/app/accounts/{self._api.account}"
        self.account = self._home if settings.chatwoot_token and settings.chatwoot_tickets else None
        self.poll_seconds = settings.chatwoot_poll_seconds

    def url_of(self, ticket_id: str) -> str:
        return f"{self._home}/conversations/{ticket_id}"

    def cursor_at(self, moment: datetime) -> str:
        return Sweep(since=int(moment.timestamp()) - _HEAD_START_SECONDS).model_dump_json()

    async def changes(self, cursor: str) -> Changes:
        found, sweep = await self._page(Sweep.model_validate_json(cursor))
        changed = [await self._change_of(each) for each in found]
        return Changes(changed, sweep.model_dump_json(), has_more=sweep.began_at is not None)

    async def _change_of(self, found: Listed) -> Change:
        if not isinstance(found, Conversation):
            # It is then read alone, and shows on the banner for as long as that fails.
            return Change(str(found.id), str(found.last_activity_at), in_scope=True)
        # One that has ended needs nothing from us, unless we were working it.
        is_wanted = found.status != "resolved" and await self._is_in_scope(found)
        return Change(str(found.id), _version_of(found), is_wanted)

    async def opened_between(self, start: datetime, end: datetime) -> AsyncGenerator[str]:
        """The second sweep finds those that jumped to the top during the first."""
        sweep, sweeps_left, seen = Sweep(since=int(start.timestamp())), 2, set()
        while sweeps_left:
            found, sweep = await self._page(sweep)
            sweeps_left -= sweep.began_at is None
            for each in (each for each in found if isinstance(each, Conversation)):
                is_wanted = start.timestamp() <= each.created_at < end.timestamp()
                if is_wanted and each.id not in seen and await self._is_in_scope(each):
                    seen.add(each.id)
                    yield str(each.id)

    async def _page(self, sweep: Sweep) -> tuple[list[Listed], Sweep]:
        found, now = await self._api.get_dated("conversations", shapes.ConversationList, status="all", page=sweep.page)
        return advance(sweep, found.data, now)

    async def _is_in_scope(self, conversation: Conversation) -> bool:
        """A pending conversation is with one of Chatwoot's bots, until that hands it over."""
        inboxes, labels = await self._wanted_inbox_ids(), self._wanted_labels
        return (
            (not inboxes or conversation.inbox_id in inboxes)
            and (not labels or not labels.isdisjoint(map(str.casefold, conversation.labels)))
            and conversation.status != "pending"
            and not conversation.meta.sender.blocked
        )

    async def _wanted_inbox_ids(self) -> set[int | None]:
        complaint = f"Chatwoot shows the token's user no inbox named {{}}. Check {PREFIX}CHATWOOT_INBOXES."
        return await self._inboxes.ids_of(self._wanted_inboxes, complaint)

    async def _all_inboxes(self) -> dict[int, str]:
        return {each.id: each.name for each in (await self._api.get("inboxes", Payload[shapes.Named])).payload}

    async def _all_teams(self) -> dict[int, str]:
        return {each.id: each.name for each in (await self._api.get("teams", shapes.Teams)).root}

    async def read(self, ticket_id: str) -> TheirTicket | None:
        """Also None if it is in an inbox that the token's user does not see. Webhooks come for those too."""
        for _ in range(2):  # The token may have been mended between the two calls.
            try:
                return await self._read(ticket_id)
            except NotAllowed:
                # A bad token is refused in the same way, and then this raises.
                await self._all_inboxes()
        return None

    async def _read(self, ticket_id: str) -> TheirTicket | None:
        try:
            # The messages come first. An older status could hide that one of them has opened the conversation again.
            messages = await self._messages(ticket_id)
            conversation = await self._api.get(f"conversations/{ticket_id}", Conversation)
        except Rejected as rejection:
            if rejection.status == 404:
                return None
            raise
        contact, spoken = conversation.meta.sender, list(filter(comments.is_a_persons, messages))
        return TheirTicket(
            id=ticket_id,
            subject=(conversation.additional_attributes or shapes.Extras()).mail_subject,
            status=_OUR_STATUS.get(conversation.status, "open"),
            requester_id=str(contact.id),
            requester_address=contact.email or None,
            comments=await asyncio.to_thread(lambda: [comments.comment_of(each, conversation) for each in spoken]),
            in_scope=await self._is_in_scope(conversation),
            can_reply=conversation.can_reply,
            is_private=comments.is_private(conversation, messages),
        )

    async def _messages(self, ticket_id: str) -> list[Message]:
        """Oldest first. Chatwoot gives the last few, so they are read backwards."""
        found, query = dict[int, Message](), dict[str, int]()
        while True:
            page = (await self._api.get(f"conversations/{ticket_id}/messages", Payload[Message], **query)).payload
            found |= {each.id: each for each in page}
            if len(page) < _MESSAGES_AT_ONCE:
                return [found[id] for id in sorted(found)]
            if (oldest := min(each.id for each in page)) == query.get("before"):
                raise Trouble("Chatwoot gave a page of messages twice.")
            query = {"before": oldest}

    async def has_comment(self, ticket_id: str, our_id: str) -> bool:
        return our_id in map(comments.our_id_of, await self._messages(ticket_id))

    async def stamp(self, ticket_id: str) -> None:
        """Chatwoot cannot post on a condition."""

    async def post(
        self,
        ticket_id: str,
        our_id: str,
        text: str,
        *,
        public: bool,
        link: str | None = None,
        unchanged_since: str | None = None,
    ) -> None:
        await self._api.post(
            f"conversations/{ticket_id}/messages",
            content=inert(text) + (f"\n\n<{link}>" if link else ""),
            message_type="outgoing",
            private=not public,
            content_attributes={"countersign_id": our_id},
        )

    async def route(self, ticket_id: str, *, team: str | None, priority: Priority, tag: str) -> None:
        path, level = f"conversations/{ticket_id}", "medium" if priority == "normal" else priority
        conversation = await self._api.get(path, Conversation)
        team_id = await self._teams.id_of(team) if team else None
        if team_id and team_id != (conversation.meta.team and conversation.meta.team.id):
            await self._api.post(f"{path}/assignments", team_id=team_id)
        if conversation.priority not in _PRIORITIES[_PRIORITIES.index(level) :]:
            await self._api.post(f"{path}/toggle_priority", priority=level)
        # The list is replaced, so it is read at the last moment: a new team may have set off a rule that adds to it.
        labels = (await self._api.get(f"{path}/labels", Payload[str])).payload
        if tag not in labels:
            await self._api.post(f"{path}/labels", labels=[*labels, tag])

    async def set_status(self, ticket_id: str, status: Literal["open", "waiting", "solved"]) -> None:
        await self._api.post(f"conversations/{ticket_id}/toggle_status", status=_THEIR_STATUS[status])

    def ticket_in_webhook(self, headers: Mapping[str, str], body: bytes) -> str | None:
        if not (self._webhook_secret and signature.is_signed(self._webhook_secret.get_secret_value(), headers, body)):
            return None
        try:
            event = shapes.Event.model_validate_json(body)
        except ValidationError:
            return ""
        if event.event == "message_created" and event.conversation:
            return str(event.conversation.id)
        is_a_change = event.event in ("conversation_created", "conversation_updated", "conversation_status_changed")
        return str(event.id) if is_a_change and event.id else ""

    async def probe(self) -> list[Probe]:
        try:
            us = await self._api.get(f"{self._api.url}/api/v1/profile", shapes.Profile)
            if self._api.account not in (accounts := [each.id for each in us.accounts]):
                theirs = ", ".join(map(str, accounts)) or "none"
                raise Trouble(
                    f"The token's user is not in that account. Theirs: {theirs}. Check {PREFIX}CHATWOOT_ACCOUNT."
                )
            inboxes, wanted = await self._all_inboxes(), await self._wanted_inbox_ids()
            if not inboxes:
                raise Trouble("The token's user sees no inbox. Add them to the inboxes that Countersign is to work.")
            await self._page(Sweep(since=0))
        except Trouble as trouble:
            return [Probe("Chatwoot", "FAIL", str(trouble))]
        worked = ", ".join(name for id, name in inboxes.items() if not wanted or id in wanted)
        return [Probe("Chatwoot", "ok", f"Signed in as {us.name}. Inboxes: {worked}.")]

    async def aclose(self) -> None:
        await self._api.aclose()


def _version_of(conversation: Conversation) -> str:
    """The time is in whole seconds, so it does not tell two changes apart."""
    last_message = max((each.id for each in conversation.messages), default=0)
    return f"{conversation.last_activity_at} {last_message} {conversation.status} {conversation.meta.sender.id}"
