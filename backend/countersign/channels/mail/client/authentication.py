"""Decide whether the company's own server vouches for the domain in `From` (RFC 8601)."""

import re

from countersign.channels.mail.client.addresses import ascii_domain, mailboxes
from countersign.channels.mail.client.domains import organisation_of
from countersign.channels.mail.client.headers import Headers, pieces_of
from countersign.channels.mail.client.letter import Trust

_MICROSOFT = "mx.microsoft.com"
_WORD = re.compile(r'(?:"(?:[^"\\]|\\.)*"|[=/]\s*+|\s++(?=[=/])|[^\s"])+')


def passes_dmarc(headers: Headers, trust: Trust) -> bool:
    authors = headers.all("from")
    senders = mailboxes(authors[0]) if len(authors) == 1 and _is_balanced(authors[0]) else []
    if len(senders) != 1 or not senders[0].address:
        return False
    # Anyone can write this header. Only the topmost can have been added by the server that took the message in.
    clauses = _clauses(headers.first("authentication-results"))
    if not clauses or not _is_ours(clauses[0], trust):
        return False
    # A second result may be the sender's own words, which the server copied into another clause.
    results = [clause for clause in clauses if clause[0][0].partition("/")[0] == "dmarc"]
    if len(results) != 1 or results[0][0][1] != "pass":
        return False
    domains = [value for key, value in results[0] if key == "header.from"]
    # For a sender on a subdomain, Gmail may name the domain whose policy it applied.
    theirs = (ascii_domain(senders[0].domain), organisation_of(senders[0].address))
    return len(domains) == 1 and ascii_domain(domains[0]) in theirs


def _is_ours(first_clause: list[tuple[str, str]], trust: Trust) -> bool:
    name, result = first_clause[0]
    ours = (trust.authserv_id or "").strip().lower()
    # Microsoft 365 writes its name, or starts with a result and names no server.
    if result or name == _MICROSOFT:
        return trust.topmost_result_is_ours or ours == _MICROSOFT
    return bool(name) and name == ours


def _is_balanced(value: str) -> bool:
    return not any(piece in ('"', "(") or (piece[0] not in '"(' and ")" in piece) for piece in pieces_of(value))


def _clauses(value: str) -> list[list[tuple[str, str]]]:
    """Between semicolons, each `key=value` in lower case. Nothing for a header that can be read in two ways."""
    if not _is_balanced(value):
        return []
    clauses: list[list[str]] = [[]]
    for piece in pieces_of(value.lower()):
        first, *others = [piece] if piece[0] == '"' else [" "] if piece[0] == "(" else piece.split(";")
        clauses[-1].append(first)
        clauses.extend([other] for other in others)
    written = (" ".join("".join(clause).split()) for clause in clauses)
    return [[_pair(word) for word in _WORD.findall(clause)] for clause in written if clause]


def _pair(word: str) -> tuple[str, str]:
    key, _, value = word.partition("=")
    return key.replace(" ", "").strip('"'), value.strip().strip('"')
