"""Look into quoted history: who wrote it, and whether it holds words that nobody has said before."""

import re
from collections.abc import Iterable, Iterator

from countersign.channels.mail.client import groups
from countersign.channels.mail.client.quote_phrases import LABEL
from countersign.channels.mail.client.quoting import ADDRESS, framing_lines

_MARKS = re.compile(r"^[>＞\s]+")
_HIDDEN = re.compile(r"<!--[^<>]*+>")
# Programs rewrite links and addresses, and put a name in the place of an image.
_NOT_WORDS = re.compile(r"(?:https?://|mailto:|cid:)\S++|\[image:[^\[\]]*+\]|(?<![\w.+-])[\w.+-]++@[\w.-]++")
_WORD = re.compile(r"[^\W_]+")
_RUN = 3
_LINES_OF_A_HEADING = 12


def first_author(quoted: str) -> str | None:
    """The address of whoever wrote the topmost quoted message, if its heading gives one."""
    lines = _unmarked(quoted)[:_LINES_OF_A_HEADING]
    heading = [line for line, frames in zip(lines, framing_lines(lines), strict=True) if frames]
    labelled = [(label.lastgroup, line) for line in heading if (label := LABEL.match(line))]
    senders = [line for kind, line in labelled if kind == "sender"]
    found = ADDRESS.search(senders[0] if senders else " ".join(heading))
    return found[0].lower().rstrip(".") if found else None


def quoted_words(quoted: str) -> str:
    """The history without its marks, and without the lines that introduce each message."""
    lines = _unmarked(_HIDDEN.sub("", quoted))
    lines = lines[: groups.start_of_footer(lines)]
    return "\n".join("" if frames else line for line, frames in zip(lines, framing_lines(lines), strict=True))


def new_lines(words: str, known: Iterable[str]) -> list[str]:
    """The lines that are in none of the known texts, however a program has wrapped them."""
    runs: set[tuple[str, ...]] = set()
    for text in known:
        runs.update(_runs(_words(text)))
        runs.update(map(_words, text.splitlines()))
    lines = [(line, found) for line in words.splitlines() if (found := _words(line))]
    neighbours = [(), *(found for _, found in lines), ()]
    return [
        line
        for place, (line, found) in enumerate(lines)
        if not _is_known(found, neighbours[place], neighbours[place + 2], runs)
    ]


def _is_known(
    line: tuple[str, ...], above: tuple[str, ...], below: tuple[str, ...], runs: set[tuple[str, ...]]
) -> bool:
    if len(line) >= _RUN:
        return runs.issuperset(_runs(line))
    return not runs.isdisjoint([line, (*above, *line)[-_RUN:], (*line, *below)[:_RUN]])


def _runs(words: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    return (words[start : start + _RUN] for start in range(len(words) - _RUN + 1))


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(_NOT_WORDS.sub(" ", text).casefold()))


def _unmarked(quoted: str) -> list[str]:
    return [" ".join(_MARKS.sub("", line).split()) for line in quoted.splitlines()]
