"""Reads a message: who wrote it, what it says, and how far its sender can be trusted."""

from collections.abc import Sequence
from datetime import UTC, datetime

from countersign.channels.chatwoot.shapes import Conversation, Message, MessageType
from countersign.channels.helpdesk import own_words
from countersign.channels.helpdesk.protocol import Comment


def our_id_of(message: Message) -> str | None:
    """Customers can set the attributes of their own messages."""
    return message.attributes.countersign_id if message.message_type == MessageType.OUTGOING else None


def is_a_persons(message: Message) -> bool:
    """An agent's reply from outside Chatwoot, such as from WhatsApp's own app, has no sender."""
    if message.private or message.attributes.deleted:
        return False
    is_a_bots = message.attributes.automation_rule_id or (message.sender and message.sender.type not in (None, "user"))
    return message.message_type == MessageType.INCOMING or (
        message.message_type == MessageType.OUTGOING and not is_a_bots
    )


def comment_of(message: Message, conversation: Conversation) -> Comment:
    written_at, text = datetime.fromtimestamp(message.created_at, UTC), message.content or ""
    if message.message_type == MessageType.OUTGOING:
        our_id = our_id_of(message)
        return Comment(message.id, "us" if our_id else "agent", text, written_at, our_id=our_id)
    address, history = message.sender.email if message.sender else None, ""
    if mail := message.attributes.email:
        # Chatwoot files a mail under the conversation's contact, whoever sent it.
        address = mail.senders[0] if mail.senders else None
        html = mail.html_content and mail.html_content.full
        text, history = own_words.of_html(html) if html else own_words.of_text(text)
    return Comment(
        message.id,
        "customer",
        text,
        written_at,
        address=address or None,
        verified=_is_proven(message, conversation),
        automatic=bool(mail and mail.auto_reply),
        has_files=bool(message.attachments),
        has_history=bool(history),
    )


def _is_proven(message: Message, conversation: Conversation) -> bool:
    """The signature is of a visitor to the widget. A mail can join their conversation, and Chatwoot checks none."""
    meta, contact = conversation.meta, conversation.meta.sender
    # In an API inbox, staff can write as the customer.
    if not meta.hmac_verified or meta.channel == "Channel::Api" or message.attributes.email:
        return False
    if not (contact.email and message.sender and message.sender.id == contact.id):
        return False
    # Only the identifier is signed. Beside any other, the visitor's browser can give any address.
    return not contact.identifier or contact.identifier.lower() == contact.email.lower()


def is_private(conversation: Conversation, messages: Sequence[Message]) -> bool:
    """Whether it is a thread of mail with its contact alone."""
    contact = {(conversation.meta.sender.email or "").lower()}
    mails = [each.attributes.email for each in messages if each.attributes.email]
    return (
        conversation.meta.channel == "Channel::Email"
        and not any(each.attributes.cc_emails for each in messages)
        and all(not mail.cc and {address.lower() for address in mail.senders or ()} == contact for mail in mails)
    )
