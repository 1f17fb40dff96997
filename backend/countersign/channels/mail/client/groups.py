"""See through the company's own group address, such as a Google Group, which passes mail on as a list does."""

import re

from countersign.channels.mail.client.addresses import Mailbox, mailboxes
from countersign.channels.mail.client.headers import Headers
from countersign.channels.mail.client.letter import Trust

NAMING_A_LIST = ("list-id", "list-post", "mailing-list")
_LIST_NAME = re.compile(r"<(?:mailto:)?([^<>?\s]++)[^<>]*+>|^list ([^\s;]++)|^([^\s<>]++)$")
_VIA = re.compile(r"'?(.*?)'? via \S.*")
_FOOTER = re.compile(r"You received this message because you are subscribed to|To unsubscribe from this group")
_LONGEST_FOOTER_LINES = 12


def is_own(address: str, trust: Trust) -> bool:
    return not trust.own_addresses.isdisjoint((address, re.sub(r"\+[^@]*", "", address)))


def group_named(value: str, trust: Trust) -> str | None:
    """The own address that a `List-Id`, `List-Post` or `Mailing-list` header names."""
    names = {"".join(found) for found in _LIST_NAME.findall(value.lower())}
    return next((own for own in sorted(trust.own_addresses) if names & {own, own.replace("@", ".")}), None)


def own_group(headers: Headers, trust: Trust) -> str | None:
    """The own address that passed the message on."""
    named = (group_named(value, trust) for name in NAMING_A_LIST for value in headers.all(name))
    return next(filter(None, named), None)


def writer_behind(author: Mailbox, headers: Headers, trust: Trust) -> Mailbox | None:
    """The person who wrote, if the group has put its own address in `From`."""
    if author.address not in trust.own_addresses:
        return None
    via = _VIA.fullmatch(author.name)
    sources = ["x-original-from", "x-original-sender"]
    if via or own_group(headers, trust):
        sources.append("reply-to")
    writer = next((found for name in sources for found in mailboxes(headers.first(name)) if found.address), None)
    return writer and Mailbox(writer.name or (via[1] if via else ""), writer.address)


def start_of_footer(lines: list[str]) -> int:
    """Where the lines that the group added begin, or the number of lines."""
    for number in range(max(len(lines) - _LONGEST_FOOTER_LINES, 0), len(lines)):
        if _FOOTER.match(lines[number]):
            while number and lines[number - 1].strip() in ("", "--", "---"):
                number -= 1
            return number
    return len(lines)
