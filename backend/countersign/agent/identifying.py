"""Finds a ticket's customer. Where the company has a source, they are read from it afresh first."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from countersign.agent import conversing
from countersign.agent.context import Investigation
from countersign.company.sources import read_requests
from countersign.company.sources.doubts import why_the_ledger_is_in_doubt
from countersign.company.sources.refresher import SourceDown
from countersign.company.sources.refreshing import why_rows_are_unusable
from countersign.domain.flags import Flag
from countersign.domain.identity import Identity, must_stop, picked
from countersign.domain.invariants import Proposal, escalated
from countersign.domain.requests import Reading

STALE = "stale-records"
UNREADABLE = "unreadable-records"
FRESH_READ_TIMEOUT_SECONDS = 5.0
WAIT_FOR_THE_SOURCE = timedelta(minutes=5)


class NotYetKnown(Exception):
    """Only the source can say who the writer is, and it is down. The job is retried."""


async def identify(run: Investigation, run_id: str, reading: Reading) -> tuple[Identity, tuple[Flag, ...]]:
    """With a flag if the customer's rows cannot be relied on."""
    identity = await _find(run, reading)
    if run.handbook.source is None:
        return identity, ()
    pool, requester = run.investigator.pool, run.inbound.requester
    until, stale = asyncio.get_running_loop().time() + FRESH_READ_TIMEOUT_SECONDS, None
    ids = list(dict.fromkeys(filter(None, [identity.customer_id, requester.customer_id])))
    try:
        if (ids or requester.email) and run.as_of is None:
            read = await read_requests.ask(pool, run_id, ids, requester.email, until=until)
            # They may have signed up a minute ago, or have given up the address.
            identity = await _find(run, reading)
            if identity.customer_id and identity.customer_id not in read:
                await read_requests.ask(pool, run_id, [identity.customer_id], None, until=until)
    except SourceDown as error:
        # They may have signed up since the last pass, so it would be wrong to tell them that no account was found.
        if requester.verified and identity.result in ("none", "not_found") and must_stop(identity, reading.kind):
            asked_at = run.inbound.asked_at
            if asked_at and datetime.now(UTC) - asked_at < WAIT_FOR_THE_SOURCE:
                raise NotYetKnown(str(error)) from error
            raise
        stale = f"The customer could not be read afresh, so their records may be out of date. {error}"
    if identity.customer_id:
        async with pool.connection() as conn:
            why = await why_rows_are_unusable(conn, identity.customer_id)
            if why := why or await why_the_ledger_is_in_doubt(conn, run.handbook.source, identity.customer_id):
                return identity, (Flag(UNREADABLE, "rules", "warn", why),)
    return identity, (Flag(STALE, "rules", "warn", stale),) if stale else ()


def warn_or_escalate_if_records_unreliable(proposal: Proposal, flags: Sequence[Flag]) -> Proposal:
    """Stale records may still back an action, since they are read again before it is sent. An answer is not."""
    doubt = next((flag for flag in flags if flag.rule in (STALE, UNREADABLE)), None)
    if doubt is None:
        return proposal
    speaks_of_the_account = proposal.remedy.kind == "resolve" and proposal.uses_account
    if speaks_of_the_account or (proposal.remedy.mutates and doubt.rule == UNREADABLE):
        return escalated(proposal, doubt.message, f"Set aside: {proposal.summary}")
    return replace(proposal, warnings=(*proposal.warnings, doubt.message))


async def _find(run: Investigation, reading: Reading) -> Identity:
    inbound = run.inbound
    if inbound.picked_customer_id:
        return picked(inbound.picked_customer_id, vouched=inbound.vouched)
    async with run.investigator.pool.connection() as conn:
        return await conversing.find_customer(conn, inbound, reading.names)
