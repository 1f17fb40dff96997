"""What the mailbox does with a ticket, in the executor's role."""

from uuid import UUID

from countersign.desk import conversations, intake
from countersign.domain.identity import Requester
from tests.service import COMPLAINT, charged_twice


async def test_the_executor_role_can_do_all_that_the_mailbox_needs(manual):
    writer = Requester(customer_id=await manual.app.customer(*charged_twice()), verified=True)
    async with manual.executor.connection() as conn:
        ticket_id = await intake.submit(conn, "mail", COMPLAINT, subject="Help", requester=writer, idempotency_key="a")
        ticket = await manual.investigate({"id": str(ticket_id)})
        (await manual.app.owner.decide(ticket)).raise_for_status()
        await conversations.follow_up(conn, ticket_id, "mail", "Any news?", requester=writer, idempotency_key="b")
        assert await manual.action_state(ticket) == "void"
        await conversations.attach(conn, ticket_id, "Away", requester=writer, why="An auto-reply.")
        await conversations.answered_elsewhere(conn, ticket_id, "I have it.")
        await conversations.follow_up(conn, UUID(ticket["id"]), "mail", "Me too", requester=Requester("x@example.org"))
        await intake.file_away(conn, "mail", "", subject=None, requester=writer, why="A bounce.", status="closed")
    assert (await manual.app.sql("SELECT status FROM tickets WHERE id = %s", ticket_id)) == [{"status": "escalated"}]
