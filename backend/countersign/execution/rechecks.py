"""Asks again, just before an action is sent, whether it is still owed and still wanted."""

from collections.abc import Sequence

from countersign.approvals import concerns
from countersign.channels.helpdesk.links import why_overtaken
from countersign.company.sources.doubts import why_refunds_are_newly_in_doubt
from countersign.domain.actions import Action
from countersign.domain.remedies import Remedy
from countersign.execution import results
from countersign.postgres.pools import Connection
from countersign.records import actions, proposals, tickets
from countersign.records.actions import ActionRecord
from countersign.tickets import voiding


async def why_no_longer_valid(conn: Connection, record: ActionRecord, later: Sequence[Action] = ()) -> str | None:
    """Why the account, as it is stored now, no longer supports a locked action, or these after it."""
    proposal = await proposals.read(conn, record.proposal_id)
    facts = await voiding.facts_for(conn, proposal, before_action=record.position)
    to_do = Remedy.of(record.action, *later)
    assessed = to_do.assess(facts, override=proposal.overridden) if facts else ()
    why = voiding.why_changed(assessed, proposal.proposal.bases[record.place :])
    if why is None and any(each.topic == "refund" for each in to_do.actions):
        return await why_refunds_are_newly_in_doubt(conn, record.customer_id, proposal.created_at)
    return why


async def why_to_ask_again(conn: Connection, record: ActionRecord) -> str | None:
    """Set if the customer's people have written something that the action's approver was not shown.

    Also if an agent has stepped in, in a helpdesk, too late to void the approval.
    """
    unseen = (await concerns.read(conn, record.proposal_id)).unseen(record.seen_messages)
    return unseen or await why_overtaken(conn, record.ticket_id, record.proposal_id)


async def void_if_outdated(conn: Connection, record: ActionRecord) -> bool:
    """For a locked action that has had no effect. Says whether it was voided."""
    rest = (await actions.of_proposal(conn, record.proposal_id))[record.place :]
    # A subscription must not end now for the sake of a refund that is already known not to follow.
    changed = await why_no_longer_valid(conn, record, [each.action for each in rest[1:]])
    why = changed or await why_to_ask_again(conn, record)
    if why is None:
        return False
    ticket = await tickets.lock(conn, record.ticket_id)
    if record.place:
        # An earlier action is done, so the approval as a whole can no longer be taken back.
        await results.stop(conn, rest, why)
    elif changed:
        await voiding.void_and_work_afresh(conn, ticket, "facts_changed", why)
    else:
        await voiding.void_and_ask_again(conn, ticket, why)
    return True
