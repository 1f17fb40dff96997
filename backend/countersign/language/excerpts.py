"""The part of a long ticket that a model is shown."""

from countersign.language.cleaning import own_words

# People say what they want at the top, and who they are at the bottom.
_TICKET_HEAD, _TICKET_TAIL = 4000, 2000


def shown_of(ticket: str) -> str:
    if (left_out := len(ticket) - _TICKET_HEAD - _TICKET_TAIL) > 0:
        return f"{ticket[:_TICKET_HEAD]}\n[{left_out} characters left out]\n{ticket[-_TICKET_TAIL:]}"
    return ticket


def leaves_words_out(ticket: str) -> bool:
    """Whether a model is not shown all that the writer says. Quoted mail and footers do not count."""
    if len(ticket) <= _TICKET_HEAD + _TICKET_TAIL:
        return False
    said, shown = own_words(ticket), own_words(shown_of(ticket))
    return len(said) > len(shown) or any(line not in shown for line in said.splitlines())
