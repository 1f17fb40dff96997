import contextlib
import csv
import hashlib
import io
import json
import uuid

import pytest

from countersign.views.audit import AuditScope
from countersign.views.audit_export import export_audit
from countersign.views.spreadsheet import defused
from tests.builders import charge
from tests.service import COMPLAINT, charged_twice, refusal


async def action_of(app, ticket):
    return (await app.sql("SELECT id FROM actions WHERE ticket_id = %s ORDER BY position", ticket["id"]))[-1]["id"]


async def receipt_of(app, ticket):
    return await app.owner.read(f"actions/{await action_of(app, ticket)}/receipt")


async def test_the_verification_takes_a_saved_head(app):
    head = (await app.owner.read("audit/verification"))["head"]
    assert (await app.owner.read("audit/verification", head=head))["intact"]
    assert (await app.owner.read("audit/verification", head="0" * 64))["fault"]["kind"] == "head_missing"
    assert (await app.owner.get("audit/verification", head="abc")).status_code == 422


async def test_json_lines_are_enough_to_verify_the_chain_elsewhere(app):
    await app.owner.approve((await app.waiting_refund())[1], note="Très\u2028bien")
    entries = [json.loads(line) for line in (await app.owner.get("audit/export", format="jsonl")).text.splitlines()]
    head = ""
    for position, entry in enumerate(entries, start=1):
        fields = (str(position), entry["at"], entry["actor_id"], entry["event"], entry["ticket_id"] or "")
        assert (entry["previous_hash"], entry["data"]) == (head, json.loads(entry["data_text"]))
        head = hashlib.sha256(bytes.fromhex(head) + "\n".join((*fields, entry["data_text"])).encode()).hexdigest()
        assert head == entry["hash"]
    assert (await app.owner.read("audit/verification", head=head))["saved_head_position"] == len(entries)
    assert "Très\u2028bien" in [entry["note"] for entry in entries]


async def test_an_export_in_several_batches_has_each_entry_once(app):
    customer, ticket = await app.waiting_refund()
    await app.owner.approve(ticket)
    whole = (await app.owner.get("audit/export", format="jsonl", customer_id=customer)).text
    scope = AuditScope(customer_id=customer)
    batches = [
        each async for each in export_audit(lambda: contextlib.nullcontext(app.db), scope, "jsonl", batch_rows=1)
    ]
    assert len(batches) > 2
    assert "".join(batches) == whole


async def test_csv_is_filtered_oldest_first_and_no_id_name_or_note_is_a_formula(app):
    customer, lead = await app.customer(*charged_twice(), id="=1+1"), await app.person("lead")
    await app.sql("UPDATE people SET name = '@Lead' WHERE id = %s", lead.id)
    await lead.approve(await app.owner.ask(COMPLAINT, customer), note='+1, "fine"')
    response = await app.owner.get("audit/export", customer_id=customer)
    assert response.headers["content-type"] == "text/csv; charset=utf-8"
    approved, done = csv.DictReader(io.StringIO(response.text))
    assert (approved["actor"], approved["customer_id"], approved["note"]) == ("'@Lead", "'=1+1", '\'+1, "fine"')
    assert (done["event"], done["amount"]) == ("action.done", "40.00")


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("-2+3", "'-2+3"),
        ('  "=A1', "'  \"=A1"),
        ("\t=A1", "\t'=A1"),
        ("\uff1dA1", "'\uff1dA1"),
        ("fine;=A1", "fine;'=A1"),
        ("fine\r\n@A1", "fine\r\n'@A1"),
        ("K-7 is a+b@example.com", "K-7 is a+b@example.com"),
    ],
)
def test_a_formula_is_defused_wherever_a_cell_could_begin(text, written):
    assert defused(text) == written


async def test_a_receipt_holds_the_facts_the_policy_both_approvers_and_the_reference(app):
    customer, ticket = await app.waiting_refund("400.00")
    lead, admin = await app.person("lead"), await app.person("admin")
    await lead.decide(ticket, amount="300.00", note="Part of it")
    await admin.approve(ticket)
    receipt = await receipt_of(app, ticket)
    facts = receipt["facts"]
    assert (receipt["amount"], facts["proposed_amount"], facts["charge"]["amount"]) == ("300.00", "400.00", "400.00")
    assert facts["reasons"][0] in ticket["proposal"]["reasons"]
    assert (facts["account_before"]["plan"], facts["identity"]["proof"]) == ("studio", "verified")
    assert [(each["id"], each["note"]) for each in receipt["approvers"]] == [(lead.id, "Part of it"), (admin.id, None)]
    assert await app.sql("SELECT FROM policy_versions WHERE id = %s AND digest = %s", *receipt["policy"].values()) == [
        {}
    ]
    assert receipt["reference"] == (await app.owner.read(f"customers/{customer}"))["billing"][0]["id"]
    logged = (await app.owner.read("audit", ticket_id=ticket["id"]))["items"][::-1]
    assert [entry["event"] for entry in receipt["audit"]] == ["proposal.approved", "proposal.approved", "action.done"]
    assert [entry["hash"] for entry in receipt["audit"]] == [entry["hash"] for entry in logged]


async def test_a_receipt_shows_an_override_and_a_later_revert(app):
    ticket = await app.owner.ask("Please cancel my subscription.", await app.customer(charge("a")))
    await app.owner.do(ticket, "take")
    credit = await app.owner.do(ticket, "proposals", action="credit", amount="60", override_reason="Our mistake")
    await app.owner.approve(credit)
    first = await action_of(app, ticket)
    await app.owner.approve(await app.owner.do(ticket, f"actions/{first}/revert"))
    receipt, revert = await app.owner.read(f"actions/{first}/receipt"), await receipt_of(app, ticket)
    assert (receipt["override_reason"], receipt["author"]) == ("Our mistake", "owner")
    assert (receipt["reverted_by_action_id"], revert["reverts_action_id"]) == (revert["id"], receipt["id"])


async def test_proof_that_came_after_the_approval_is_not_on_the_receipt(app):
    customer = await app.customer(*charged_twice())
    ticket = await app.owner.approve(await app.owner.ask(COMPLAINT, requester={"customer_id": customer}))
    assert (await receipt_of(app, ticket))["facts"]["identity"]["proof"] == "claimed"
    await app.owner.do(ticket, "vouch", customer_id=customer)
    assert (await receipt_of(app, ticket))["facts"]["identity"] is None


async def test_only_an_executed_action_has_a_receipt(manual):
    app, (_, ticket) = manual.app, await manual.approved()
    assert refusal(await app.owner.get(f"actions/{await action_of(app, ticket)}/receipt")) == (409, "not_executed")
    assert refusal(await app.owner.get(f"actions/{uuid.uuid4()}/receipt")) == (404, "no_such_action")
