"""Marks the work on a ticket, for the log and the traces alike."""

import contextlib
import logging
import time
from collections.abc import Iterator
from uuid import UUID

from countersign.telemetry import logs, traces

logger = logging.getLogger(__name__)


@contextlib.contextmanager
def working_on(ticket_id: UUID | None, job: str) -> Iterator[None]:
    started = time.perf_counter()
    with logs.about_ticket(ticket_id), traces.span(job, {"countersign.ticket_id": str(ticket_id)}):
        yield
        logger.info("Finished %s in %.0f ms", job, (time.perf_counter() - started) * 1000)
