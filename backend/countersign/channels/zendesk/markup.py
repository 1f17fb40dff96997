"""Writes text as the HTML of a comment, in which it can be neither markup nor a placeholder."""

import html
import re

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
# Zendesk expands {{...}} and {%...%}. An entity or an invisible character between the two may not survive its cleaning.
_MAY_OPEN_A_PLACEHOLDER = re.compile(r"""\{(?![A-Za-z0-9 "'}])""")
_SPACES_THAT_COLLAPSE = re.compile(r"^ | (?= )", re.MULTILINE)


def as_html(text: str) -> str:
    text = _MAY_OPEN_A_PLACEHOLDER.sub("{ ", _CONTROLS.sub("", text))
    return _SPACES_THAT_COLLAPSE.sub("&nbsp;", html.escape(text)).replace("\n", "<br>")
