"""The routes under `/conversations`."""

from dataclasses import dataclass

from standins.chatwoot.store import ACTIVITY, AGENT, INBOXES, OUTGOING, US, Conversation, Object, Store
from standins.http import Reply

PAGE = 25
_LONGEST_MESSAGE = 150_000
NOT_FOUND = Reply(404, {"error": "Resource could not be found"})
NOT_ALLOWED = Reply(401, {"error": "You are not authorized to do this action"})


def _invalid(why: str) -> Reply:
    return Reply(422, {"error": why})


@dataclass
class Conversations(Store):
    member_of: frozenset[int] | None = None  # The inboxes that the token's user sees. None for an administrator.

    @property
    def visible_inboxes(self) -> frozenset[int]:
        return frozenset(INBOXES) if self.member_of is None else self.member_of

    def list_conversations(self, query: dict[str, str]) -> Reply:
        status, inboxes = query.get("status", "open"), self.visible_inboxes
        if "inbox_id" in query:
            inboxes &= {int(query["inbox_id"])}
        found = [
            each for each in self.conversations.values() if each.inbox_id in inboxes and status in ("all", each.status)
        ]
        found.sort(key=lambda each: (each.last_activity_at, each.id), reverse=True)
        first = PAGE * (int(query.get("page", 1)) - 1)
        assigned = sum(each.assignee is not None for each in found)
        counts = {"mine": 0, "assigned": assigned, "unassigned": len(found) - assigned, "all": len(found)}
        meta = {f"{name}_count": count for name, count in counts.items()}
        return Reply(200, {"data": {"meta": meta, "payload": list(map(self.shown, found[first : first + PAGE]))}})

    def on_conversation(self, method: str, id: int, rest: list[str], given: Object) -> Reply:
        if not (conversation := self.conversations.get(id)):
            return NOT_FOUND
        if conversation.inbox_id not in self.visible_inboxes:
            return NOT_ALLOWED
        match method, rest:
            case "GET", []:
                return Reply(200, self.shown(conversation))
            case "GET", ["messages"]:
                return self._list_messages(conversation, given)
            case "POST", ["messages"]:
                return self._post_message(conversation, given)
            case "POST", ["toggle_status"]:
                return self._toggle_status(conversation, given)
            case "POST", ["toggle_priority"]:
                return self._toggle_priority(conversation, given)
            case "POST", ["assignments"]:
                return self._assign(conversation, given)
            case "GET" | "POST", ["labels"]:
                if method == "POST":
                    self.set_labels(conversation, given.get("labels", []), US)
                return Reply(200, {"payload": list(conversation.labels)})
        return NOT_FOUND

    def _list_messages(self, conversation: Conversation, query: Object) -> Reply:
        if "before" in query:
            found = [each for each in conversation.messages if each["id"] < int(query["before"])][-20:]
        elif "after" in query:
            found = [each for each in conversation.messages if each["id"] > int(query["after"])][:100]
        else:
            found = conversation.messages[-20:]
        return Reply(200, {"meta": {"labels": list(conversation.labels)}, "payload": found})

    def _post_message(self, conversation: Conversation, body: Object) -> Reply:
        """The same request twice makes two messages. One that does not say `private` goes to the customer."""
        if body.get("message_type", "outgoing") != "outgoing":
            return _invalid("Incoming messages are only allowed in Api inboxes")
        if len(text := body.get("content") or "") > _LONGEST_MESSAGE:
            return _invalid(f"Validation failed: Content is too long (maximum is {_LONGEST_MESSAGE} characters)")
        private, attributes = body.get("private", False), body.get("content_attributes", {})
        # Where the customer can no longer be reached, as on WhatsApp after a day, the request still succeeds.
        status = "sent" if private or conversation.can_reply else "failed"
        made = self.add_message(conversation, OUTGOING, text, US, private=private, content_attributes=attributes)
        answer = dict(made)
        made["status"] = status
        return Reply(200, answer)

    def _toggle_status(self, conversation: Conversation, body: Object) -> Reply:
        status = body.get("status") or ("resolved" if conversation.status == "open" else "open")
        if status not in ("open", "resolved", "pending", "snoozed"):
            return _invalid(f"'{status}' is not a valid status")
        self.set_status(conversation, status, US)
        payload = {"success": True, "conversation_id": conversation.id, "current_status": status}
        return Reply(200, {"meta": {}, "payload": payload})

    def _toggle_priority(self, conversation: Conversation, body: Object) -> Reply:
        if (priority := body.get("priority")) not in ("urgent", "high", "medium", "low", "none"):
            return _invalid(f"'{priority}' is not a valid priority")
        conversation.priority = None if priority == "none" else priority
        self.add_message(conversation, ACTIVITY, f"{US['name']} set the priority to {priority}")
        return Reply(200)  # With no body.

    def _assign(self, conversation: Conversation, body: Object) -> Reply:
        """With `assignee_id` the team is ignored. An id that is not known clears what was there."""
        if "assignee_id" in body:
            conversation.assignee = next((each for each in (US, AGENT) if each["id"] == body["assignee_id"]), None)
            made = conversation.assignee
        else:
            conversation.team_id = body["team_id"] if body.get("team_id") in self.teams else None
            made = self.team(conversation.team_id) if conversation.team_id else None
        self.add_message(conversation, ACTIVITY, f"{US['name']} changed the assignment")
        return Reply(200, made, content=b"null")
