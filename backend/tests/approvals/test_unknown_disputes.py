from datetime import UTC, datetime, timedelta

import pytest

from tests.service import COMPLAINT, running, write_company


@pytest.mark.parametrize("tells_of_disputes", [False, True])
async def test_a_refund_from_an_export_that_hides_disputes_asks_its_approver_to_look(
    new_database, engines, tmp_path, tells_of_disputes
):
    header = "id,Created date (UTC),Amount,Amount Refunded,Currency,Description,Status,Customer ID"
    rows = [
        f"ch_{days},{datetime.now(UTC) - timedelta(days=days):%Y-%m-%d %H:%M:%S},40.00,0.00,usd,Plan,Paid,bystander"
        for days in (3, 2)
    ]
    billing = [header + ",Dispute Status" * tells_of_disputes, *rows]
    (write_company(tmp_path) / "billing.csv").write_text("\n".join(billing))
    async with running(new_database(), tmp_path, engines) as app:
        proposal = (await app.owner.ask(COMPLAINT, "bystander"))["proposal"]
    check = "Check at Stripe that ch_2 is not disputed: billing.csv had no Dispute Status column."
    assert (proposal["charge_id"], proposal["warnings"]) == ("ch_2", [] if tells_of_disputes else [check])
