"""One account's conversations, in the shapes that the API gives them."""

import itertools
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from standins.chatwoot.text import as_read, mentioned, through_liquid

Object = dict[str, Any]

ACCOUNT = 7
INCOMING, OUTGOING, ACTIVITY, TEMPLATE = range(4)
WIDGET, MAIL = 1, 2
INBOXES = {WIDGET: ("Website", "Channel::WebWidget"), MAIL: ("Support mail", "Channel::Email")}
US: Object = {"id": 1, "name": "Countersign", "email": "countersign@company.example", "type": "user"}
AGENT: Object = {"id": 2, "name": "Imke Roos", "email": "imke@company.example", "type": "user"}
BOT: Object = {"id": 1, "name": "Greeter", "type": "agent_bot"}  # Bots, users and contacts are numbered apart.


@dataclass
class Conversation:
    id: int
    contact: Object
    inbox_id: int
    hmac_verified: bool
    created_at: float
    last_activity_at: float
    subject: str | None = None
    status: str = "open"
    can_reply: bool = True
    priority: str | None = None
    team_id: int | None = None
    assignee: Object | None = None
    labels: list[str] = field(default_factory=list)
    messages: list[Object] = field(default_factory=list)


@dataclass
class Store:
    now: Callable[[], float] = time.time
    conversations: dict[int, Conversation] = field(default_factory=dict)
    contacts: dict[str, Object] = field(default_factory=dict)  # By address.
    teams: dict[int, str] = field(default_factory=lambda: {1: "billing", 2: "security"})  # Saved in lower case.
    mentions: list[int] = field(default_factory=list)  # Who was notified by a note.
    lock: threading.RLock = field(default_factory=threading.RLock)
    _conversation_ids: Iterator[int] = field(default_factory=lambda: itertools.count(1))
    _ids: Iterator[int] = field(default_factory=lambda: itertools.count(1001))

    def contact(self, email: str | None, name: str = "") -> Object:
        made = {"id": next(self._ids), "name": name or "quiet-river-42", "email": email, "type": "contact"}
        return self.contacts.setdefault(email, made | {"blocked": False}) if email else made | {"blocked": False}

    def add_conversation(self, contact: Object, *, inbox_id: int = WIDGET, verified: bool = False) -> Conversation:
        with self.lock:
            made = Conversation(next(self._conversation_ids), contact, inbox_id, verified, self.now(), self.now())
            self.conversations[made.id] = made
            return made

    def add_message(
        self, conversation: Conversation, kind: int, text: str | None, sender: Object | None = None, **more: Any
    ) -> Object:
        """Any message moves its conversation to the top of the list, and a customer's opens it again."""
        if text and kind in (OUTGOING, TEMPLATE):
            known = {f"contact.{key}": str(conversation.contact[key]) for key in ("name", "email")}
            text = through_liquid(text, known | {"agent.email": (sender or {}).get("email", "")})
        with self.lock:
            message = {
                "id": next(self._ids),
                "content": text,
                "inbox_id": conversation.inbox_id,
                "conversation_id": conversation.id,
                "message_type": kind,
                "content_type": "text",
                "status": "sent",
                "content_attributes": {},
                "created_at": int(self.now()),
                "private": False,
                "source_id": None,
                **({"sender": sender} if sender else {}),
                **more,
            }
            conversation.messages.append(message)
            conversation.last_activity_at = self.now()
            if kind == INCOMING and conversation.status in ("resolved", "snoozed"):
                conversation.status = "open"
            if message["private"]:
                self.mentions += mentioned(text or "")
            return message

    def customer_writes(self, conversation: Conversation, text: str, **mail: Any) -> Object:
        """In the mail inbox, or with a mail's fields, it is a mail. It is filed under the contact, whoever sent it."""
        if conversation.inbox_id != MAIL and not mail:
            return self.add_message(conversation, INCOMING, text, conversation.contact)
        usual: Object = {"from": [conversation.contact["email"]], "cc": None, "html_content": {}, "auto_reply": False}
        attributes = {"email": usual | mail, "cc_emails": mail.get("cc"), "bcc_emails": None}
        more = {"content_type": "incoming_email", "content_attributes": attributes}
        return self.add_message(conversation, INCOMING, text, conversation.contact, **more)

    def open_conversation(
        self, email: str | None, text: str, *, inbox_id: int = WIDGET, verified: bool = False, **mail: Any
    ) -> Conversation:
        with self.lock:
            made = self.add_conversation(self.contact(email), inbox_id=inbox_id, verified=verified)
            self.customer_writes(made, text, **mail)
            return made

    def written_by_us(self, conversation: Conversation, *, public: bool) -> list[str]:
        """As a person reads them."""
        with self.lock:
            ours = [each for each in conversation.messages if each.get("sender") == US]
        return [as_read(each["content"]) for each in ours if each["private"] != public]

    def set_status(self, conversation: Conversation, status: str, by: Object) -> None:
        if conversation.status != status:
            conversation.status = status
            self.add_message(conversation, ACTIVITY, f"Conversation was marked {status} by {by['name']}")

    def set_labels(self, conversation: Conversation, labels: list[str], by: Object) -> None:
        if set(labels) != set(conversation.labels):
            conversation.labels = list(dict.fromkeys(labels))
            self.add_message(conversation, ACTIVITY, f"{by['name']} changed the labels")

    def team(self, id: int) -> Object:
        return {"id": id, "name": self.teams[id], "allow_auto_assign": True, "account_id": ACCOUNT, "is_member": False}

    def shown(self, conversation: Conversation) -> Object:
        """It holds the last message alone. Times are whole seconds, though the order is finer."""
        spoken = [message for message in conversation.messages if message["message_type"] != ACTIVITY]
        meta = {
            "sender": conversation.contact,
            "channel": INBOXES[conversation.inbox_id][1],
            "hmac_verified": conversation.hmac_verified,
            **({"assignee": conversation.assignee} if conversation.assignee else {}),
            **({"team": self.team(conversation.team_id)} if conversation.team_id else {}),
        }
        return {
            "id": conversation.id,
            "account_id": ACCOUNT,
            "inbox_id": conversation.inbox_id,
            "meta": meta,
            "messages": conversation.messages[-1:],
            "last_non_activity_message": spoken[-1] if spoken else None,
            "additional_attributes": {"mail_subject": conversation.subject} if conversation.subject else {},
            "custom_attributes": {},
            "can_reply": conversation.can_reply,
            "labels": list(conversation.labels),
            "muted": False,
            "status": conversation.status,
            "priority": conversation.priority,
            "created_at": int(conversation.created_at),
            "timestamp": int(conversation.last_activity_at),
            "last_activity_at": int(conversation.last_activity_at),
        }
