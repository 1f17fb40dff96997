from prometheus_client.parser import text_string_to_metric_families

from tests.service import COMPLAINT, charged_twice


async def scrape(client):
    """Each sample, under its name and the values of its labels in the order of their names."""
    text = (await client.http.get("/metrics")).raise_for_status().text
    return {
        (sample.name.removeprefix("countersign_"), *dict(sorted(sample.labels.items())).values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }


async def test_a_scraper_needs_a_viewer_key(manual):
    callers = [await manual.app.http(), (await manual.app.key("intake")).http, (await manual.app.key("viewer")).http]
    assert [(await http.get("/metrics")).status_code for http in callers] == [401, 403, 200]


async def test_the_figures_follow_a_ticket(desk):
    owner, before = desk.app.owner, await scrape(desk.app.owner)

    async def growth(*series):
        now = await scrape(owner)
        return [now[each] - before.get(each, 0) for each in series]

    ticket = await desk.manual.submit(COMPLAINT, await desk.app.customer(*charged_twice()))
    await desk.app.sql("UPDATE procrastinate_events SET at = at - interval '1 hour'")
    assert await growth(("tickets", "queued"), ("waiting_jobs", "investigate"), ("waiting_jobs", "execute")) == [
        1,
        1,
        0,
    ]
    assert (await scrape(owner))["oldest_job_seconds", "investigate"] >= 3600

    ticket = await desk.manual.investigate(ticket)
    await desk.app.sql("UPDATE proposals SET created_at = now() - interval '1 day' WHERE ticket_id = %s", ticket["id"])
    assert await growth(("tickets", "awaiting_approval"), ("step_seconds_count", "triage")) == [1, 1]
    assert (await scrape(owner))["oldest_proposal_seconds",] >= 86_400

    await owner.post("execution", stopped=True)
    await owner.decide(ticket)
    await desk.manual.conclude(ticket)
    assert await growth(("actions", "approved"), ("held_actions",), ("execution_stopped",)) == [1, 1, 1]
    await owner.post("execution", stopped=False)
    await desk.manual.conclude(ticket)
    assert await growth(("actions", "done"), ("actions", "unknown"), ("tickets", "executed")) == [1, 0, 1]


async def test_the_undo_window_is_no_wait_but_a_job_that_keeps_failing_waits_from_its_start(desk):
    await desk.enact("undo_seconds = 0", "undo_seconds = 60")
    await desk.manual.approved()
    assert (await scrape(desk.app.owner))["waiting_jobs", "execute"] == 0
    await desk.app.sql("UPDATE procrastinate_jobs SET attempts = 5")
    await desk.app.sql("UPDATE procrastinate_events SET at = at - interval '1 hour'")
    assert (await scrape(desk.app.owner))["oldest_job_seconds", "execute"] >= 3600


async def test_a_connection_with_a_problem_shows_without_its_words(desk):
    await desk.app.sql("INSERT INTO connections (name, problem) VALUES ('source', 'It refused.'), ('smtp', NULL)")
    figures = await scrape(desk.app.owner)
    await desk.app.sql("DELETE FROM connections")
    assert (figures["connection_problem", "source"], figures["connection_problem", "smtp"]) == (1, 0)


async def test_a_caller_cannot_choose_a_label(manual):
    owner = manual.app.owner
    await owner.get("customers/zebra")
    await owner.get("zebra")
    await owner.http.request("PURGE", "/healthz")
    figures = await scrape(owner)
    assert figures["http_requests_total", "GET", "/api/v1/customers/{customer_id}", "404"] >= 1
    assert figures["http_requests_total", "GET", "other", "404"] >= 1
    assert figures["http_requests_total", "other", "/healthz", "405"] >= 1
    assert "zebra" not in str(figures)
