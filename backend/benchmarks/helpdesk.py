"""A backlog in a helpdesk, drained to one note for each ticket. The helpdesk is the stand-in for Chatwoot."""

import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks import generated
from benchmarks.figure import Figure
from benchmarks.service import Service
from countersign.settings.chatwoot import ChatwootSettings
from standins.chatwoot import Chatwoot, running_chatwoot
from standins.dovecot import free_port

# The default limit is multiplied for each so many tickets, or 5,000 would take over half an hour.
_TICKETS_AT_THE_DEFAULT = 1000
_STALLED_SECONDS = 180


def by_backlog(folder: Path, tickets: int) -> Iterator[Figure]:
    """The helpdesk allows no more than the service is set to ask, so one request too many is a breach."""
    usual = ChatwootSettings.model_fields["chatwoot_requests_per_minute"].default
    scale = max(1, tickets // _TICKETS_AT_THE_DEFAULT)
    limit = usual * scale
    company = generated.write_company(folder / "company-helpdesk", tickets)
    with running_chatwoot() as helpdesk:
        helpdesk.requests_a_minute, port = limit, free_port()
        settings = {"chatwoot_requests_per_minute": str(limit), "public_url": f"http://127.0.0.1:{port}"}
        with Service(folder / "helpdesk", company, helpdesk.settings | settings, port) as service:
            with helpdesk.lock:
                for number in range(tickets):
                    helpdesk.open_conversation(generated.address_of(number), generated.COMPLAINT, verified=True)
            started = time.perf_counter()
            _wait_for_notes(service, tickets // 5)
            early = service.megabytes("VmRSS")
            _wait_for_notes(service, tickets)
            seconds, late = time.perf_counter() - started, service.megabytes("VmRSS")
            with service.database() as conn:
                ((waiting,),) = conn.execute("SELECT count(*) FROM tickets WHERE status = 'awaiting_approval'")
    requests = helpdesk.requests_by_minute
    yield Figure(f"A backlog of {tickets:,} tickets in Chatwoot's stand-in", seconds, "s")
    yield Figure(f"  the limit on both sides, scaled to {scale} x our default", limit, "/min")
    yield Figure("  requests in the busiest minute", max(requests.values()), "", limit)
    yield Figure("  requests over the limit", helpdesk.throttled, "", 0)
    yield Figure("  requests for each ticket", requests.total() / tickets, "")
    yield Figure(
        "  tickets without exactly one proposal and one note", _wrong(helpdesk) + abs(tickets - waiting), "", 0
    )
    yield Figure("  resident memory at the end", late, "MB", 600)
    yield Figure("  its growth since a fifth had their notes", late / early, "x", 1.1)


def _wrong(helpdesk: Chatwoot) -> int:
    return sum(len(helpdesk.written_by_us(each, public=False)) != 1 for each in helpdesk.conversations.values())


def _wait_for_notes(service: Service, wanted: int) -> None:
    most, moved_at = 0, time.monotonic()
    with service.database() as conn:
        while most < wanted:
            ((noted,),) = conn.execute("SELECT count(*) FROM helpdesk_tickets WHERE notes_posted <> '{}'")
            if noted > most:
                most, moved_at = noted, time.monotonic()
            elif time.monotonic() - moved_at > _STALLED_SECONDS:
                raise RuntimeError(f"The backlog stalled at {most:,} notes.")
            time.sleep(0.5)
