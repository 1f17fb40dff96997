"""Finds the person behind a contact form, which sends mail from an address of its own."""

import re
from dataclasses import replace

from countersign.channels.mail.client.domains import organisation_of
from countersign.channels.mail.client.letter import Letter, Sign
from countersign.channels.mail.client.quoting import ADDRESS
from countersign.channels.mail.letters import Arrival
from countersign.company.directory import lookup
from countersign.language.notices import speaks_as_a_customer
from countersign.postgres.pools import Connection

_FROM_A_PROGRAM = "A program sent it in this person's name."
_SIGNS_OF_FORMS: frozenset[Sign] = frozenset({"own", "no_reply", "generated", "no_auto_replies", "no_return_path"})
_SIGNS_OF_MAILINGS: frozenset[Sign] = frozenset({"newsletter", "list", "bulk"})
_FIELD = re.compile(r"^\W{0,3}\w[^:：@\n]{0,30}[:：](?!//)\s*(.*)", re.MULTILINE)
_FEWEST_FIELDS = 3
_START = 600  # Fields further down are a signature.


def is_an_entry(letter: Letter) -> bool:
    """It starts with labelled fields, and one of them gives an address at another organisation than the sender's."""
    start = letter.text[:_START]
    values = _FIELD.findall(start)
    if letter.references or len(values) < _FEWEST_FIELDS - bool(letter.sign or letter.reply_to):
        return False
    addresses = [found[0] for value in values if (found := ADDRESS.search(value))]
    return any(organisation_of(address) != organisation_of(letter.sender) for address in addresses)


async def from_its_writer(conn: Connection, arrival: Arrival) -> Arrival:
    """The one in `Reply-To` becomes the sender, unverified. A customer's own mail stays theirs."""
    letter, writer = arrival.letter, arrival.letter.reply_to
    is_entry = is_an_entry(letter)
    if not (writer or is_entry) or await lookup.knows_address(conn, letter.sender):
        return arrival
    if writer is None:
        return replace(arrival, letter=replace(letter, sign=letter.sign or "form"))
    if letter.sign is None or (letter.sign in _SIGNS_OF_FORMS and (is_entry or letter.from_our_company)):
        return arrival.written_by(writer)
    is_for_another = organisation_of(writer.address) != organisation_of(letter.sender)
    may_be_typed = is_entry or speaks_as_a_customer(letter.text[:_START])
    if is_for_another and (letter.sign in _SIGNS_OF_FORMS or (letter.sign in _SIGNS_OF_MAILINGS and may_be_typed)):
        return replace(arrival.written_by(writer), why_for_a_person=_FROM_A_PROGRAM)
    return arrival
