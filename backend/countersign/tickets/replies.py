"""Tells the customer. A final status and its reply are always written together."""

from uuid import UUID

from countersign.domain.authority import Actor
from countersign.domain.identity import Proof, Recipient
from countersign.language.catalogue import Catalogue
from countersign.postgres.pools import Connection, fetch_one
from countersign.records import messages
from countersign.records.steps import Step

# The draft that a person could send for the ticket `t`. Whatever has been said since, or a new customer, outdates it.
WAITING_DRAFT = """
    SELECT body, acknowledges FROM (
        SELECT kind, body, acknowledges, created_at FROM messages
        WHERE ticket_id = t.id AND kind IN ('inbound', 'reply', 'draft') ORDER BY id DESC LIMIT 1
    ) newest
    WHERE kind = 'draft' AND t.status IN ('needs_identity', 'escalated', 'needs_attention')
      AND (t.picked_at IS NULL OR created_at > t.picked_at)
"""

_DRAFTED = "Drafted a reply. It has not been sent."
# Enough to answer the first message, and one more try at naming the account.
_MOST_ACKNOWLEDGEMENTS = 2

_ACKNOWLEDGEMENTS = """
    SELECT count(*) FILTER (WHERE acknowledges AND kind = 'reply') AS sent,
           coalesce(max(id) FILTER (WHERE acknowledges) > max(id) FILTER (WHERE kind = 'inbound'), false) AS is_current,
           CASE WHEN max(id) FILTER (WHERE acknowledges AND kind = 'draft')
                     > coalesce(max(id) FILTER (WHERE kind = 'reply' AND recipient = 'requester'), 0)
                THEN max(body) FILTER (WHERE acknowledges AND kind = 'draft') END AS unsent_draft
    FROM messages WHERE ticket_id = %s
"""


def recipient(*, uses_account: bool, proof: Proof) -> Recipient:
    """Anyone can name a customer, so what was written from the account goes only to its holder."""
    return "account_holder" if uses_account and proof == "claimed" else "requester"


async def record(conn: Connection, ticket_id: UUID, text: str, to: Recipient, *, author: Actor | None = None) -> Step:
    """Send a reply that a person has written or approved. On a shadow ticket it is kept and not sent."""
    if (await fetch_one(conn, "SELECT shadow FROM tickets WHERE id = %s", (ticket_id,)))["shadow"]:
        return await _keep(conn, ticket_id, text, "Shadow mode: the reply was not sent.")
    if to == "account_holder" and (draft := (await fetch_one(conn, _ACKNOWLEDGEMENTS, (ticket_id,)))["unsent_draft"]):
        await send_acknowledgement(conn, ticket_id, draft)
    await messages.insert(
        conn, ticket_id, "reply", body=text, recipient=to, **({"author_id": author.id} if author else {})
    )
    return Step(step="reply", message=f"Replied to the {to.replace('_', ' ')}.", actor=author.name if author else None)


async def needs_a_person(conn: Connection, ticket_id: UUID) -> bool:
    """Whether a reply that nobody has approved must wait."""
    row = await fetch_one(
        conn,
        "SELECT shadow OR shadow_mode_is_on() OR review_mode_is_on() AS waits FROM tickets WHERE id = %s",
        (ticket_id,),
    )
    return bool(row["waits"])


async def offer(conn: Connection, ticket_id: UUID, text: str, to: Recipient = "requester") -> Step:
    """Fixed words that nobody has approved. They are sent only if the modes allow that."""
    if await needs_a_person(conn, ticket_id):
        return await _keep(conn, ticket_id, text, _DRAFTED)
    return await record(conn, ticket_id, text, to)


async def acknowledge(conn: Connection, ticket_id: UUID, words: Catalogue) -> list[Step]:
    """All that an unverified requester who names an account is sent, so that they cannot tell whether it exists."""
    earlier = await fetch_one(conn, _ACKNOWLEDGEMENTS, (ticket_id,))
    if earlier["is_current"] or earlier["sent"] >= _MOST_ACKNOWLEDGEMENTS:
        return []
    text = words.say("reply.which_account")
    if await needs_a_person(conn, ticket_id):
        return [await _keep(conn, ticket_id, text, _DRAFTED, acknowledges=True)]
    return [await send_acknowledgement(conn, ticket_id, text)]


async def send_acknowledgement(conn: Connection, ticket_id: UUID, text: str, sender: Actor | None = None) -> Step:
    await messages.insert(conn, ticket_id, "reply", body=text, recipient="requester", acknowledges=True)
    message = "Told the requester that answers go to the account's address."
    return Step(step="reply", message=message, actor=sender.name if sender else None)


async def _keep(conn: Connection, ticket_id: UUID, text: str, why: str, *, acknowledges: bool = False) -> Step:
    await messages.insert(conn, ticket_id, "draft", body=text, acknowledges=acknowledges)
    return Step(step="draft", message=why)
