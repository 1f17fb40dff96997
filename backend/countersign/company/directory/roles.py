"""What a writer is to an account."""

from typing import get_args

from countersign.company.directory import contacts
from countersign.company.directory.keys import email_key, untagged
from countersign.domain.ledger import Customer
from countersign.domain.policy import ContactRole
from countersign.postgres.pools import Connection


async def role_of(conn: Connection, customer: Customer, email: str | None) -> ContactRole | None:
    """None for an address that the account does not list. One that is listed twice has the lesser role."""
    if not email:
        return None
    address = email_key(email)
    if address == email_key(customer.email):
        return "owner"
    listed = [(email_key(each.email), each.role) for each in await contacts.of(conn, [customer.id])]
    roles = [role for key, role in listed if key == address]
    # A +tag proves nothing, so it gives no rights. It does not shed a member's limits either.
    roles = roles or [role for key, role in listed if role == "member" and untagged(key) == untagged(address)]
    return max(roles, key=get_args(ContactRole).index, default=None)
