"""Decides whose account a ticket is about, from what the look-up found."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from countersign.domain.policy import ContactRole
from countersign.domain.requests import GENERAL, GRAVE, RequestKind

Proof = Literal["verified", "claimed"]
Recipient = Literal["requester", "account_holder"]
IdentityResult = Literal["matched", "none", "not_found", "mismatch", "ambiguous"]

_MAY_NAME_NOBODY: frozenset[RequestKind] = frozenset({"manual", "unclear"})


@dataclass(frozen=True)
class Requester:
    email: str | None = None
    customer_id: str | None = None
    verified: bool = False


@dataclass(frozen=True)
class Clues:
    """The customers that each kind of clue points to."""

    requester: frozenset[str] = frozenset()
    ids: frozenset[str] = frozenset()
    emails: frozenset[str] = frozenset()
    names: tuple[frozenset[str], ...] = ()  # For each name in the text, all who have it.
    hints: frozenset[str] = frozenset()  # Their company, or a part of their name, is mentioned.
    companies: tuple[frozenset[str], ...] = ()  # For each company named with its capitals, all who are at it.
    names_a_stranger: bool = False  # The writer gives a name, and it is nobody's on the accounts that were found.
    names_anyone: bool = False  # Some id, address or name is given, known or not.


@dataclass(frozen=True)
class Identity:
    result: IdentityResult
    proof: Proof
    how: str
    customer_id: str | None = None
    candidates: tuple[str, ...] = ()
    mentions_another_account: bool = False
    role: ContactRole | None = None  # Of the writer's address on the account. None: it is not listed there.


def weakest(proofs: Iterable[Proof]) -> Proof:
    return "verified" if set(proofs) == {"verified"} else "claimed"


def identify(clues: Clues, *, verified: bool) -> Identity:
    if verified and clues.requester:
        # One address can write for several accounts, and then the text chooses among them.
        return _one_of(
            clues.requester, clues, "verified", "The channel vouches for the requester, who is on this account."
        )

    anchors = [found for found in (clues.ids, clues.requester, clues.emails) if found]
    named = frozenset[str]().union(*clues.names)
    if not anchors:
        if named and clues.names_a_stranger:
            return Identity(
                "mismatch", "claimed", "The writer is not the customer that they name.", None, tuple(sorted(named))
            )
        if named:
            return _one_of(named, clues, "claimed", "The ticket gives their name.")
        if clues.names_anyone:
            return Identity("not_found", "claimed", "No customer fits.", candidates=tuple(sorted(clues.hints)))
        return Identity("none", "claimed", "The ticket names nobody.", candidates=tuple(sorted(clues.hints)))

    agreed = frozenset.intersection(*anchors)
    fits_name = agreed & named if named else agreed
    if not fits_name or (clues.ids and clues.names_a_stranger and not named and len(anchors) == 1):
        everyone = tuple(sorted(named.union(*anchors)))
        return Identity("mismatch", "claimed", "The id, address and name do not agree.", candidates=everyone)
    how = "The ticket gives their id." if clues.ids else "The ticket gives their e-mail address."
    return _one_of(fits_name, clues, "claimed", how)


def _one_of(fitting: frozenset[str], clues: Clues, proof: Proof, how: str) -> Identity:
    for narrower in (clues.ids, clues.emails, frozenset[str]().union(*clues.names), clues.hints):
        fitting = fitting & narrower or fitting
    if len(fitting) > 1:
        return Identity("ambiguous", proof, "Several customers fit.", candidates=tuple(sorted(fitting)))
    (customer_id,) = fitting
    others = (clues.ids | clues.emails) - fitting or any(
        customer_id not in sharers for sharers in (*clues.names, *clues.companies)
    )
    return Identity("matched", proof, how, customer_id, mentions_another_account=bool(others))


def needs_an_account(kind: RequestKind) -> bool:
    return kind not in (*GENERAL, *GRAVE)


def names_an_account_unproven(identity: Identity) -> bool:
    """Such a writer must not learn from our reply whether the account exists."""
    return identity.proof == "claimed" and identity.result != "none"


def must_stop(identity: Identity, kind: RequestKind) -> bool:
    """Whether the ticket has to wait until someone says whose account it is about."""
    if identity.result == "matched" or not needs_an_account(kind):
        return False
    return identity.result != "none" or kind not in _MAY_NAME_NOBODY


def is_about_another_account(identity: Identity, kind: RequestKind) -> bool:
    return identity.mentions_another_account and needs_an_account(kind)


def picked(customer_id: str, *, vouched: bool) -> Identity:
    if vouched:
        return Identity("matched", "verified", "A member of staff vouched for the requester.", customer_id)
    return Identity("matched", "claimed", "A member of staff picked the customer.", customer_id)
