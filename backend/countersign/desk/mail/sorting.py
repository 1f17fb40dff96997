"""Decides whether a message is plainly no request. Only then is it kept with nobody reading it."""

from dataclasses import replace

from countersign.company import directory
from countersign.desk.mail import forms, unmarked
from countersign.desk.mail.threads import Earlier
from countersign.integrations.mail import subject_labels, subjects
from countersign.integrations.mail.domains import organisation_of
from countersign.integrations.mail.letter import NO_PERSON_WROTE_IT, Letter, Sign
from countersign.language import notices
from countersign.postgres.pools import Connection

# People's own programs set these, and they say nothing of who else got the message.
_ALWAYS_READ: frozenset[Sign] = frozenset({"no_return_path", "no_auto_replies", "subject", "like_a_bounce", "form"})


def in_its_thread(letter: Letter, earlier: Earlier) -> Letter:
    """A responder keeps the thread's subject and puts "Out of office" or the like beside it, or writes only that."""
    if letter.sign in NO_PERSON_WROTE_IT:
        return letter
    added = subjects.added_to(letter.subject, earlier.subjects)
    label = subject_labels.ABSENCE.search(added)
    is_a_responders = label and (added != subjects.bare(letter.subject) or label[0] == added)
    if is_a_responders and not notices.may_want_something(f"{added}\n{_said(letter, earlier)}"):
        return replace(letter, sign="auto_reply")
    return letter


async def may_be_a_request(conn: Connection, letter: Letter, earlier: Earlier | None, *, answers_us: bool) -> bool:
    """`earlier` is given if the sender is on a ticket's thread."""
    if letter.sign is None or letter.sign in _ALWAYS_READ:
        return True
    if letter.sign == "newsletter":
        # Some firms' groups and sales tools mark a person's mail in the same way.
        is_a_request = notices.speaks_as_a_customer(_said(letter, earlier))
        return bool(earlier) or (is_a_request and await directory.has_anyone_at(conn, organisation_of(letter.sender)))
    if letter.sign in NO_PERSON_WROTE_IT:
        return False
    if letter.sign == "own":
        return not answers_us and forms.is_an_entry(letter)
    text = _said(letter, earlier)
    if earlier:
        # A help desk sends receipts, and marks what its people write in the same way.
        return letter.sign in ("group", "list") or earlier.began_marked or notices.may_want_something(text)
    if answers_us:
        return letter.sign in ("group", "list") or notices.may_want_something(text)
    if notices.speaks_as_a_customer(text) or forms.is_an_entry(letter):
        return True
    if letter.sign == "group":
        return await directory.has_anyone_at(conn, organisation_of(letter.sender))
    return await directory.knows_address(conn, letter.sender)


def _said(letter: Letter, earlier: Earlier | None) -> str:
    return unmarked.without_subjects(letter.text[: unmarked.MOST_READ], earlier.subjects if earlier else [])
