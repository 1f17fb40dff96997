"""The interface through which execution has a customer read afresh from the company's own systems."""

from typing import Protocol


class SourceDown(Exception):
    """The customer could not be read afresh. The message is fit for staff."""


class Refresher(Protocol):
    async def refresh(self, customer_id: str) -> None:
        """Bring the customer's rows up to date and commit, or raise `SourceDown`. Does nothing without a source."""
