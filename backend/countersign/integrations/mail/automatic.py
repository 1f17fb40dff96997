"""Recognise mail that must never be answered (RFC 3834, and the signs that it leaves out)."""

import re

from countersign.integrations.mail import groups
from countersign.integrations.mail.headers import Headers, keyword_of, phrase
from countersign.integrations.mail.letter import Trust

_MAIL_SYSTEM = re.compile(r"(?:mailer[-_.]?daemon|postmaster|bounces?)(?:[-+=][^@]*)?@")
_NO_REPLY = re.compile(
    r"(?:^|[-_.+])(?:no[-_.]?reply|do[-_.]?not[-_.]?reply|ne[-_.]?pas[-_.]?repondre|no[-_.]?responder)(?![a-z])"
)
_AUTO_REPLY_HEADERS = ("x-autoreply", "x-autorespond", "x-autoresponder")
AUTO_REPLY_SUBJECT = re.compile(
    r"(?:auto(?:matic)?[- ]?(?:reply|response)|out of (?:the )?office(?: auto ?reply)?|automatische antwort"
    r"|abwesenheitsnotiz|réponse automatique|respuesta automática|risposta automatica|resposta automática"
    r"|automatisch antwoord|automatiskt svar|autosvar|odpowiedź automatyczna|автоматический ответ"
    r"|自動応答|自动回复|自动答复|自動回覆) ?[:：]",
    re.IGNORECASE,
)
_GOOGLE_GROUPS = ("@googlegroups.com", "//groups.google.com/")


def why_automatic(headers: Headers, sender: str, trust: Trust) -> str | None:
    if headers.keyword("content-type") == "multipart/report" or "x-failed-recipients" in headers:
        return "It is a bounce or a delivery report."
    if _MAIL_SYSTEM.match(sender):
        return "It comes from a mail system, not a person."
    if groups.is_own(sender, trust):
        return "It comes from one of the company's own addresses."
    if _is_auto_reply(headers):
        return "It is an automatic reply, or was written by a program."
    if has_null_return_path(headers):
        return "It has an empty return path, which asks for no answer."
    if _NO_REPLY.search(sender.rpartition("@")[0]):
        return "It comes from a no-reply address."
    if _keywords(headers, "precedence") & {"bulk", "junk"}:
        return "It is bulk mail."
    if _is_from_a_list(headers, trust):
        return "It comes from a mailing list."
    return None


def is_from_our_form(sender: str, reply_to: tuple[str, ...], trust: Trust) -> bool:
    ours = tuple(f"@{own.rpartition('@')[2]}" for own in trust.own_addresses)
    return sender.endswith(ours) and any(not address.endswith(ours) for address in reply_to)


def has_null_return_path(headers: Headers) -> bool:
    return headers.first("return-path").replace(" ", "").startswith("<>")


def _keywords(headers: Headers, name: str) -> set[str]:
    return set(map(keyword_of, headers.all(name))) - {""}


def _is_auto_reply(headers: Headers) -> bool:
    # Exchange puts other values than "All" on ordinary mail to a distribution list.
    suppressed = re.split(r"[\s,]+", ",".join(headers.all("x-auto-response-suppress")).lower())
    return bool(
        _keywords(headers, "auto-submitted") - {"no"}
        or any(name in headers and headers.keyword(name) not in ("no", "false") for name in _AUTO_REPLY_HEADERS)
        or "auto_reply" in _keywords(headers, "precedence") | _keywords(headers, "x-precedence")
        or "all" in suppressed
        or AUTO_REPLY_SUBJECT.match(phrase(headers.first("subject")))
    )


def _is_from_a_list(headers: Headers, trust: Trust) -> bool:
    group = groups.own_group(headers, trust)
    if not group:
        return "list" in _keywords(headers, "precedence") or any(
            name.startswith("list-") or name == "mailing-list" for name in headers.fields
        )
    if any(not groups.group_named(value, trust) for name in groups.NAMING_A_LIST for value in headers.all(name)):
        return True
    # A group replaces a newsletter's `List-Id`, but may leave its way to unsubscribe.
    signs_of_the_group = (group.rpartition("@")[2], *_GOOGLE_GROUPS)
    return any(
        not any(sign in value.lower() for sign in signs_of_the_group) for value in headers.all("list-unsubscribe")
    )
