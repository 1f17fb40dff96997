"""Tickets and their audits: what customers and agents do to them, and the rules that every change meets."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from standins.zendesk.comments import cut, expanded, html_of, text_of
from standins.zendesk.store import COLLEAGUE, Object, Store, invalid, not_found

MOST_COMMENTS = 5000
STATUSES = ("new", "open", "pending", "hold", "solved", "closed")
_PRIORITIES = (None, "low", "normal", "high", "urgent")
_FIELDS = ("status", "priority", "group_id", "assignee_id", "requester_id", "subject", "tags")


@dataclass
class Tickets(Store):
    tickets: dict[int, Object] = field(default_factory=dict)
    audits: dict[int, list[Object]] = field(default_factory=dict)  # By ticket. A comment is an event in one.
    files: dict[str, bytes] = field(default_factory=dict)  # By the path of an attachment.
    required_to_solve: str | None = None  # A field of the company's own, which no ticket has filled in.
    _numbers: Iterator[int] = field(default_factory=lambda: itertools.count(101))

    def open_ticket(
        self,
        address: str | None,
        text: str,
        *,
        subject: str = "Help",
        name: str = "",
        channel: str = "email",
        group: str | None = None,
        tags: Sequence[str] = (),
        html: str | None = None,
        flags: Sequence[int] = (),
        files: Mapping[str, bytes] | None = None,
        **fields: object,
    ) -> int:
        """`fields` are the ticket's own, such as `from_messaging_channel` and `support_type`."""
        with self.lock:
            id, requester = next(self._numbers), self.user(address, name)
            self.audits[id] = []
            self.tickets[id] = {
                "id": id,
                "url": f"{self.url}/api/v2/tickets/{id}.json",
                "subject": subject,
                "description": text,
                "status": "new",
                "priority": None,
                "requester_id": requester,
                "submitter_id": requester,
                "assignee_id": None,
                "group_id": self.groups[group] if group else None,
                "tags": list(tags),
                "is_public": True,
                "followup_ids": [],
                "from_messaging_channel": False,
                "support_type": "agent",
                "via": _via(channel, address),
                "created_at": self.stamp,
            } | fields
            self.comment(id, requester, text, html=html, channel=channel, flags=flags, files=files)
            return id

    def comment(
        self,
        id: int,
        author: int,
        text: str,
        *,
        public: bool = True,
        html: str | None = None,
        channel: str = "email",
        flags: Sequence[int] = (),
        files: Mapping[str, bytes] | None = None,
    ) -> int:
        """By anybody. Staff can write under a customer's id by `api`, and nothing flags it."""
        with self.lock:
            event = self._comment_event(author, html or html_of(text), public)
            event["attachments"] = [self._attachment(name, content) for name, content in (files or {}).items()]
            metadata = {"flags": list(flags), "trusted": False} if flags else {}
            reopens = self.users[author]["role"] == "end-user" and self.tickets[id]["status"] in STATUSES[2:5]
            self._record(id, author, {"status": "open"} if reopens else {}, [event], channel, metadata)
            return int(event["id"])

    def write_again(self, id: int, text: str, *, channel: str = "email", flags: Sequence[int] = ()) -> int:
        """The requester writes. Returns the ticket that it lands on: a follow-up, if this one is closed."""
        with self.lock:
            old = self.tickets[id]
            if old["status"] != "closed":
                self.comment(id, old["requester_id"], text, channel=channel, flags=flags)
                return id
            source = {"from": {"ticket_id": id, "subject": old["subject"]}, "to": {}, "rel": "follow_up"}
            follow_up = self.open_ticket(
                self.users[old["requester_id"]]["email"],
                text,
                subject=f"Re: {old['subject']}",
                channel=channel,
                flags=flags,
                tags=old["tags"],
                via={"channel": channel, "source": source},
            )
            old["followup_ids"].append(follow_up)
            return follow_up

    def change(self, id: int, **fields: object) -> None:
        """An agent changes the ticket, and takes it if that is needed to solve it."""
        takes = fields.get("status") == "solved" and not self.tickets[id]["assignee_id"]
        self.update(id, ({"assignee_id": COLLEAGUE} if takes else {}) | fields, COLLEAGUE, "web")

    def merge(self, source: int, target: int, *, public: bool = False) -> None:
        with self.lock:
            closing = self._comment_event(COLLEAGUE, html_of(f"This request was merged into #{target}."), public)
            tags = [*self.tickets[source]["tags"], "closed_by_merge"]
            self._record(source, COLLEAGUE, {"status": "closed", "tags": tags}, [closing], "web", {}, rel="merge")
            joining = self._comment_event(COLLEAGUE, html_of(f"Request #{source} was merged into this one."), public)
            joining["attachments"] = [file for each in self.comments_of(source) for file in each["attachments"]]
            self._record(target, COLLEAGUE, {}, [joining], "web", {}, rel="merge")

    def delete(self, id: int) -> None:
        """It stays in the export."""
        with self.lock:
            self.tickets[id] |= {"status": "deleted", "subject": "SCRUBBED", "description": "SCRUBBED"}
            self.touch(id)

    def touch(self, id: int) -> None:
        """An update by the system, which leaves `updated_at` as it was."""
        self.tickets[id]["generated_timestamp"] = int(self.now)

    def ticket(self, id: int) -> Object:
        if id not in self.tickets or self.tickets[id]["status"] == "deleted":
            raise not_found()
        return self.tickets[id]

    def comments_of(self, id: int) -> list[Object]:
        """Our own metadata is left out, since Zendesk promises it only in the audit."""
        return [
            event
            | {"audit_id": audit["id"], "via": audit["via"], "created_at": audit["created_at"]}
            | {"metadata": audit["metadata"] | {"custom": {}}}
            for audit in self.audits[id]
            for event in audit["events"]
            if event["type"] == "Comment"
        ]

    def update(self, id: int, asked: Object, author: int, channel: str) -> Object:
        """All of it or nothing. Returns the audit. What it does not know, such as `additional_tags`, is ignored."""
        with self.lock:
            ticket, changes = self.ticket(id), {name: asked[name] for name in _FIELDS if name in asked}
            self._check(ticket, changes, commented="comment" in asked)
            events = [self._written(ticket, asked["comment"], author)] if "comment" in asked else []
            if changes.get("assignee_id") and not (ticket["group_id"] or changes.get("group_id")):
                changes["group_id"] = self.groups["Support"]
            if changes.get("assignee_id") and ticket["status"] == "new":
                changes.setdefault("status", "open")
            return self._record(id, author, changes, events, channel, {"custom": asked.get("metadata", {})})

    def _check(self, ticket: Object, changes: Object, *, commented: bool) -> None:
        after = ticket | changes
        if ticket["status"] == "closed":
            raise invalid("status", "Status: closed prevents ticket update")
        if after["status"] not in STATUSES or (after["status"] == "new" and ticket["status"] != "new"):
            raise invalid("status", "Status: is not valid for ticket update")
        if after["priority"] not in _PRIORITIES:
            raise invalid("priority", "Priority: is not included in the list")
        if after["group_id"] not in (None, *self.groups.values()):
            raise invalid("group_id", "Group: is invalid")
        if changes.get("status") == "solved" and not after["assignee_id"]:
            raise invalid("assignee", "Assignee: is required when solving a ticket")
        if changes.get("status") == "solved" and self.required_to_solve:
            raise invalid("base", f"{self.required_to_solve}: is required when solving a ticket")
        if commented and len(self.comments_of(ticket["id"])) >= MOST_COMMENTS:
            raise invalid("base", f"A ticket takes at most {MOST_COMMENTS} comments")

    def _written(self, ticket: Object, comment: Object, author: int) -> Object:
        requester = self.users[ticket["requester_id"]]
        values = {"ticket.id": str(ticket["id"]), "ticket.requester.email": requester["email"] or ""}
        values["ticket.comments_formatted"] = " ".join(each["body"] for each in self.comments_of(ticket["id"]))
        html = expanded(comment.get("html_body") or html_of(comment.get("body", "")), values)
        if not text_of(html):
            raise invalid("comment", "Comment: cannot be blank")
        public = comment.get("public", self.comments_of(ticket["id"])[0]["public"])
        return self._comment_event(comment.get("author_id", author), html, bool(public))

    def _comment_event(self, author: int, html: str, public: bool) -> Object:
        html = cut(html)
        event: Object = {"id": self.new_id(), "type": "Comment", "author_id": author, "public": public}
        event |= {"body": text_of(html), "plain_body": text_of(html), "attachments": []}
        return event | {"html_body": f'<div class="zd-comment" dir="auto">{html}</div>'}

    def _attachment(self, name: str, content: bytes) -> Object:
        """An image is inline."""
        id, inline = self.new_id(), name.endswith(".png")
        path = f"/attachments/token/t{id}/"
        self.files[path] = content
        return {
            "id": id,
            "file_name": name,
            "content_type": "image/png" if inline else "application/octet-stream",
            "size": len(content),
            "content_url": f"{self.url}{path}",
            "inline": inline,
            "deleted": False,
            "malware_scan_result": "malware_not_found",
        }

    def _record(
        self,
        id: int,
        author: int,
        changes: Object,
        events: list[Object],
        channel: str,
        metadata: Object,
        rel: str | None = None,
    ) -> Object:
        ticket = self.tickets[id]
        for name, value in changes.items():
            if value != ticket[name]:
                event = {"id": self.new_id(), "type": "Change", "field_name": name}
                events.append(event | {"value": _as_audited(value), "previous_value": _as_audited(ticket[name])})
        audit: Object = {"id": self.new_id(), "ticket_id": id, "author_id": author, "created_at": self.stamp}
        audit |= {"via": _via(channel, self.users[author]["email"], rel), "events": events}
        audit["metadata"] = {"system": {}, "custom": {}} | metadata
        if events:
            ticket |= changes | {"updated_at": self.stamp}
            self.audits[id].append(audit)
            self.touch(id)
        return audit


def _as_audited(value: object) -> object:
    return str(value) if isinstance(value, int) else value


def _via(channel: str, address: str | None, rel: str | None = None) -> Object:
    sender = {"address": address} if channel == "email" else {}
    return {"channel": channel, "source": {"from": sender, "to": {}, "rel": rel}}
