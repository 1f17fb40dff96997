"""Tell the lines that the sender wrote this time from quoted history and forwarded messages."""

import re

from countersign.channels.mail.client.quote_phrases import BANNER, LABEL, OPENING, PROSE, WROTE

_LONGEST_INTRODUCTION = 300
_MOST_WRAPPED_LINES = 3
_FEWEST_HEADERS, _MOST_HEADER_LINES = 3, 12
_NARROWEST_WRAP = 60
_MARKED = re.compile(r"[>＞](?!=|From )")  # An mbox file writes ">From" for a line that starts with "From".
_RULE = re.compile(r"[-_=]{5,}")
ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]++@[\w.-]++")
_NAMED_ADDRESS = re.compile(r"[<(\[] ?(?:mailto:)?[\w.+-]++@[\w.-]++ ?[<>)\]]")  # As in Jane <jane@example.com>.
_ANY_BANNER = re.compile(r"[-_=—]{2,}+ ?[^\W\d_][^-_=—@]{2,60}+[-_=—]{2,}+ ?")
_ANY_LABEL = re.compile(r"\*?[^\W\d][^:：@<]{0,24}[:：]")
_RUN_ON = re.compile(r"(?:-{2,} )?(On .{10,200}?> ?wrote)(?:: .+| -{2,}.*)")
_BETWEEN_ARROWS = re.compile(r">>> [^>].* >>>")
_WRITER_IN_NOTES = re.compile(r"[^\W\d][@/]\w")  # An address, or a name such as Jane Doe/Acme.
_DATE = re.compile(r"(?<![\d$€£])(?:(?:19|20)\d\d|\d\d?[./-]\d\d?[./-]\d\d)(?!\d)")
_TIME = re.compile(r"(?<![\d$€£.])\d\d?[:.h]\d\d(?:\.\d\d(?![\d.]))?(?![\d.])")
_LOWER_CASE_WORD = re.compile(r"(?<!\S)[a-z]{3}")
_INVISIBLE = re.compile("[\u200b-\u200f\u202a-\u202e\u2066-\u2069]")


def quoted_lines(lines: list[str]) -> list[bool]:
    """For each line, whether it is quoted or introduces a quote."""
    lines = [" ".join(_INVISIBLE.sub("", line[: 2 * _LONGEST_INTRODUCTION]).split()) for line in lines]
    quoted = [_is_marked(lines, number) for number in range(len(lines))]
    written = [number for number, line in enumerate(lines) if line]
    banners = []
    for place, (number, following) in enumerate(zip(written, [*written[1:], None], strict=False)):
        if _starts_bare_headers([lines[each] for each in written[place : place + _MOST_HEADER_LINES]]):
            _mark(quoted, _with_rule_above(lines, number), len(lines))
            break
        if quoted[number]:
            continue
        marks_follow = following is not None and quoted[following]
        start: int | None = number
        if BANNER.fullmatch(lines[number]) or _is_banner_above_headers(lines, number, following):
            banners.append((number, following))
            continue
        if _starts_headers(lines, number) or _starts_other_headers(lines, number) or _runs_on(lines[number]):
            marks_follow = False
        elif not _is_wrapped_quote(lines, quoted, number):
            start = _start_of_attribution(lines, quoted, number, marks_follow)
        if start is not None:
            # With no marks, nothing tells where the old message ends.
            _mark(quoted, _with_rule_above(lines, start), number + 1 if marks_follow else len(lines))
    for number, following in banners:
        if not quoted[number]:
            _mark(quoted, number, following if following is not None and quoted[following] else len(lines))
    return quoted


def framing_lines(lines: list[str]) -> list[bool]:
    """For each line of history without its marks, whether a program wrote it to introduce a message."""
    lines = [_INVISIBLE.sub("", line[: 2 * _LONGEST_INTRODUCTION]) for line in lines]
    framing, unquoted = [False] * len(lines), [False] * len(lines)
    for number, line in enumerate(lines):
        if BANNER.fullmatch(line) or _ANY_BANNER.match(line) or LABEL.match(line) or _runs_on(line):
            framing[number] = True
        if _is_between_arrows(line):
            framing[number] = True
        if _are_labelled_without_colons(block := lines[number : number + 4]):
            _mark(framing, number, number + len(block))
        if len(block := _labelled_block(lines, number)) >= _FEWEST_HEADERS and _has_a_moment(block):
            _mark(framing, number, number + len(block))
        elif (start := _start_of_attribution(lines, unquoted, number, marks_follow=True)) is not None:
            _mark(framing, start, number + 1)
    return framing


def _mark(quoted: list[bool], start: int, end: int) -> None:
    quoted[start:end] = [True] * (end - start)


def _is_marked(lines: list[str], number: int) -> bool:
    """Gmail may wrap an attribution just before the ">" that closes its address."""
    above = lines[number - 1] if number else ""
    closes_address = not _MARKED.match(above) and above.count("<") > above.count(">") and "@" in above
    return bool(_MARKED.match(lines[number])) and not (closes_address and lines[number].endswith(":"))


def _is_wrapped_quote(lines: list[str], quoted: list[bool], number: int) -> bool:
    """The end of a long quoted line, which a program broke off without marking it."""
    if not (0 < number < len(lines) - 1 and quoted[number - 1] and quoted[number + 1]):
        return False
    above = lines[number - 1]
    return len(above) >= _NARROWEST_WRAP and above[-1] not in ".?!:" and lines[number][0].islower()


def _starts_headers(lines: list[str], number: int) -> bool:
    """Outlook's block. "From: Basic, To: Pro, Date: 1 March" has neither a subject nor a time of day."""
    label = LABEL.match(lines[number])
    if not label or label.lastgroup != "sender":
        return False
    fields: dict[str | None, str] = {}
    above = lines[number]
    for line in filter(None, lines[number + 1 : number + _MOST_HEADER_LINES]):
        if label := LABEL.match(line):
            fields.setdefault(label.lastgroup, line)
        elif not ("@" in line or ":" in line[:20] or (fields and len(above) >= _NARROWEST_WRAP)):
            break
        above = line
    if "subject" in fields and ("date" in fields or "recipient" in fields):
        return True
    return bool(_TIME.search(fields.get("date", ""))) and "@" in lines[number] + fields.get("recipient", "")


def _starts_other_headers(lines: list[str], number: int) -> bool:
    """Four labelled lines in another order, as GMX writes them, or in a language that we have no labels for."""
    block = lines[number : number + 4]
    if len(block) < 4 or not all(map(_ANY_LABEL.match, block)):
        return False
    known = {label.lastgroup: line for line in block if (label := LABEL.match(line))}
    if len(known) == 4:
        return "@" in known["sender"] and bool(_TIME.search(known["date"]))
    if _NAMED_ADDRESS.search(block[0]) and known.get("sender") == block[0] and _has_a_moment(block[1:]):
        return True
    is_below_a_rule = _with_rule_above(lines, number) < number and bool(_NAMED_ADDRESS.search(block[0]))
    return "@" in block[0] and any(
        _has_a_moment([date]) and ("@" in recipient or is_below_a_rule)
        for date, recipient in ((block[1], block[2]), (block[2], block[1]))
    )


def _starts_bare_headers(written: list[str]) -> bool:
    """Headers with no colons: GroupWise's, the new Outlook's, or Notes' writer and time above labels on their own."""
    if _is_between_arrows(written[0]) or _are_labelled_without_colons(written[:5]):
        return True
    if _MARKED.match(written[0]) or not _has_a_moment(written[:2]) or not _WRITER_IN_NOTES.search(written[0]):
        return False
    labels = {label.lastgroup for line in written[1:] if (label := LABEL.fullmatch(f"{line}:"))}
    return {"recipient", "subject"} <= labels


def _are_labelled_without_colons(block: list[str]) -> bool:
    if not _NAMED_ADDRESS.search(block[0]):
        return False
    fields = {label.lastgroup: line for line in block if (label := LABEL.match(line.replace(" ", ":", 1)))}
    return len(fields) == 4 and fields["sender"] == block[0] and _has_a_moment([fields["date"]])


def _is_between_arrows(line: str) -> bool:
    """As in ">>> Jane Doe 3/1/2026 9:14 AM >>>". The message below it has no marks."""
    return bool(_BETWEEN_ARROWS.fullmatch(line)) and _has_a_moment([line])


def _labelled_block(lines: list[str], number: int) -> list[str]:
    """The labelled lines from this one on, with those that a list of addresses was wrapped into."""
    block: list[str] = []
    for line in lines[number : number + _MOST_HEADER_LINES]:
        if not (_ANY_LABEL.match(line) or (block and _NAMED_ADDRESS.search(line))):
            break
        block.append(line)
    return block


def _has_a_moment(lines: list[str]) -> bool:
    return any(_DATE.search(line) and _TIME.search(line) for line in lines)


def _is_banner_above_headers(lines: list[str], number: int, following: int | None) -> bool:
    """Any words between dashes, and then a message's headers. Yahoo runs them all into one line."""
    banner = _ANY_BANNER.match(lines[number])
    if not banner:
        return False
    if run_on := lines[number][banner.end() :]:
        block = [run_on] if _ANY_LABEL.match(run_on) else []
    else:
        block = _labelled_block(lines, following) if following else []
    heading = " ".join(block)
    # A form's entry has a banner and labels too, but only one address, and that without a name.
    names_people = _NAMED_ADDRESS.search(heading) or len(set(ADDRESS.findall(heading))) > 1
    return bool(names_people and _DATE.search(heading) and len(re.findall("[:：]", heading)) >= _FEWEST_HEADERS)


def _runs_on(line: str) -> bool:
    """Yahoo's app puts the old message straight behind its "wrote:", and Zoho puts dashes there."""
    found = _RUN_ON.fullmatch(line)
    return bool(found and not PROSE.search(found[1]) and _DATE.search(found[1]) and _TIME.search(found[1]))


def _start_of_attribution(lines: list[str], quoted: list[bool], last: int, marks_follow: bool) -> int | None:
    """The first line of an "On ... wrote:" that ends in this one."""
    if not lines[last].endswith((":", "：")):
        return None
    for first in range(last, max(last - _MOST_WRAPPED_LINES, -1), -1):
        if not lines[first] or quoted[first]:
            break
        joined = " ".join(lines[first : last + 1])
        if len(joined) <= _LONGEST_INTRODUCTION and _is_dated_attribution(joined, first < last, marks_follow):
            return first
    return last if _names_a_writer(lines[last]) and (marks_follow or "<" in lines[last]) else None


def _is_dated_attribution(line: str, wrapped: bool, marks_follow: bool) -> bool:
    words = ADDRESS.sub("", line)
    if not _DATE.search(words):
        return False
    timed, addressed = bool(_TIME.search(words)), words != line
    if not (WROTE.search(words) or (timed and _NAMED_ADDRESS.search(line))):
        return False
    if timed and addressed and "<" in line and OPENING.match(line):
        return True
    start = line[:_NARROWEST_WRAP]
    if PROSE.search(words) or (wrapped and not (OPENING.match(line) or "@" in start or _has_a_moment([start]))):
        return False
    return timed or addressed or marks_follow


def _names_a_writer(line: str) -> bool:
    """As in "Jane Doe <jane@example.com> wrote:"."""
    name = WROTE.sub("", ADDRESS.sub("", line))
    is_name = len(name.split()) <= 8 and not _LOWER_CASE_WORD.search(name) and not PROSE.search(name)
    return is_name and bool(WROTE.search(line))


def _with_rule_above(lines: list[str], start: int) -> int:
    above = start - 1 if start and lines[start - 1] else start - 2
    return above if above >= 0 and _RULE.fullmatch(lines[above]) else start
