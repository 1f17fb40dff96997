"""Write a body out as the two texts of a letter."""

import html
import re

from countersign.channels.mail.client.quoting import quoted_lines
from countersign.channels.mail.client.rendering import Body

_EMPTY_LINES = re.compile(r"\n{3,}")
_STILL_AN_ENTITY = re.compile(r"&(?=[#a-z])", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,8};")
_ANGLE_BRACKET = re.compile("[<>＜＞﹤﹥≮≯]")
_NO_WORD = re.compile(r"[\W_]+")
_SHORTEST_PREVIEW, _LONGEST_PREVIEW = 15, 2000
_PADDING = re.compile("[\xad\u034f\u200b-\u200d\u2060\ufeff]")


def text_and_quoted(body: Body, end: int) -> tuple[str, str]:
    """What the sender wrote this time, and all the rest. Lines from `end` on are not the sender's."""
    is_quoted = [*quoted_lines(body.lines[:end]), *[True] * (len(body.lines) - end)]
    lines: dict[bool, list[str]] = {False: [], True: []}
    for line, quoted in zip(body.lines, is_quoted, strict=True):
        lines[quoted].append(line)
        lines[not quoted].append("")
    asides: dict[bool, dict[str, None]] = {False: {}, True: {}}
    opening = _letters_of("".join(body.lines).lstrip()[:_LONGEST_PREVIEW])
    for hidden in body.hidden:
        if not (unseen := _without_previews(hidden.text, opening)):
            continue
        # Hidden text belongs to the history only when it has history on both sides.
        within_history = 0 < hidden.line < len(is_quoted) and is_quoted[hidden.line - 1] and is_quoted[hidden.line]
        asides[hidden.quoted or within_history][_as_comment(unseen)] = None
    return _joined([*lines[False], "", *asides[False]]), _joined([*lines[True], "", *asides[True]])


def _without_previews(hidden: str, opening: str) -> str:
    """Mail programs and gateways repeat a message's first words for the inbox's list. That hides nothing."""

    def is_a_preview(line: str) -> bool:
        letters = _letters_of(line)
        return len(letters) >= _SHORTEST_PREVIEW and letters in opening

    return "\n".join(line for line in hidden.split("\n") if not is_a_preview(line)).strip()


def _letters_of(text: str) -> str:
    return _NO_WORD.sub("", text)


def _joined(lines: list[str]) -> str:
    return _EMPTY_LINES.sub("\n\n", "\n".join(lines)).strip()


def _as_comment(hidden: str) -> str:
    """The guard holds a comment to its rules for hidden text, and the console marks it.

    No spelling of ">" stays in it, so it cannot end early. Nor does the padding of a preheader.
    """
    text = _PADDING.sub("", _ENTITY.sub(lambda entity: html.unescape(entity[0]), hidden))
    text = _STILL_AN_ENTITY.sub("& ", _ANGLE_BRACKET.sub(" ", text))
    words = "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))
    return f"<!-- {words} -->"
