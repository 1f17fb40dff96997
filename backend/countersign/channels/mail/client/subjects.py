"""Tell what a sender typed in a subject from what programs put there."""

import re
from collections.abc import Iterable

from countersign.channels.mail.client.composing import is_reply_or_forward
from countersign.language.catalogue import FILES, catalogue_for

# As in [EXTERNAL], [Ticket #123] and ***SPAM***. A longer one may be the sender's own words.
_TAG = re.compile(r"\[(?:[^\s\[\]]++|[^\[\]]{0,30}\d[^\[\]]{0,10}|(?i:ext|caution|spam)[^\[\]]{0,30})\]:?|\*+\w+\*+")
_UP_TO_A_COLON = re.compile(r"[^:：]*+[:：]\s*")
_LABEL = re.compile(r"([^:：]{1,50}?)\s?(?:[:：]|\s[-–]\s)\s*(.*)")
_MOST_MARKS = 30
_SHORTEST_CUT_SUBJECT = 30
# What our replies are called when they cannot take the sender's subject.
_OUR_SUBJECT = re.compile(
    "|".join(
        rf"{re.escape(words.sentences['mail.subject'].partition(' (')[0])}(?: \(\w+ \d+\))?"
        rf"|\A{re.escape(words.say('mail.no_subject'))}\Z"
        for words in map(catalogue_for, FILES)
    )
)


def bare(subject: str) -> str:
    """Without tags, and without "Re:" and "Fwd:" in any language."""
    subject = " ".join(_TAG.sub(" ", subject).split())
    for _ in range(_MOST_MARKS):
        if not is_reply_or_forward(subject):
            break
        subject = _UP_TO_A_COLON.sub("", subject, count=1)
    return subject


def is_inherited(subject: str, *, answers_mail: bool = False) -> bool:
    """It is marked as that of a reply or a forward. In an answer, any one word before a colon may be such a mark."""
    return is_reply_or_forward(subject) or (answers_mail and len(label_and_rest(subject)[0].split()) == 1)


def label_and_rest(subject: str) -> tuple[str, str]:
    """As in "Read: Invoice". The label is empty if there is none."""
    found = _LABEL.fullmatch(" ".join(_TAG.sub(" ", subject).split()))
    return (found[1], found[2]) if found else ("", subject)


def added_to(subject: str, earlier: Iterable[str]) -> str:
    """What the subject says that the earlier ones of its thread did not."""
    added = bare(subject)
    for old in sorted(set(map(bare, earlier)) - {""}, key=len, reverse=True):
        was_cut = len(added) >= _SHORTEST_CUT_SUBJECT and old.startswith(added.rstrip(".… "))
        added = "" if was_cut else re.sub(rf"(?<!\w){re.escape(old)}(?!\w)", " ", added, flags=re.IGNORECASE)
    added = bare(_OUR_SUBJECT.sub(" ", added))
    return added if re.search(r"\w", added) else ""
