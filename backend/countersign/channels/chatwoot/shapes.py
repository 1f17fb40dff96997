"""Chatwoot's answers, as far as they are read."""

from enum import IntEnum
from typing import Annotated, Any, Generic, TypeVar

from pydantic import (
    BaseModel,
    Field,
    RootModel,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    field_validator,
)

Item = TypeVar("Item")


class Payload(BaseModel, Generic[Item]):
    payload: list[Item]


class Named(BaseModel):
    """An inbox or a team."""

    id: int
    name: str


Teams = RootModel[list[Named]]


class Numbered(BaseModel):
    id: int


class Profile(BaseModel):
    name: str
    accounts: list[Numbered]


class Sender(BaseModel):
    id: int
    type: str | None = None  # Contacts, users and bots are numbered apart.
    identifier: str | None = None
    email: str | None = None
    blocked: bool = False


class MessageType(IntEnum):
    INCOMING = 0
    OUTGOING = 1


class MailBody(BaseModel):
    full: str | None = None


class Mail(BaseModel):
    senders: list[str] | None = Field(None, alias="from")
    cc: list[str] | str | None = None
    html_content: MailBody | None = None
    auto_reply: bool | None = None


def _or_none(value: object, validate: ValidatorFunctionWrapHandler) -> object:
    try:
        return validate(value)
    except ValidationError:
        return None


class Attributes(BaseModel):
    """Whoever writes a message can put anything here, which must not stop its conversation from being read."""

    countersign_id: Annotated[str | None, WrapValidator(_or_none)] = None
    deleted: Any = None
    automation_rule_id: Any = None
    cc_emails: Any = None
    email: Mail | None = None

    @field_validator("email", mode="wrap")
    @classmethod
    def _is_from_nobody_if_odd(cls, value: object, validate: ValidatorFunctionWrapHandler) -> object:
        return (_or_none(value, validate) or validate({})) if value else None


class Message(BaseModel):
    id: int
    message_type: int  # The others are what Chatwoot itself writes: activities, greetings and surveys.
    created_at: int
    content: str | None = None
    private: bool = False
    sender: Sender | None = None
    content_attributes: Annotated[Attributes | None, WrapValidator(_or_none)] = None
    attachments: list[dict[str, Any]] | None = None

    @property
    def attributes(self) -> Attributes:
        return self.content_attributes or Attributes()


class ConversationMeta(BaseModel):
    sender: Sender
    channel: str | None = None
    hmac_verified: bool | None = None
    team: Named | None = None


class Extras(BaseModel):
    mail_subject: str | None = None


class Listed(BaseModel):
    """Enough of a conversation to page past it, so that an odd one does not hold up the others."""

    id: int
    last_activity_at: int


class Conversation(Listed):
    inbox_id: int
    status: str
    created_at: int
    meta: ConversationMeta
    can_reply: bool = True
    labels: list[str] = []
    priority: str | None = None
    messages: list[Numbered] = []  # The last one alone.
    additional_attributes: Annotated[Extras | None, WrapValidator(_or_none)] = None


class Counts(BaseModel):
    all_count: int


class ConversationPage(BaseModel):
    payload: list[Annotated[Conversation | Listed, Field(union_mode="left_to_right")]]
    meta: Counts


class ConversationList(BaseModel):
    data: ConversationPage


class Event(BaseModel):
    """A webhook's body. `id` is of the message or the conversation that the event is about."""

    event: str
    id: int | None = None
    conversation: Numbered | None = None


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
