"""Write text so that Chatwoot shows it as it is.

Chatwoot runs outgoing text through Liquid, looks in it for mentions, and shows it as Markdown. A backslash defeats all
three. Some of its channels pass the backslashes on, so there is one only where a character could mean something.
"""

import re

_ACTIVE = re.compile(
    r"""
      [\\`*\[\]<|~]
    | (?<![^\W_])_ | _(?![^\W_])  # Inside a word it is no emphasis.
    | &(?=\#?\w{1,32};)
    | (?<=\{)[{%]                 # Liquid
    | (?<=mention):(?=//)
    | ^[#>+=:-]                   # A heading, quotation, list, rule or table
    """,
    re.VERBOSE,
)
_NUMBERED = re.compile(r"^(\d{1,9})(?=[.)](?:\s|$))")


def inert(text: str) -> str:
    """Lines lose the space around them, which would make code of them or break them."""
    lines = (_ACTIVE.sub(r"\\\g<0>", line.strip()) for line in text.splitlines())
    return "\n".join(_NUMBERED.sub(r"\1\\", line) for line in lines)
