"""The part of a long ticket that a model is shown."""

from countersign.language.cleaning import own_words

# People say what they want at the top, and who they are at the bottom.
_HEAD_CHARACTERS, _TAIL_CHARACTERS = 7000, 3000


def excerpt_for_model(ticket: str) -> str:
    if (left_out := len(ticket) - _HEAD_CHARACTERS - _TAIL_CHARACTERS) > 0:
        return f"{ticket[:_HEAD_CHARACTERS]}\n[{left_out} characters left out]\n{ticket[-_TAIL_CHARACTERS:]}"
    return ticket


def leaves_words_out(ticket: str) -> bool:
    """Whether a model is not shown all that the writer says. Quoted mail and footers do not count."""
    if len(ticket) <= _HEAD_CHARACTERS + _TAIL_CHARACTERS:
        return False
    said, shown = own_words(ticket), own_words(excerpt_for_model(ticket))
    return len(said) > len(shown) or any(line not in shown for line in said.splitlines())
