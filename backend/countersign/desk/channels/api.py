"""The channel of every reply that no other carries. Its callers post messages, and fetch the replies themselves."""

from collections.abc import Mapping

from countersign.desk.channels.protocol import Erasure, HandOver, Outcome, Probe, Reply
from countersign.postgres.pools import Connection, Pool


class ApiChannel:
    name = "api"
    outlet = None

    async def connect(self, pool: Pool) -> None:
        """It has no connection, so it does not turn review mode on."""

    async def take_in(self, pool: Pool) -> None:
        """The HTTP routes do that."""

    async def why_held(self, conn: Connection, reply: Reply) -> str | None:
        return None

    async def deliver(self, pool: Pool, reply: Reply, hand_over: HandOver) -> Mapping[str, Outcome]:
        """A stored reply can be fetched. So its delivery is written as `sent`, and waits for no worker."""
        return dict.fromkeys(reply.due, Outcome("sent"))

    async def erase(self, conn: Connection, erasure: Erasure) -> None:
        """It has no tables of its own."""

    async def probe(self) -> list[Probe]:
        return []
