"""Recognise "See attached, thanks". The agent, which reads nothing else, would answer that it asks for nothing."""

import re

from countersign.channels.mail.client.letter import Letter
from countersign.language.cleaning import own_words

_LONGEST_NOTE = 5000  # With its signature and legal footer.
_WORD = re.compile(r"[^\W_]+")
_THANKS = re.compile(r"thank|thx|cheers", re.IGNORECASE)
_POINTING = frozenset(
    "above attach attached attaching attachment attachments below document documents enclosed file files forward"
    " forwarded forwarding fyi image pdf photo photos picture pictures screenshot screenshots see".split()
)
_PLEASANTRIES = frozenset(
    "a advance advise again an and any are as at can check could email find following for have help here i in into is"
    " it look lot m mail many me message much my news on one our out please pls requested s so sort take thank thanks"
    " the these this thx to up update updates us very we with would you your".split()
)


def opens_with_one(letter: Letter) -> bool:
    """For a message that joins no ticket, so that its history is news to us too."""
    return _words_of_a_note(letter) is not None


def follows_up_with_one(letter: Letter) -> bool:
    """Most replies have history, and many a logo, so "Thanks!" and "Any news?" are no covering notes here."""
    words = _words_of_a_note(letter)
    if words is None:
        return False
    return bool(words & _POINTING) if words else bool(letter.attachments) and not _THANKS.search(letter.text)


def _words_of_a_note(letter: Letter) -> set[str] | None:
    """Without greeting and signature. None if the text says more than a note does, or nothing came with it."""
    if not (letter.attachments or letter.quoted) or len(letter.text) > _LONGEST_NOTE:
        return None
    # A signature is only known as one below some other line. There "Thanks, it came" would pass for one too.
    first_line = own_words(letter.text).partition("\n")[0]
    said = own_words(f"_\n{letter.text}") + " " + first_line.partition(",")[2]
    words = set(_WORD.findall(said.lower())) - set(_WORD.findall(letter.sender_name.lower()))
    return words if words <= _POINTING | _PLEASANTRIES else None
