"""How much of a message is read. Past any of these it is refused, so that the work stays in step with its size."""

from countersign.channels.mail.client.letter import Unreadable

MAX_MESSAGE_BYTES = 25 * 1024 * 1024
MAX_PARTS = 1000
MAX_NESTING = 20
MAX_HEADER_BYTES = 512 * 1024  # Of all parts together, as are the next three.
MAX_BODY_BYTES = 2 * 1024 * 1024  # Without attachments, and without the images that HTML embeds.
MAX_LINES = 50_000
MAX_TAGS = 40_000
MAX_TAG_DEPTHS = 30_000_000  # The depths of all tags added up, which is what parsing them costs.


class Allowance:
    """What is left of one limit while one message is read."""

    def __init__(self, limit: int, unit: str) -> None:
        self.left = limit
        self._refusal = f"The message has more than {limit:,} {unit}."

    def spend(self, amount: int) -> None:
        self.left -= amount
        if self.left < 0:
            raise Unreadable(self._refusal)
