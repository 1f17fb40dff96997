"""Chatwoot's answers, as far as they are read."""

from enum import IntEnum
from typing import Any, Generic, TypeVar

from pydantic import BaseModel

Item = TypeVar("Item")


class Payload(BaseModel, Generic[Item]):
    payload: list[Item]


class Named(BaseModel):
    """An inbox or a team."""

    id: int
    name: str


class Membership(BaseModel):
    id: int
    role: str


class Profile(BaseModel):
    id: int
    name: str
    accounts: list[Membership]


class Sender(BaseModel):
    id: int
    type: str | None = None  # Contacts, users and bots are numbered apart.
    name: str | None = None
    email: str | None = None
    blocked: bool = False


class MessageType(IntEnum):
    INCOMING = 0
    OUTGOING = 1


class Message(BaseModel):
    id: int
    message_type: int  # The others are what Chatwoot itself writes: activities, greetings and surveys.
    created_at: int
    content: str | None = None
    private: bool = False
    status: str | None = None
    sender: Sender | None = None
    content_attributes: dict[str, Any] | None = None
    attachments: list[dict[str, Any]] | None = None


class ConversationMeta(BaseModel):
    sender: Sender
    hmac_verified: bool | None = None
    team: Named | None = None


class Conversation(BaseModel):
    id: int
    inbox_id: int
    status: str
    last_activity_at: int
    meta: ConversationMeta
    can_reply: bool = True
    labels: list[str] = []
    messages: list[Message] = []  # The last one alone.
    additional_attributes: dict[str, Any] | None = None


class Counts(BaseModel):
    all_count: int


class ConversationPage(Payload[Conversation]):
    meta: Counts


class ConversationList(BaseModel):
    data: ConversationPage


class Locale(BaseModel):
    code: str


class PortalConfig(BaseModel):
    allowed_locales: list[Locale]


class Portal(BaseModel):
    slug: str
    archived: bool = False
    custom_domain: str | None = None
    config: PortalConfig


class Article(BaseModel):
    id: int
    slug: str
    status: str
    title: str
    content: str | None = None
    associated_article_id: int | None = None
