"""What finance's export says of a refund that went to a provider."""

from tests.views.test_payments_export import rows_for


async def test_a_pending_refund_has_a_row_with_the_providers_reference_until_it_fails(pay):
    pay.stripe.refund_status = "pending"
    customer, ticket = await pay.approved()
    await pay.until_it_rests(ticket)
    (row,), (refund,) = await rows_for(pay.app.owner, customer), pay.refunds_of(customer)
    assert (row["reference"], row["executor"], row["status"]) == (refund["id"], "stripe", "pending")

    refund["status"] = "failed"
    await pay.manual.conclude(ticket)
    assert (await pay.manual.action_state(ticket), await rows_for(pay.app.owner, customer)) == ("failed", [])
