"""Asks again, just before an action is sent, whether it is still owed and still wanted."""

from countersign.approvals import concerns
from countersign.company.sources.doubts import why_refunds_are_newly_in_doubt
from countersign.domain.actions import assess
from countersign.execution import results
from countersign.postgres.pools import Connection
from countersign.records import actions, proposals, tickets
from countersign.records.actions import ActionRecord
from countersign.tickets import voiding


async def why_no_longer_valid(conn: Connection, record: ActionRecord) -> str | None:
    """Why the account, as it is stored now, no longer supports a locked action."""
    proposal = await proposals.read(conn, record.proposal_id)
    facts = await voiding.facts_for(conn, proposal, before_action=record.position)
    assessed = [assess(record.action, facts, override=proposal.overridden)] if facts else []
    why = voiding.why_changed(assessed, proposal.proposal.bases[record.place :])
    if why is None and record.action.topic == "refund":
        return await why_refunds_are_newly_in_doubt(conn, record.customer_id, proposal.created_at)
    return why


async def why_to_ask_again(conn: Connection, record: ActionRecord) -> str | None:
    """Set if the customer's people have written something that the action's approver was not shown."""
    return (await concerns.read(conn, record.proposal_id)).unseen(record.seen_messages)


async def void_if_outdated(conn: Connection, record: ActionRecord) -> bool:
    """For a locked action that has had no effect. Says whether it was voided."""
    changed = await why_no_longer_valid(conn, record)
    why = changed or await why_to_ask_again(conn, record)
    if why is None:
        return False
    ticket = await tickets.lock(conn, record.ticket_id)
    if record.place:
        # An earlier action is done, so the approval as a whole can no longer be taken back.
        await results.stop(conn, (await actions.of_proposal(conn, record.proposal_id))[record.place :], why)
    elif changed:
        await voiding.void_and_work_afresh(conn, ticket, "facts_changed", why)
    else:
        await voiding.void_and_ask_again(conn, ticket, why)
    return True
