"""Looks customers up: exactly first, and by similarity only when that finds nobody."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from countersign.company.accounts import read_customers
from countersign.company.directory.keys import (
    KeyKind,
    company_words,
    domain_in,
    email_key,
    id_key,
    name_words,
    untagged,
)
from countersign.company.directory.mentions import Mentions, Name, find_mentions, first_and_last_clauses
from countersign.company.directory.names import could_be, is_part_of, is_typo_of, variants_of
from countersign.company.directory.workspaces import named_among
from countersign.domain.identity import Clues, Identity, Requester, identify
from countersign.domain.ledger import Customer
from countersign.postgres.pools import Connection, fetch_all
from countersign.threads import SHORT_TEXT, off_the_loop_if

# More customers than this behind one key are too many to choose from in any case.
_MAX_CUSTOMERS_PER_KEY = 50
_MAX_NAME_WORDS = 4
# How many words may lie between a first name and its company, as in "kevin here, from gamedev studio".
_MAX_WORDS_FROM_NAME_TO_COMPANY = 6
_LINKING_WORDS = ("from", "at", "with", "of", "for")
_BETWEEN = frozenset((*_LINKING_WORDS, *"here again over i im am work run manage writing owner founder".split()))
_DETERMINERS = frozenset("the a an my our your this that last".split())

Found = dict[tuple[KeyKind, str], frozenset[str]]


async def find_customer(conn: Connection, text: str, requester: Requester, known_names: Iterable[str] = ()) -> Identity:
    mentions = await off_the_loop_if(len(text) > SHORT_TEXT, find_mentions, text, known_names)
    return await _identify(conn, mentions, requester)


@dataclass(frozen=True)
class IdentityClaim:
    text: str
    corrects: bool = False  # An id or an address in it takes the place of those given before.


async def find_in_conversation(
    conn: Connection, claims: Sequence[IdentityClaim], requester: Requester, known_names: Sequence[str] = ()
) -> Identity:
    is_long = sum(len(each.text) for each in claims) > SHORT_TEXT
    return await _identify(conn, await off_the_loop_if(is_long, _mentions_in, claims, known_names), requester)


def _mentions_in(claims: Sequence[IdentityClaim], known_names: Sequence[str]) -> Mentions:
    """Names are never dropped, so that a corrected id must still fit the name that the writer gave."""
    found = [find_mentions(each.text, known_names) for each in claims]
    corrections = [place for place, each in enumerate(found) if claims[place].corrects and (each.ids or each.emails)]
    standing = found[max(corrections, default=0) :]
    return Mentions(
        emails=frozenset(email for each in standing for email in each.emails),
        ids=frozenset(given for each in standing for given in each.ids),
        tokens=frozenset(token for each in standing for token in each.tokens),
        numbers=frozenset(number for each in standing for number in each.numbers),
        clauses=first_and_last_clauses([clause for each in found for clause in each.clauses]),
        stated=tuple(dict.fromkeys(name for each in found for name in each.stated)),
        likely=tuple(dict.fromkeys(name for each in found for name in each.likely)),
    )


async def words_not_in_account_names(
    conn: Connection, customer_id: str | None, written: frozenset[str]
) -> frozenset[str]:
    """Those of these words that are no part of the name of the account's holder, its company or a contact."""
    known = (await _names_on(conn, [customer_id]))[customer_id] if customer_id and written else []
    # A title or a legal form is part of no stored name.
    claim = {word for word in written if name_words(word) and company_words(f"x {word}") != ["x"]}
    return frozenset(word for word in claim if not any(is_part_of(word, name) for name in known))


async def knows_address(conn: Connection, address: str) -> bool:
    """Whether it is a holder's or a contact's, with any +tag."""
    return bool(await _sharing_a_mailbox(conn, email_key(address)))


async def has_anyone_at(conn: Connection, domain: str) -> bool:
    query = "SELECT customer_id FROM customer_keys WHERE kind = 'email' AND is_at_domain(key, %s::text) LIMIT 1"
    return bool(await fetch_all(conn, query, (domain,)))


async def _sharing_a_mailbox(conn: Connection, email: str) -> frozenset[str]:
    """The customers with an address that differs from this one at most by a +tag."""
    mailbox = untagged(email)
    tagged = f"{mailbox.rpartition('@')[0]}+"
    rows = await fetch_all(
        conn,
        """SELECT key, customer_id FROM customer_keys
           WHERE kind = 'email' AND (key = %(mailbox)s OR key BETWEEN %(tagged)s AND %(tagged)s || chr(1114111))""",
        {"mailbox": mailbox, "tagged": tagged},
    )
    return frozenset(row["customer_id"] for row in rows if untagged(row["key"]) == mailbox)


async def _identify(conn: Connection, mentions: Mentions, requester: Requester) -> Identity:
    clues = await _exact_clues(conn, mentions, requester)
    if len(clues.requester) > 1 and not clues.requester & clues.ids:
        theirs = {each.id: company_words(each.company) for each in await read_customers(conn, list(clues.requester))}
        clues = replace(clues, requester=named_among(theirs, mentions) or clues.requester)
    identity = identify(clues, verified=requester.verified)
    # For a verified writer, the looser matches below would only be a guess among their own accounts.
    if identity.proof == "verified":
        return identity

    anchored, named = clues.requester | clues.ids | clues.emails, frozenset[str]().union(*clues.names)
    at_company = {} if identity.result == "matched" and named else await _at_named_companies(conn, mentions)
    names = await _names_on(conn, [*at_company, *anchored, *named])
    hinted = frozenset(each for each in at_company if not (each in named and _is_only_a_surname(names[each], mentions)))
    clues = replace(clues, hints=clues.hints | hinted)
    if anchored or named:
        clues = replace(clues, names_a_stranger=_names_a_stranger(mentions, anchored | named, names))
    else:
        fitting = await _similar_names(conn, mentions.likely) or frozenset(
            customer_id
            for customer_id, nearby in at_company.items()
            if any(
                is_part_of(word, person)
                for person in names[customer_id][1:]
                for word in nearby - set(names[customer_id][0])
            )
        )
        clues = replace(clues, names=(fitting,) if fitting else ())
    return identify(clues, verified=requester.verified)


def _is_only_a_surname(names: Sequence[list[str]], mentions: Mentions) -> bool:
    """Someone who signs as Sam Hale has not thereby named Hale Roofing, and may be another Sam Hale."""
    company, *people = names
    written = {word for clause in mentions.clauses for word in clause}
    return any(word in person for word in company[:1] for person in people) and written.isdisjoint(company[1:2])


async def _look_up(conn: Connection, keys: Iterable[str]) -> Found:
    rows = await fetch_all(
        conn,
        """SELECT k.* FROM unnest(%s::text[]) AS wanted,
           LATERAL (SELECT kind, key, customer_id FROM customer_keys WHERE key = wanted LIMIT %s) k""",
        (list(set(keys)), _MAX_CUSTOMERS_PER_KEY),
    )
    found: defaultdict[tuple[KeyKind, str], frozenset[str]] = defaultdict(frozenset)
    for row in rows:
        found[row["kind"], row["key"]] |= {row["customer_id"]}
    return found


def _spans(clause: Sequence[str], shortest: int) -> Iterator[tuple[int, int]]:
    for size in range(_MAX_NAME_WORDS, shortest - 1, -1):
        yield from ((start, start + size) for start in range(len(clause) - size + 1))


async def _exact_clues(conn: Connection, mentions: Mentions, requester: Requester) -> Clues:
    ids = mentions.ids | mentions.tokens
    own_id, own_email = requester.customer_id or "", email_key(requester.email or "")
    phrases = {" ".join(clause[start:end]) for clause in mentions.clauses for start, end in _spans(clause, 2)}
    whole_names = {" ".join(name) for name in mentions.stated if len(name) == 1}
    companies = {
        "".join(company_words(" ".join(name))) for name in mentions.likely if len(company_words(" ".join(name))) > 1
    }
    id_keys = map(id_key, {*ids, *mentions.numbers, own_id})
    found = await _look_up(conn, {*id_keys, own_email, *mentions.emails, *phrases, *whole_names, *companies})

    def holders_of(written: str) -> frozenset[str]:
        # Ids that differ only in case or punctuation share a key.
        holders = found["id", id_key(written)]
        return holders & {written} or holders

    # A caller's id is a machine's, so only that very id counts.
    by_id, by_email = holders_of(own_id) & {own_id}, found["email", own_email]
    # Not every provider reads a +tag so, and therefore it proves nothing.
    by_mailbox = frozenset[str]() if by_id or by_email or not own_email else await _sharing_a_mailbox(conn, own_email)
    anchors = Clues(
        requester=by_id & by_email or by_id | by_email,
        ids=frozenset[str]().union(*map(holders_of, ids)),
        emails=frozenset[str]().union(*(found["email", email] for email in mentions.emails)) or by_mailbox,
    )
    if crowded := [key for (_, key), holders in found.items() if len(holders) == _MAX_CUSTOMERS_PER_KEY]:
        # The limit may have cut off the very customer that an id or an address points to.
        query = "SELECT * FROM customer_keys WHERE key = ANY(%s) AND customer_id = ANY(%s)"
        for row in await fetch_all(conn, query, (crowded, list(anchors.requester | anchors.ids | anchors.emails))):
            found[row["kind"], row["key"]] |= {row["customer_id"]}

    names = [found["name", name] for name in whole_names]
    for clause in mentions.clauses:
        taken: set[int] = set()
        for start, end in _spans(clause, 2):
            # Longest first, so that "Ana Maria Ruiz" is not also an Ana Maria.
            if (holders := found["name", " ".join(clause[start:end])]) and taken.isdisjoint(range(start, end)):
                names.append(holders)
                taken.update(range(start, end))

    return replace(
        anchors,
        names=tuple(filter(None, names)),
        companies=tuple(filter(None, (found["company", key] for key in companies))),
        hints=frozenset[str]().union(*map(holders_of, mentions.numbers)),
        names_anyone=bool(own_id or own_email or mentions.ids or mentions.emails or mentions.stated),
    )


async def _at_named_companies(conn: Connection, mentions: Mentions) -> dict[str, set[str]]:
    """The customers whose company is mentioned, each with the words that may name the person there."""
    every = [word for clause in mentions.clauses for word in clause if word not in ("the", "and")]
    spans = {span: "".join(every[span[0] : span[1]]) for span in _spans(every, 1)}
    found = await _look_up(conn, spans.values())
    holders = {span: found["company", key] for span, key in spans.items() if found["company", key]}
    if not holders:
        linked = [span for span in spans if span[0] and every[span[0] - 1] in _LINKING_WORDS and span[1] - span[0] < 3]
        similar = await _similar(conn, "company", [spans[span] for span in linked[:16]])
        holders = {span: similar[spans[span]] for span in linked if spans[span] in similar}

    # "The bill" is nobody's nickname.
    nouns = {word for clause in mentions.clauses for before, word in pairwise(clause) if before in _DETERMINERS}
    nouns -= {word for name in mentions.stated for word in name}
    signed = {word for name in mentions.likely for word in name}
    nearby: defaultdict[str, set[str]] = defaultdict(set)
    for (start, _), customer_ids in holders.items():
        leading = [
            word for word in every[max(0, start - _MAX_WORDS_FROM_NAME_TO_COMPANY) : start] if word not in _BETWEEN
        ][-1:]
        for customer_id in customer_ids:
            nearby[customer_id] |= {*signed, *leading} - nouns
    return nearby


async def _similar(conn: Connection, kind: KeyKind, written: Sequence[str]) -> dict[str, frozenset[str]]:
    rows = await fetch_all(
        conn,
        """SELECT wanted, k.* FROM unnest(%s::text[]) AS wanted, LATERAL (
               SELECT key, customer_id FROM customer_keys
               WHERE kind IN ('name', 'company') AND kind = %s AND key %% wanted ORDER BY key <-> wanted LIMIT %s
           ) k""",
        ([each for each in written if len(each) > 4], kind, _MAX_CUSTOMERS_PER_KEY),
    )
    found: defaultdict[str, frozenset[str]] = defaultdict(frozenset)
    for row in rows:
        if is_typo_of(row["wanted"], row["key"]):
            found[row["wanted"]] |= {row["customer_id"]}
    return dict(found)


async def _similar_names(conn: Connection, likely: Sequence[Name]) -> frozenset[str]:
    """Full names written with a nickname, the other way round, or with a typo."""
    names = {name[:size] for name in likely for size in range(2, len(name) + 1)}
    respelled = {" ".join((given, *name[1:])) for name in names for given in variants_of(name[0])}
    found = await _look_up(conn, respelled | {" ".join((*name[1:], name[0])) for name in names})
    if exact := frozenset[str]().union(*(holders for (kind, _), holders in found.items() if kind == "name")):
        return exact
    return frozenset[str]().union(*(await _similar(conn, "name", [" ".join(name) for name in names])).values())


async def _names_on(conn: Connection, customer_ids: Sequence[str]) -> dict[str, list[list[str]]]:
    """For each account its company's name, then its holder's, then its contacts'."""
    if not customer_ids:
        return {}
    rows = await fetch_all(
        conn,
        """SELECT id, company, name, ARRAY(SELECT name FROM contacts WHERE customer_id = c.id ORDER BY name) AS contacts
           FROM unnest(%s::text[]) AS wanted JOIN customers c ON c.id = wanted""",
        (list(set(customer_ids)),),
    )
    return {
        row["id"]: [company_words(row["company"]), *map(name_words, (row["name"], *row["contacts"]))] for row in rows
    }


def _names_a_stranger(mentions: Mentions, anchored: frozenset[str], names: dict[str, list[list[str]]]) -> bool:
    known = [name for customer_id in anchored for name in names[customer_id]]
    return any(len(name) > 1 for name in mentions.stated) and not any(
        could_be(written, name) for written in mentions.stated for name in known
    )


async def search_customers(conn: Connection, term: str, limit: int = 20) -> list[Customer]:
    """For staff, who type the start of a name, a company, an address or an id, or a whole mail domain."""
    name = " ".join(name_words(term))
    rows = await fetch_all(
        conn,
        """SELECT customer_id FROM (
               (SELECT customer_id, 0 AS distance FROM customer_keys
                WHERE key IN (%(id)s, %(email)s, %(name)s) LIMIT 50)
               UNION ALL
               (SELECT customer_id, 0.1 FROM customer_keys
                WHERE key >= %(email)s AND key < %(email)s || chr(1114111) LIMIT 50)
               UNION ALL
               (SELECT customer_id, 0.1 FROM customer_keys
                WHERE kind = 'email' AND is_at_domain(key, %(domain)s::text) LIMIT 50)
               UNION ALL
               (SELECT customer_id, 0.2 FROM customer_keys
                WHERE key >= %(id)s AND key < %(id)s || '~' AND %(id)s <> '' LIMIT 50)
               UNION ALL
               (SELECT customer_id, 0.3 + (%(name)s <<-> key) FROM customer_keys
                WHERE kind IN ('name', 'company') AND (key %% %(name)s OR %(name)s <%% key) ORDER BY 2 LIMIT 50)
           ) AS fits GROUP BY customer_id ORDER BY min(distance), customer_id LIMIT %(limit)s""",
        {"id": id_key(term), "email": email_key(term), "domain": domain_in(term), "name": name, "limit": limit},
    )
    ranked = [row["customer_id"] for row in rows]
    return sorted(await read_customers(conn, ranked), key=lambda customer: ranked.index(customer.id))
