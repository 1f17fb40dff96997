"""The routes under /api/v2."""

from dataclasses import dataclass

from standins.zendesk.access import Access
from standins.zendesk.help_center import HelpCenter
from standins.zendesk.store import Object, Query, Refused, as_cursor, from_cursor, not_found, page_of
from standins.zendesk.tickets import Tickets

_LARGEST_EXPORT = 1000
_NOBODY = {"id": None, "name": "Anonymous user", "email": "invalid@example.com", "role": "end-user"}


@dataclass
class Api(Tickets, HelpCenter, Access):
    withheld_seconds: int = 60

    def read(self, path: str, query: Query, caller: int | None) -> Object:
        match path.removesuffix(".json").split("/"):
            case ["users", "me"]:
                return {"user": self.users[caller] if caller else _NOBODY}
            case ["help_center", *_] if not path.endswith(".json"):
                raise Refused(415, "UnsupportedMediaType", "Unsupported media type")
            case ["help_center", "locales"]:
                return {"locales": self.locales, "default_locale": self.locales[0]}
            case ["help_center", locale, "articles"]:
                return self.list_articles(locale, query, caller)
            case _ if not caller:
                raise _unknown_caller()
            case ["incremental", "tickets", "cursor"]:
                return self._export(query, caller)
            case ["tickets", id]:
                return {"ticket": self.ticket(int(id))}
            case ["tickets", id, "comments"]:
                return self._comments(self.ticket(int(id)), query)
            case ["tickets", id, "audits"]:
                return page_of("audits", self.audits[self.ticket(int(id))["id"]], query)
            case ["users", "show_many"]:
                ids = [int(id) for id in query["ids"].split(",")]
                if len(ids) > 100:
                    raise Refused(400, "TooManyValues", "At most 100 ids are allowed")
                return {"users": [self.users[id] for id in ids if id in self.users]}
            case ["users", id] if int(id) in self.users:
                return {"user": self.users[int(id)]}
            case ["groups"]:
                groups = [{"id": id, "name": name, "deleted": False} for name, id in self.groups.items()]
                return page_of("groups", groups, query)
        raise not_found()

    def write(self, method: str, path: str, body: Object, caller: int | None) -> Object:
        if not caller:
            raise _unknown_caller()
        match method, path.removesuffix(".json").split("/"):
            case "PUT", ["tickets", id]:
                ticket = self._to_update(int(id), body["ticket"])
                return {"audit": self.update(ticket["id"], body["ticket"], caller, "api"), "ticket": ticket}
            case _, ["tickets", id, "tags"]:
                ticket = self._to_update(int(id), body)
                kept = [] if method == "POST" else [tag for tag in ticket["tags"] if tag not in body["tags"]]
                tags = sorted(kept if method == "DELETE" else kept + body["tags"])
                self.update(ticket["id"], {"tags": tags}, caller, "api")
                return {"tags": tags}
        raise not_found()

    def _to_update(self, id: int, asked: Object) -> Object:
        ticket = self.ticket(id)
        self.spend("updates", self.updates_a_minute)
        self.spend(f"updates of {id}", self.updates_of_a_ticket, 600)
        # The stamp is in whole seconds, so it misses a change within the same one.
        if asked.get("safe_update") and asked.get("updated_stamp") != ticket["updated_at"]:
            raise Refused(409, "UpdateConflict", "Safe Update prevented the update due to outdated ticket data.")
        return ticket

    def _export(self, query: Query, caller: int) -> Object:
        if self.users[caller]["role"] != "admin":
            raise Refused(403, "Forbidden", "You do not have access to this page.")
        self.spend("exports", self.exports_a_minute)
        newest = int(self.now) - self.withheld_seconds
        after = from_cursor(query["cursor"]) if "cursor" in query else (int(query["start_time"]), 0)
        if "cursor" not in query and after[0] > newest:
            raise Refused(422, "StartTimeTooRecent", "start_time must be at least a minute in the past")
        scope = query.get("support_type_scope", "agent")
        places = sorted(
            place
            for id, ticket in self.tickets.items()
            if after < (place := (ticket["generated_timestamp"], id)) < (newest, 0)
            and scope in ("all", ticket["support_type"])
        )
        page = places[: min(int(query.get("per_page", _LARGEST_EXPORT)), _LARGEST_EXPORT)]
        return {
            "tickets": [self.tickets[id] for _, id in page],
            "after_cursor": as_cursor(*page[-1]) if page else None,
            "end_of_stream": len(page) == len(places),
        }

    def _comments(self, ticket: Object, query: Query) -> Object:
        page = page_of("comments", self.comments_of(ticket["id"]), query)
        if query.get("include_inline_images") != "true":
            for comment in page["comments"]:
                comment["attachments"] = [each for each in comment["attachments"] if not each["inline"]]
        if query.get("include") == "users":  # It is promised only for those who are copied in.
            page["users"] = [self.users[id] for id in ticket.get("email_cc_ids", [])]
        return page


def _unknown_caller() -> Refused:
    return Refused(401, "Couldn't authenticate you", "Couldn't authenticate you")
