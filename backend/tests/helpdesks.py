"""Each helpdesk's stand-in, as its customers and agents use it. A new helpdesk adds a class here, and to `SCENES`."""

import contextlib
import time
from dataclasses import dataclass

from standins.chatwoot import Chatwoot, running_chatwoot
from standins.chatwoot import server as chatwoot_server
from standins.chatwoot.store import AGENT, OUTGOING
from standins.zendesk import Zendesk, running_zendesk
from standins.zendesk.server import WEBHOOK_SECRET
from standins.zendesk.store import COLLEAGUE, OUR_USER

CONSOLE = "https://countersign.lumen.example"


@dataclass(frozen=True)
class ZendeskScene:
    """`server` has `faults` for the next writes, and `down`. Ids are strings, as in `external`."""

    server: Zendesk
    name = "zendesk"
    waiting = "waiting"  # The status of a ticket that waits for the customer.

    @classmethod
    @contextlib.contextmanager
    def running(cls):
        with running_zendesk() as server:
            server.withheld_seconds = -1  # A change is listed at once.
            server.requests_a_minute = server.exports_a_minute = server.updates_a_minute = 1_000_000
            yield cls(server)

    @property
    def settings(self):
        limits = {f"zendesk_{name}_per_minute": 1_000_000 for name in ("requests", "updates", "exports")}
        more = {"zendesk_verified_channels": "email", "zendesk_webhook_secret": WEBHOOK_SECRET}
        return self.server.settings | limits | more | {"zendesk_poll_seconds": 0.05}

    def tick(self):
        """Later changes differ in their time from those that a poll has seen."""
        self.server.advance(1)

    def opens(self, address, text, *, verified=True, tags=()):
        """An unverified ticket is one that others may read too."""
        self.tick()
        unproven = {} if verified else {"channel": "web", "email_cc_ids": [self.server.user("cc@elsewhere.example")]}
        return str(self.server.open_ticket(address, text, tags=tags, **unproven))

    def sends_only_a_file(self, id):
        self.tick()
        self.server.comment(int(id), self.server.tickets[int(id)]["requester_id"], "", files={"bank.pdf": b"."})

    def writes_again(self, id, text):
        self.tick()
        return str(self.server.write_again(int(id), text))

    def agent_replies(self, id, text, *, public=True):
        self.tick()
        self.server.comment(int(id), COLLEAGUE, text, channel="web", public=public)

    def agent_solves(self, id):
        self.tick()
        self.server.change(int(id), status="solved")

    def agent_changes_the_requester(self, id, address):
        self.tick()
        self.server.change(int(id), requester_id=self.server.user(address))

    def ours(self, id, *, public):
        """The text of each comment that we have posted."""
        with self.server.lock:
            comments = self.server.comments_of(int(id))
        return [each["body"] for each in comments if (each["author_id"], each["public"]) == (OUR_USER, public)]

    def status(self, id):
        status = self.server.tickets[int(id)]["status"]
        return {"new": "open", "pending": "waiting"}.get(status, status)

    def routing(self, id):
        """The team in lower case, the priority and the tags."""
        ticket, names = self.server.tickets[int(id)], {id: name.lower() for name, id in self.server.groups.items()}
        return names.get(ticket["group_id"]), ticket["priority"], set(ticket["tags"])

    def webhook(self, id):
        return self.server.webhook(int(id))


@dataclass(frozen=True)
class ChatwootScene:
    server: Chatwoot
    name = "chatwoot"
    waiting = "snoozed"

    @classmethod
    @contextlib.contextmanager
    def running(cls):
        with running_chatwoot() as server:
            server.requests_a_minute = 1_000_000
            yield cls(server)

    @property
    def settings(self):
        more = {
            "requests_per_minute": 1_000_000,
            "poll_seconds": 0.05,
            "webhook_secret": chatwoot_server.WEBHOOK_SECRET,
        }
        return self.server.settings | {f"chatwoot_{name}": value for name, value in more.items()}

    def conversation(self, id):
        return self.server.conversations[int(id)]

    def opens(self, address, text, *, verified=True, tags=()):
        conversation = self.server.open_conversation(address, text, verified=verified)
        self.server.set_labels(conversation, list(tags), AGENT)
        return str(conversation.id)

    def sends_only_a_file(self, id):
        self.server.customer_writes(self.conversation(id), None)["attachments"] = [{"file_type": "file"}]

    def writes_again(self, id, text):
        """At least a second after their first message."""
        message = self.server.customer_writes(self.conversation(id), text)
        message["created_at"] = int(time.time()) + 1
        return id

    def agent_replies(self, id, text, *, public=True):
        self.server.add_message(self.conversation(id), OUTGOING, text, AGENT, private=not public)

    def agent_solves(self, id):
        self.server.set_status(self.conversation(id), "resolved", AGENT)

    def agent_changes_the_requester(self, id, address):
        """By merging two contacts, which is no activity in the conversation."""
        self.conversation(id).contact = self.server.contact(address)

    def ours(self, id, *, public):
        return self.server.written_by_us(self.conversation(id), public=public)

    def status(self, id):
        status = self.conversation(id).status
        return "solved" if status == "resolved" else status

    def routing(self, id):
        conversation = self.conversation(id)
        return self.server.teams.get(conversation.team_id), conversation.priority, set(conversation.labels)

    def webhook(self, id):
        return self.server.webhook({"event": "message_created", "id": 1, "conversation": {"id": int(id)}})


SCENES = [ZendeskScene, ChatwootScene]
