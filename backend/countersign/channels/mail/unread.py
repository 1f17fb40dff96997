"""What the agent is given of a message, and whether the request may be in the part that it is not given."""

import re
from dataclasses import dataclass

from countersign.channels.mail import covering_notes
from countersign.channels.mail.client import history, subjects
from countersign.channels.mail.client.letter import Letter
from countersign.channels.mail.letters import Arrival
from countersign.channels.mail.threads import Earlier
from countersign.domain.footers import without_notices
from countersign.language.cleaning import is_a_devices_signature
from countersign.language.follow_ups import gist_of
from countersign.language.notices import may_want_something
from countersign.records.messages import MAX_TEXT

NO_TEXT = "The message has no text of its own."
ONLY_A_NOTE = "What it is about is in a file or in quoted mail, which the agent does not read."
TOO_LONG = f"The text is over the limit of {MAX_TEXT:,} characters. The whole of it is attached."
IN_THE_HISTORY = "The sender may have written among the quoted mail, which the agent does not read."

_LINES_OF_A_SIGNATURE = 4


@dataclass(frozen=True)
class Reading:
    text: str
    why_for_a_person: str | None
    has_unread_text: bool  # Then the agent may work a request in `text`, and may not find that there is none.


def of_a_first_message(arrival: Arrival) -> Reading:
    letter = arrival.letter
    # Some people write it all in the subject.
    text = letter.text or ("" if letter.quoted or letter.attachments else arrival.fresh_subject or "")
    why = (
        _why_unfit(arrival, text)
        or (ONLY_A_NOTE if covering_notes.opens_with_one(letter) else None)
        or (IN_THE_HISTORY if _goes_on_below_pasted_mail(letter) else None)
    )
    has_unread_subject = bool(letter.subject) and arrival.fresh_subject is None
    return Reading(text, why, bool(letter.quoted or letter.attachments) or has_unread_subject)


def of_a_follow_up(arrival: Arrival, earlier: Earlier) -> Reading:
    letter = arrival.letter
    added = subjects.added_to(letter.subject, earlier.subjects)
    text = "\n\n".join(filter(None, [added, letter.text]))
    if why := _why_unfit(arrival, letter.text and text):
        return Reading(text, why, has_unread_text=True)
    if not added and covering_notes.follows_up_with_one(letter):
        return Reading(text, ONLY_A_NOTE, has_unread_text=True)
    typed = _typed_into_history(letter, earlier)
    if typed and (may_want_something(typed) or _says_nothing(text)):
        return Reading(text, IN_THE_HISTORY, has_unread_text=True)
    return Reading(text, None, bool(typed) or (bool(added) and not _says_nothing(added)))


def _why_unfit(arrival: Arrival, text: str) -> str | None:
    unfit = TOO_LONG if len(text) > MAX_TEXT else None if text else NO_TEXT
    return arrival.why_for_a_person or arrival.letter.automatic or unfit


def _says_nothing(text: str) -> bool:
    gist = gist_of(text, was_asked=False, was_finished=True)
    return not (gist.asks or gist.gives_an_account)


def _typed_into_history(letter: Letter, earlier: Earlier) -> str:
    words = without_notices(history.quoted_words(letter.quoted))
    known = [*map(without_notices, earlier.texts), *earlier.texts, *earlier.subjects, letter.text, letter.sender_name]
    lines = history.new_lines(words, known) if words.strip() else []
    return "\n".join(line for line in lines if not is_a_devices_signature(line))


def _goes_on_below_pasted_mail(letter: Letter) -> bool:
    """It is no reply or forward, yet quotes someone else's mail and is signed below that."""
    if not letter.quoted or letter.references or subjects.is_inherited(letter.subject):
        return False
    ending = " ".join([line for line in letter.quoted.splitlines() if line][-_LINES_OF_A_SIGNATURE:])
    names = set(re.findall(r"\w{2,}", letter.sender_name))
    is_signed_below = not names.isdisjoint(re.findall(r"\w+", ending)) or letter.text.endswith((":", "："))
    return is_signed_below and history.first_author(letter.quoted) != letter.sender
