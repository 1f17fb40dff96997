"""Tells the customer. A final status and its reply are always written together."""

from uuid import UUID

from countersign.company.directory.keys import name_words
from countersign.company.handbook import Tampered, in_force
from countersign.domain.authority import Actor
from countersign.domain.identity import Proof, Recipient
from countersign.domain.policy import Voice
from countersign.language.catalogue import Catalogue
from countersign.language.voice import in_voice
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

# Whom a reply on the ticket `t` greets: the verified writer, or else the account's holder.
GREETED_NAME = """
    SELECT CASE WHEN t.identity ->> 'proof' = 'claimed' OR coalesce(lower(holder.email) = first.email, true)
                THEN holder.name
                ELSE (SELECT min(name) FROM contacts WHERE customer_id = holder.id AND lower(email) = first.email) END
    FROM customers holder, (
        SELECT lower(requester_email) AS email FROM messages
        WHERE ticket_id = t.id AND kind = 'inbound' ORDER BY id LIMIT 1
    ) first
    WHERE holder.id = t.customer_id
"""

_DRAFTED = "Drafted a reply. It has not been sent."
# Enough to answer the first message, and one more try at naming the account.
_MOST_ACKNOWLEDGEMENTS = 2

_WAITS = "SELECT shadow OR shadow_mode_is_on() OR review_mode_is_on() AS waits FROM tickets WHERE id = %(id)s"
_ACKNOWLEDGEMENTS = """
    SELECT count(*) FILTER (WHERE acknowledges AND kind = 'reply') AS sent,
           coalesce(max(id) FILTER (WHERE acknowledges) > max(id) FILTER (WHERE kind = 'inbound'), false) AS is_current,
           CASE WHEN max(id) FILTER (WHERE acknowledges AND kind = 'draft')
                     > coalesce(max(id) FILTER (WHERE kind = 'reply' AND recipient = 'requester'), 0)
                THEN max(body) FILTER (WHERE acknowledges AND kind = 'draft') END AS unsent_draft
    FROM messages WHERE ticket_id = %(id)s
"""


def recipient(*, uses_account: bool, proof: Proof) -> Recipient:
    """Anyone can name a customer, so what was written from the account goes only to its holder."""
    return "account_holder" if uses_account and proof == "claimed" else "requester"


def first_name(name: str | None, to: Recipient, proof: Proof) -> str:
    """Empty for a requester who is not verified, who must not learn whose account they have named."""
    if to == "requester" and proof == "claimed":
        return ""
    family, comma, given = (name or "").partition(",")
    return next((word for word in (given if comma else family).split() if name_words(word) and "@" not in word), "")


async def _voice(conn: Connection) -> Voice:
    try:
        return (await in_force(conn)).policy.voice
    except Tampered:
        # The customer must still hear of what was done.
        return Voice()


async def as_a_letter(
    conn: Connection, ticket_id: UUID, text: str, to: Recipient | None = None, *, voice: Voice | None = None
) -> str:
    """In the company's voice. With no recipient it greets nobody by name."""
    voice = voice or await _voice(conn)
    if voice == Voice(guidance=voice.guidance):
        return text
    query = f"""SELECT reply_language, coalesce(identity ->> 'proof', 'claimed') AS proof, ({GREETED_NAME}) AS name
                FROM tickets t WHERE id = %s"""
    row = await fetch_one(conn, query, (ticket_id,))
    return in_voice(text, voice, row["reply_language"], first_name(row["name"], to, row["proof"]) if to else "")


async def record(conn: Connection, ticket_id: UUID, text: str, to: Recipient, *, author: Actor | None = None) -> Step:
    """Send a reply that a person has written or approved. On a shadow ticket it is kept and not sent."""
    if (await fetch_one(conn, "SELECT shadow FROM tickets WHERE id = %s", (ticket_id,)))["shadow"]:
        return await _keep(conn, ticket_id, text, "Shadow mode: the reply was not sent.")
    if to == "account_holder" and (
        draft := (await fetch_one(conn, _ACKNOWLEDGEMENTS, {"id": ticket_id}))["unsent_draft"]
    ):
        await send_acknowledgement(conn, ticket_id, draft)
    letter = await as_a_letter(conn, ticket_id, text, to)
    await messages.insert(
        conn, ticket_id, "reply", body=letter, recipient=to, **({"author_id": author.id} if author else {})
    )
    return Step(step="reply", message=f"Replied to the {to.replace('_', ' ')}.", actor=author.name if author else None)


async def needs_a_person(conn: Connection, ticket_id: UUID) -> bool:
    """Whether a reply that nobody has approved must wait."""
    return bool((await fetch_one(conn, _WAITS, {"id": ticket_id}))["waits"])


async def offer(conn: Connection, ticket_id: UUID, text: str, to: Recipient = "requester") -> Step:
    """Fixed words that nobody has approved. They are sent only if the modes allow that."""
    if await needs_a_person(conn, ticket_id):
        return await _keep(conn, ticket_id, text, _DRAFTED)
    return await record(conn, ticket_id, text, to)


async def acknowledge(conn: Connection, ticket_id: UUID, words: Catalogue, voice: Voice) -> list[Step]:
    """All that an unverified requester who names an account is sent, so that they cannot tell whether it exists."""
    earlier = await fetch_one(conn, f"SELECT *, ({_WAITS}) AS waits FROM ({_ACKNOWLEDGEMENTS}) AS a", {"id": ticket_id})
    if earlier["is_current"] or earlier["sent"] >= _MOST_ACKNOWLEDGEMENTS:
        return []
    text = words.say("reply.which_account")
    if earlier["waits"]:
        return [await _keep(conn, ticket_id, text, _DRAFTED, acknowledges=True)]
    return [await send_acknowledgement(conn, ticket_id, text, voice=voice)]


async def send_acknowledgement(
    conn: Connection, ticket_id: UUID, text: str, sender: Actor | None = None, *, voice: Voice | None = None
) -> Step:
    letter = await as_a_letter(conn, ticket_id, text, voice=voice)
    await messages.insert(conn, ticket_id, "reply", body=letter, recipient="requester", acknowledges=True)
    message = "Told the requester that answers go to the account's address."
    return Step(step="reply", message=message, actor=sender.name if sender else None)


async def _keep(conn: Connection, ticket_id: UUID, text: str, why: str, *, acknowledges: bool = False) -> Step:
    await messages.insert(conn, ticket_id, "draft", body=text, acknowledges=acknowledges)
    return Step(step="draft", message=why)
