"""Picks the words of a message that a colleague would quote to say what it asks."""

import re

from countersign.language.cleaning import own_words, sentences

_LONGEST_QUOTE = 280
_ASKS = re.compile(
    r"[?？]|\b(?:please|pls|kindly|(?:can|could|would) you|(?:i|we)(?:['’]d like| would like| want| need)"
    r"|bitte|möchten?|merci de|veuillez|souhait\w+|por favor|quer\w+mos|quiero|per favore|vorre\w+|graag)\b",
    re.IGNORECASE,
)


def asking_words(message: str) -> str:
    """A short message whole. Of a long one, the sentences that ask, with a mark for each gap."""
    *earlier, last = dict.fromkeys(sentences(own_words(message)) or [""])
    # A subject line has no full stop, and would run into the first sentence.
    said = [*(f"{each} /" if each[-1].isalnum() else each for each in earlier), last]
    quote = " ".join(said)
    if len(quote) > _LONGEST_QUOTE and any(map(_ASKS.search, said)):
        quote = re.sub("…(?: …)+", "…", " ".join(each if _ASKS.search(each) else "…" for each in said))
    return quote if len(quote) <= _LONGEST_QUOTE else f"{quote[:_LONGEST_QUOTE].rsplit(' ', 1)[0]} …"
