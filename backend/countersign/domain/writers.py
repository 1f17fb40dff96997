"""Whether the messages of a conversation all come from one person."""

from collections.abc import Sequence

from countersign.domain.identity import Requester, weakest


def one_writer(requesters: Sequence[Requester]) -> Requester | None:
    """The writer of them all, with the weakest proof among them. None if they may be different people.

    A message that names no requester contradicts nobody, and proves nothing.
    """
    named = [each for each in requesters if each.email or each.customer_id]
    email: str | None = None
    customer_id: str | None = None
    for each in named:
        pairs = ((email and email.lower(), each.email and each.email.lower()), (customer_id, each.customer_id))
        agree = {known == given for known, given in pairs if known and given}
        if (email or customer_id) and agree != {True}:
            return None
        email, customer_id = email or each.email, customer_id or each.customer_id
    proof = weakest("verified" if each.verified and each in named else "claimed" for each in requesters)
    return Requester(email, customer_id, proof == "verified")
