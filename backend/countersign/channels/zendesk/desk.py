"""Zendesk's tickets."""

import asyncio
import contextlib
import html
import json
import re
from collections.abc import AsyncGenerator, Iterator, Mapping
from datetime import UTC, datetime, timedelta
from typing import Literal, get_args

from countersign.channels.helpdesk.names import listed
from countersign.channels.helpdesk.protocol import Change, Changes, Priority, Refused, Status, TheirTicket, Trouble
from countersign.channels.protocol import Probe
from countersign.channels.zendesk import comments, markup, signature
from countersign.channels.zendesk.api import Api, Object, Rejected
from countersign.channels.zendesk.scope import Scope
from countersign.settings import Settings

_OUR_KEY = "countersign_id"
# The export refuses to start within the last minute. The rest is for a clock that is off.
_HEAD_START = timedelta(minutes=2)
_LONGEST_COMMENT_BYTES = 64_000  # Zendesk cuts a longer one, and does not say so.
_USERS_AT_ONCE = 100
_STATUSES: dict[str, Status] = {"pending": "waiting", "solved": "solved", "closed": "closed"}
_PRIORITIES = get_args(Priority)


class ZendeskDesk:
    name, title = "zendesk", "Zendesk"

    def __init__(self, settings: Settings) -> None:
        self._api = Api(settings, scope="read write", requests_per_minute=settings.zendesk_requests_per_minute)
        self._scope, self._vouched_for = Scope(self._api, settings), listed(settings.zendesk_verified_channels)
        self._webhook_secret = settings.zendesk_webhook_secret
        self._our_user: Object | None = None
        self.account = self._api.url if settings.zendesk_client_id and settings.zendesk_tickets else None
        self.poll_seconds = settings.zendesk_poll_seconds

    def url_of(self, ticket_id: str) -> str:
        return f"{self._api.url}/agent/tickets/{ticket_id}"

    def cursor_at(self, moment: datetime) -> str:
        """Ours names the parameter too, since the export is given a time at first and its own cursor from then on."""
        return f"start_time={int((moment - _HEAD_START).timestamp())}"

    async def changes(self, cursor: str) -> Changes:
        with _expecting_its_shapes():
            found, following, has_more = await self._export(cursor)
            changed = [
                Change(
                    str(each["id"]),
                    str(each["generated_timestamp"]),
                    # One that has ended needs nothing from us, unless we were working it.
                    each["status"] not in ("solved", "closed", "deleted") and await self._scope.includes(each),
                )
                for each in found
            ]
            return Changes(changed, following, has_more)

    async def opened_between(self, start: datetime, end: datetime) -> AsyncGenerator[str]:
        """The export is in the order of last change, so all of it from `start` on is read."""
        cursor, has_more, seen = self.cursor_at(min(start, datetime.now(UTC))), True, set()
        with _expecting_its_shapes():
            while has_more:
                found, cursor, has_more = await self._export(cursor)
                for each in found:
                    is_wanted = (
                        each["status"] != "deleted" and start <= datetime.fromisoformat(each["created_at"]) < end
                    )
                    if is_wanted and each["id"] not in seen and await self._scope.includes(each):
                        seen.add(each["id"])
                        yield str(each["id"])

    async def _export(self, cursor: str) -> tuple[list[Object], str, bool]:
        name, _, value = cursor.partition("=")
        page = await self._api.get("incremental/tickets/cursor", {name: value, "support_type_scope": "all"}, "exports")
        following = f"cursor={page['after_cursor']}" if page.get("after_cursor") else cursor
        return page["tickets"], following, not page["end_of_stream"] and following != cursor

    async def read(self, ticket_id: str) -> TheirTicket | None:
        with _expecting_its_shapes():
            ticket = None
            with _unless_deleted():
                # The comments come first. An older status could hide that one of them has opened the ticket again.
                every = self._api.each(f"tickets/{ticket_id}/comments", "comments", {"include_inline_images": "true"})
                found = [each async for each in every if comments.is_worth_reading(each)]
                ticket = await self._ticket(ticket_id)
            return None if ticket is None else await self._as_theirs(ticket_id, ticket, found)

    async def _as_theirs(self, ticket_id: str, ticket: Object, found: list[Object]) -> TheirTicket:
        requester_id, source = ticket["requester_id"], ticket["via"].get("source") or {}
        in_copy = {*(ticket.get("email_cc_ids") or ()), *(ticket.get("collaborator_ids") or ())}
        users = await self._users({requester_id, *in_copy, *(each["author_id"] for each in found)})
        others = [users.get(id, {}) for id in in_copy - {requester_id}]
        ours = await self._ours_among(ticket_id, found)
        is_a_chat, earlier = bool(ticket.get("from_messaging_channel")), (source.get("from") or {}).get("ticket_id")
        return TheirTicket(
            id=ticket_id,
            subject=ticket.get("subject"),
            status=_STATUSES.get(ticket["status"], "open"),
            requester_id=str(requester_id),
            requester_address=users.get(requester_id, {}).get("email"),
            comments=await asyncio.to_thread(
                lambda: [comments.comment_of(each, requester_id, users, self._vouched_for, ours) for each in found]
            ),
            in_scope=await self._scope.includes(ticket),
            can_reply=not is_a_chat,
            is_private=ticket["via"]["channel"] in ("email", "web", "api") and not (is_a_chat or in_copy),
            copied=[each.get("email") or "" for each in others if each.get("role") not in ("agent", "admin")],
            follows=str(earlier) if earlier and source.get("rel") == "follow_up" else None,
        )

    async def _ticket(self, ticket_id: str) -> Object:
        ticket: Object = (await self._api.get(f"tickets/{ticket_id}"))["ticket"]
        return ticket

    async def _users(self, ids: set[int]) -> dict[int, Object]:
        wanted, users = sorted(map(str, ids)), dict[int, Object]()
        for first in range(0, len(wanted), _USERS_AT_ONCE):
            page = await self._api.get("users/show_many", {"ids": ",".join(wanted[first : first + _USERS_AT_ONCE])})
            users |= {each["id"]: each for each in page["users"]}
        return users

    async def _us(self) -> Object:
        if self._our_user is None:
            user = (await self._api.get("users/me"))["user"]
            if user["id"] is None:
                raise Trouble("Zendesk does not know whose token this is.")
            self._our_user = user
        return self._our_user

    async def _ours_among(self, ticket_id: str, found: list[Object]) -> dict[int, str]:
        """The admin who owns the OAuth client may write too, so the author alone does not tell."""
        by_api = {each["author_id"] for each in found if each["via"]["channel"] == "api"}
        return await self._posted(ticket_id) if by_api and (await self._us())["id"] in by_api else {}

    async def _posted(self, ticket_id: str) -> dict[int, str]:
        """Our id for each comment that we have posted. Only the audits are promised to keep it."""
        return {
            event["id"]: our_id
            async for audit in self._api.each(f"tickets/{ticket_id}/audits", "audits")
            if (our_id := ((audit.get("metadata") or {}).get("custom") or {}).get(_OUR_KEY))
            for event in audit["events"]
            if event["type"] == "Comment"
        }

    async def has_comment(self, ticket_id: str, our_id: str) -> bool:
        with _expecting_its_shapes():
            return our_id in (await self._posted(ticket_id)).values()

    async def stamp(self, ticket_id: str) -> str | None:
        with _expecting_its_shapes(), _unless_deleted():
            return str((await self._ticket(ticket_id))["updated_at"])
        return None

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
        body = markup.as_html(text) + (f'<br><a href="{html.escape(link)}">{html.escape(link)}</a>' if link else "")
        if len(body.encode()) > _LONGEST_COMMENT_BYTES:
            raise Refused("It is longer than a comment in Zendesk can be.")
        changes = {"comment": {"html_body": body, "public": public}, "metadata": {_OUR_KEY: our_id}}
        if unchanged_since is None:
            return await self._update(ticket_id, **changes)
        condition = {"safe_update": True, "updated_stamp": unchanged_since}
        await self._api.put_unless_changed(f"tickets/{ticket_id}", {"ticket": {**changes, **condition}})

    async def route(self, ticket_id: str, *, team: str | None, priority: Priority, tag: str) -> None:
        with _expecting_its_shapes():
            ticket, changes = await self._ticket(ticket_id), dict[str, object]()
            # A new group would take the ticket from the agent who has it.
            if team and not ticket.get("assignee_id") and (group_id := await self._scope.group_id(team)):
                changes["group_id"] = group_id
            if ticket.get("priority") not in _PRIORITIES[_PRIORITIES.index(priority) :]:
                changes["priority"] = priority
            if tag not in ticket["tags"]:
                # This route adds. The ticket's own `tags` would replace the list.
                await self._api.put(f"tickets/{ticket_id}/tags", {"tags": [tag]})
            if changes:
                await self._update(ticket_id, **changes)

    async def set_status(self, ticket_id: str, status: Literal["open", "waiting", "solved"]) -> None:
        changes: Object = {"status": "pending" if status == "waiting" else status}
        with _expecting_its_shapes():
            # Zendesk solves no ticket that has no assignee.
            if status == "solved" and not (await self._ticket(ticket_id)).get("assignee_id"):
                changes["assignee_id"] = (await self._us())["id"]
        await self._update(ticket_id, **changes)

    async def _update(self, ticket_id: str, **changes: object) -> None:
        await self._api.put(f"tickets/{ticket_id}", {"ticket": changes})

    def ticket_in_webhook(self, headers: Mapping[str, str], body: bytes) -> str | None:
        """An event names the ticket as its `subject`. A trigger's body is the admin's own, with `ticket_id`."""
        if not (self._webhook_secret and signature.is_signed(self._webhook_secret.get_secret_value(), headers, body)):
            return None
        try:
            event = json.loads(body)
            named = str(event.get("ticket_id") or event.get("subject")).removeprefix("zen:ticket:")
        except (ValueError, AttributeError):
            return ""
        return named if re.fullmatch("[1-9][0-9]{0,18}", named) else ""

    async def probe(self) -> list[Probe]:
        try:
            with _expecting_its_shapes():
                us = await self._us()
                if us["role"] != "admin":
                    raise Trouble("Only an admin can list changed tickets. Make the OAuth client as an admin.")
                await self._scope.wanted_groups()
                await self._export(self.cursor_at(datetime.now(UTC)))
        except Trouble as trouble:
            return [Probe("Zendesk", "FAIL", str(trouble))]
        trusted = ", ".join(sorted(self._vouched_for)) or "no channel"
        return [Probe("Zendesk", "ok", f"Signed in as {us['name']}. Senders are verified on {trusted}.")]

    async def aclose(self) -> None:
        await self._api.aclose()


@contextlib.contextmanager
def _expecting_its_shapes() -> Iterator[None]:
    try:
        yield
    except (KeyError, TypeError, ValueError):
        raise Trouble("Zendesk's answer lacks a field that it should have.") from None


@contextlib.contextmanager
def _unless_deleted() -> Iterator[None]:
    try:
        yield
    except Rejected as rejection:
        if rejection.status != 404:
            raise
