"""The modes, beside the connections that make them matter."""

from datetime import datetime

from pydantic import Field

from countersign.notifications import channels
from countersign.postgres.pools import Connection, fetch_all, fetch_one
from countersign.views.base import View


class ConnectionView(View):
    name: str = Field(description="`source`, or a channel's, such as `imap` and `smtp`.")
    connected_at: datetime
    worked_at: datetime | None = Field(description="When it last worked. Null if it never has.")
    problem: str | None = Field(description="Why the last try failed. Null if it did not.")


class ChannelView(View):
    name: channels.Name
    disabled: bool = Field(description="The endpoint has asked for no more.")
    worked_at: datetime | None
    problem: str | None
    failing: int = Field(description="Notifications that have failed, and will be tried again.")


class ModesView(View):
    review: bool = Field(description="No reply goes to a customer without a person.")
    review_chosen: bool = Field(description="An admin has set it. Until then it is on while a mailbox is connected.")
    shadow: bool = Field(description="The agent proposes, and nothing is sent or carried out.")
    connections: list[ConnectionView]
    notifications: list[ChannelView]


async def read_modes(conn: Connection) -> ModesView:
    row = await fetch_one(
        conn, "SELECT review_mode_is_on() AS review, review IS NOT NULL AS review_chosen, shadow FROM modes"
    )
    connections = await fetch_all(conn, "SELECT * FROM shown_connections ORDER BY name")
    notifications = await fetch_all(
        conn,
        """SELECT name, disabled, worked_at, problem,
                  (SELECT count(*) FROM notifications WHERE channel = name AND attempts > under_way::int) AS failing
           FROM notification_channels ORDER BY name""",
    )
    return ModesView.model_validate(row | {"connections": connections, "notifications": notifications})
