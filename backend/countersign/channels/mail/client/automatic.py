"""Recognise by its headers and parts the mail that must never be answered (RFC 3834, and the signs it leaves out)."""

import re

from countersign.channels.mail.client import groups
from countersign.channels.mail.client.addresses import Mailbox
from countersign.channels.mail.client.headers import Headers, keyword_of, phrase
from countersign.channels.mail.client.letter import Sign, Trust
from countersign.channels.mail.client.mime import Part
from countersign.channels.mail.client.subject_labels import ABSENCE
from countersign.channels.mail.client.subjects import label_and_rest

_MAIL_SYSTEM = re.compile(r"(?:mail(?:er)?[-_.]?daemon|mdaemon|mail[-_.]?delivery[\w.-]*|bounces?)(?:[-+=][^@]*)?@")
_MAIL_SYSTEM_NAME = re.compile(r"mail(?:er)?[- ](?:delivery (?:sub)?system|delivery service|daemon)", re.IGNORECASE)
_POSTMASTER = re.compile(r"(?:post|mail)[-_.]?master(?:[-+=][^@]*)?@")
_NO_REPLY = re.compile(
    r"(?:^|[-_.+])(?:no[-_.]?reply|do[-_.]?not[-_.]?reply|ne[-_.]?pas[-_.]?repondre|no[-_.]?responder)(?![a-z])"
)
_AUTO_REPLY_HEADERS = ("x-autoreply", "x-autorespond", "x-autoresponder")
_REPORT_TYPES = frozenset(
    f"message/{scope}{kind}" for scope in ("", "global-") for kind in ("delivery-status", "disposition-notification")
)
_REPORT_CLASSES = ("urn:content-classes:dsn", "urn:content-classes:mdn")
_REACTION_TYPE = "text/vnd.google.email-reaction+json"
_GOOGLE_GROUPS = ("@googlegroups.com", "//groups.google.com/")


def sign_of(message: Part, headers: Headers, sender: Mailbox, trust: Trust) -> Sign | None:
    """The strongest sign that a program wrote it."""
    types = {part.media_type for part in message.walk()}
    # A person may attach a report to a question about it.
    holds_a_report = types & _REPORT_TYPES and has_null_return_path(headers)
    is_a_report = (
        headers.keyword("content-type") == "multipart/report" or headers.keyword("content-class") in _REPORT_CLASSES
    )
    if is_a_report or holds_a_report or "x-failed-recipients" in headers:
        return "report"
    if _MAIL_SYSTEM.match(sender.address) or _MAIL_SYSTEM_NAME.fullmatch(sender.name):
        return "mail_system"
    if _POSTMASTER.match(sender.address):
        return "postmaster"
    if groups.is_own(sender.address, trust):
        return "own"
    if _REACTION_TYPE in types or any(
        part.headers.keyword("content-disposition") == "reaction" for part in message.walk()
    ):
        return "reaction"
    return _sign_of_a_responder(headers) or _sign_of_many_recipients(headers, sender, trust) or _weak_sign(headers)


def has_null_return_path(headers: Headers) -> bool:
    return headers.first("return-path").replace(" ", "").startswith("<>")


def _keywords(headers: Headers, name: str) -> set[str]:
    return set(map(keyword_of, headers.all(name))) - {""}


def _has_a_responders_subject(headers: Headers) -> bool:
    return bool(ABSENCE.fullmatch(label_and_rest(phrase(headers.first("subject")))[0]))


def _sign_of_a_responder(headers: Headers) -> Sign | None:
    submitted = _keywords(headers, "auto-submitted") - {"no"}
    precedence = _keywords(headers, "precedence") | _keywords(headers, "x-precedence")
    if (
        submitted - {"auto-generated"}
        or "auto_reply" in precedence
        or any(name in headers and headers.keyword(name) not in ("no", "false") for name in _AUTO_REPLY_HEADERS)
    ):
        return "auto_reply"
    # Help desks put "auto-generated" on what their people write, and Exchange puts it on absence notices.
    is_generated = bool(submitted or precedence & {"bulk", "junk"})
    if is_generated + has_null_return_path(headers) + _has_a_responders_subject(headers) > 1:
        return "auto_reply"
    return "generated" if submitted else None


def _sign_of_many_recipients(headers: Headers, sender: Mailbox, trust: Trust) -> Sign | None:
    is_bulk = bool(_keywords(headers, "precedence") & {"bulk", "junk"})
    is_no_reply = bool(_NO_REPLY.search(sender.address.rpartition("@")[0]))
    can_be_left = _can_be_unsubscribed_from(headers, trust)
    is_a_list = _names_another_list(headers, trust)
    takes_posts = headers.keyword("list-post") not in ("", "no") or "x-original-sender" in headers
    if is_a_list and takes_posts and not groups.own_group(headers, trust):
        return "group"
    if can_be_left and (is_bulk or is_a_list or is_no_reply):
        return "newsletter"
    if is_no_reply:
        return "no_reply"
    if is_bulk:
        return "bulk"
    return "list" if is_a_list or can_be_left else None


def _weak_sign(headers: Headers) -> Sign | None:
    if has_null_return_path(headers):
        return "no_return_path"
    # Exchange puts other values than "All" on ordinary mail to a distribution list.
    if "all" in re.split(r"[\s,]+", ",".join(headers.all("x-auto-response-suppress")).lower()):
        return "no_auto_replies"
    return "subject" if _has_a_responders_subject(headers) else None


def _names_another_list(headers: Headers, trust: Trust) -> bool:
    names = [value for name in groups.NAMING_A_LIST for value in headers.all(name)]
    if groups.own_group(headers, trust):
        return any(not groups.group_named(value, trust) for value in names)
    return bool(names) or "list" in _keywords(headers, "precedence")


def _can_be_unsubscribed_from(headers: Headers, trust: Trust) -> bool:
    """The company's own group adds a way to leave it, which does not count."""
    group = groups.own_group(headers, trust)
    signs_of_the_group = (group.rpartition("@")[2], *_GOOGLE_GROUPS) if group else ()
    return any(
        not any(sign in value.lower() for sign in signs_of_the_group) for value in headers.all("list-unsubscribe")
    )
