from tests.service import COMPLAINT, charged_twice, running, write_company


async def test_the_queue_pages_oldest_first_with_no_gap_or_repeat(app):
    customer = await app.customer(*charged_twice())
    ids = [(await app.owner.ask(COMPLAINT, customer))["id"] for _ in range(5)]
    for order, expected in (("oldest", ids), ("newest", ids[::-1])):
        seen, cursor = [], ""
        while cursor is not None:
            page = await app.owner.read("tickets", customer_id=customer, order=order, limit=2, cursor=cursor)
            seen, cursor = seen + [item["id"] for item in page["items"]], page["next_cursor"]
        assert seen == expected


async def test_the_queue_is_searched_by_words_number_and_customer(app):
    customer = await app.customer(*charged_twice(), name="Zoë Quillfeather")
    ticket = await app.owner.ask(f"{COMPLAINT} It is for our xylophone shop.", customer)
    for term in ("xyloph", "duplicate xylophone", f"#{ticket['number']}", "zoe quill", customer.lower()):
        assert ticket["id"] in [item["id"] for item in (await app.owner.read("tickets", q=term))["items"]], term
    for term in ("xylophones", "%", "' OR 1=1 --", "!:*&", "\\"):
        assert (await app.owner.read("tickets", q=term, customer_id=customer))["items"] == [], term
    assert (await app.owner.read("tickets", customer_id=customer, status="denied"))["items"] == []


async def test_tickets_and_customers_are_found_by_mail_domain(app):
    customer = await app.customer(*charged_twice())
    await app.sql("INSERT INTO customer_keys VALUES ('ops@eu.tern-labs.example', 'email', %s)", customer)
    theirs = await app.owner.ask(COMPLAINT, customer)
    strangers = await app.owner.ask("Hello?", requester={"email": "Kim@Tern-Labs.example"})
    await app.owner.ask("Hello?", requester={"email": "kim@lantern-labs.example"})
    for term in ("tern-labs.example", " @TERN-labs.example"):
        found = (await app.owner.read("tickets", q=term))["items"]
        assert [item["id"] for item in found] == [theirs["id"], strangers["id"]], term
        assert (await app.owner.read("customers", q=term))[0]["id"] == customer, term


async def test_a_ticket_is_its_assignees_until_it_is_done_and_again_if_assigned_afterwards(app):
    first, second = await app.person("agent"), await app.person("agent")
    _, ticket = await app.waiting_refund()

    async def work_of(person):
        items = (await person.read("tickets", assignee=person.id, unfinished=True))["items"]
        assert (await person.read("ticket-counts"))["mine"] == len(items)
        return [item["id"] for item in items]

    await app.owner.do(ticket, "assignee", person_id=first.id)
    assert await work_of(first) == [ticket["id"]]
    await first.approve(ticket)
    assert await work_of(first) == []
    await app.owner.do(ticket, "assignee", person_id=second.id)
    await second.do(ticket, "notes", text="I will ring them.")
    assert await work_of(second) == [ticket["id"]]
    await second.post("closures", ticket_ids=[ticket["id"]])
    assert await work_of(second) == []


async def test_the_queue_names_the_first_of_two_approvers_while_their_word_counts(app):
    customer, ticket = await app.waiting_refund("400.00")
    first, second, third = [await app.person("lead") for _ in range(3)]

    async def shown():
        (item,) = (await app.owner.read("tickets", customer_id=customer))["items"]
        return item["first_approver"] and item["first_approver"]["id"]

    await first.approve(ticket)
    assert await shown() == first.id
    await app.owner.http.patch(f"/api/v1/people/{first.id}", json={"disabled": True})
    assert await shown() is None
    await second.approve(ticket)
    await third.approve(ticket)
    assert await shown() is None


async def test_the_evidence_holds_both_charges_the_policy_and_the_query(app):
    customer, ticket = await app.waiting_refund()
    evidence = await app.owner.evidence(ticket)
    assert [row["duplicate_of"] for row in evidence["customer"]["billing"]] == [f"{customer}-first", None]
    assert evidence["passages"][0]["source"] == "docs/refunds.md"
    (query,) = [step["query"] for step in evidence["steps"] if step["query"]]
    assert (query["error"], query["rows"][0][:4]) == (None, ["Studio plan", "40.00", "USD", "2"])


async def test_counts_and_insights_add_up_what_happened(empty_database, engines, tmp_path):
    async with running(empty_database, write_company(tmp_path), engines) as app:
        tickets = [(await app.waiting_refund())[1] for _ in range(4)]
        await app.owner.approve(tickets[0])
        await app.owner.approve(tickets[1], amount="2.50")
        await app.owner.decide(tickets[2], "deny")
        await app.owner.ask("How wide can an exported map be?")
        counts, insights = await app.owner.read("ticket-counts"), await app.owner.read("insights", days=7)

    assert {status: n for status, n in counts["by_status"].items() if n} == {
        "executed": 2,
        "denied": 1,
        "awaiting_approval": 1,
        "resolved": 1,
    }
    assert [sum(day[key] for day in insights["days"]) for key in ("tickets", "resolved")] == [5, 1]
    assert insights["decisions"] == [
        {"action": "refund", "unchanged": 1, "edited": 1, "denied": 1, "replaced": 0, "undone": 0, "reverted": 0}
    ]
    assert sum(float(row["amount"]) for row in insights["money"]) == 42.5
    assert 0 < insights["to_gate"]["p50"] <= insights["to_gate"]["p95"]
