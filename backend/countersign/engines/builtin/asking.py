"""Tells by its form alone whether a sentence asks for something, or only tells of something."""

import re

_FEWEST_WORDS = 3
_ASKS = re.compile(
    r"\?|\b(?:please|pls|plz|kindly|(?:can|could|would|will) (?:you|u)|(?:i|we)(?:['’]d| would)(?: also)? like"
    r"|(?:i|we)(?: also)? (?:want|need)|wants|asks|requests|would like)\b"
    r"|^(?:and |also,? )*(?:can|could|how|what|when|where|why|is there)\b",
    re.IGNORECASE,
)
_VERBS = """add bill block bring bump cancel change charge close credit cut deactivate delete disable downgrade drop end
extend freeze get give go increase keep knock lower make move pause put raise reactivate reduce refund reimburse remove
restore resume return reverse scrap send set stop suspend switch take tell terminate turn undo upgrade""".split()
_ORDERS = re.compile(
    rf"(?:^|, |\b(?:so|then) )(?:(?:and|also|just|now|then),? )*(?:{'|'.join(_VERBS)}) (?!no)", re.IGNORECASE
)


def asks(sentence: str) -> bool:
    """A subject line of a word or two asks nothing that the message does not."""
    return len(sentence.split()) >= _FEWEST_WORDS and bool(_ASKS.search(sentence) or _ORDERS.search(sentence))
