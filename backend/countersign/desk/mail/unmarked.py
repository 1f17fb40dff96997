"""Recognises by their words the notices that carry no header to say what they are."""

import re
from collections.abc import Sequence
from dataclasses import replace

from countersign.engines.builtin.prose import own_words
from countersign.integrations.mail import subject_labels, subjects
from countersign.integrations.mail.letter import NO_PERSON_WROTE_IT, Letter, Sign
from countersign.language import notices

MOST_READ = 5000


def with_the_sign_of_its_words(letter: Letter) -> Letter:
    if letter.sign in NO_PERSON_WROTE_IT or letter.sign == "own" or len(letter.text) > MOST_READ:
        return letter
    return replace(letter, sign=_sign_in_words(letter) or letter.sign)


def _sign_in_words(letter: Letter) -> Sign | None:
    label, rest = subjects.label_and_rest(letter.subject)
    text = without_subjects(letter.text, [rest])
    is_labelled_a_receipt = bool(subject_labels.RECEIPT.fullmatch(label))
    if notices.is_a_receipt(text, is_labelled=is_labelled_a_receipt) and (text.strip() or not letter.attachments):
        return "receipt"
    if notices.is_a_reaction(text, letter.sender_name):
        return "reaction"
    is_labelled_a_bounce = bool(subject_labels.BOUNCE.fullmatch(label or rest))
    if signs := notices.signs_of_a_bounce(text, is_labelled=is_labelled_a_bounce):
        if letter.sign in ("postmaster", "no_return_path", "no_reply", "generated") or signs > 2:
            return "mail_system"
        if signs > 1 or is_labelled_a_bounce:
            return "like_a_bounce"
    is_labelled = bool(subject_labels.ABSENCE.search(letter.subject))
    # "Pause our plan" above "I am away until March" is a request.
    has_own_subject = not (is_labelled or label or subjects.is_inherited(letter.subject))
    if not has_own_subject and notices.only_tells_of_an_absence(
        own_words(letter.text), is_labelled=is_labelled or letter.sign is not None
    ):
        return "auto_reply"
    return None


def without_subjects(text: str, repeated_subjects: Sequence[str]) -> str:
    """A notice repeats a subject in quotation marks, or after a label."""
    for subject in set(map(subjects.bare, repeated_subjects)) - {""}:
        text = re.sub(rf"""([:："“„«'(]\s?){re.escape(subject)}""", r"\1", text)
    return text
