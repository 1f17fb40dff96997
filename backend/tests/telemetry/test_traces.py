import subprocess
import sys

import pytest

from countersign.errors import SetupError
from countersign.settings import Settings, load_settings
from countersign.telemetry import traces
from tests.service import COMPLAINT, charged_twice
from tests.telemetry.collector import attributes, collector

TO_THE_GATE = ["intake", "screen", "triage", "identify", "write_sql", "run_sql", "retrieve_policy", "propose", "gate"]


@pytest.fixture
def otlp():
    with collector() as server:
        yield server


async def test_each_step_has_a_span_under_its_tickets(manual, otlp):
    customer = await manual.app.customer(*charged_twice())
    with traces.exporting(Settings(otlp_url=otlp.url)):
        ticket = await manual.ask(f"{COMPLAINT} Zebra.", customer)
        await manual.app.owner.decide(ticket)
        await manual.conclude(ticket)

    (job,) = [span for span in otlp.spans if attributes(span).get("countersign.ticket_id") == ticket["id"]][:1]
    assert [span.name for span in otlp.spans if span.parent_span_id == job.span_id] == TO_THE_GATE
    assert {"execute", "reply"} <= {span.name for span in otlp.spans}
    assert not any(span.status.code for span in otlp.spans)
    assert not any(b"Zebra" in body for _, _, body in otlp.received)


def test_an_error_marks_its_span_without_its_message(otlp):
    with traces.exporting(Settings(otlp_url=otlp.url)), pytest.raises(ValueError, match="Zebra"), traces.span("step"):
        float("Zebra")
    (span,) = otlp.spans
    assert (span.status.code, attributes(span)) == (span.status.STATUS_CODE_ERROR, {"error.type": "ValueError"})
    assert b"Zebra" not in otlp.received[0][2]


@pytest.mark.parametrize("ending", ["", "/", "/v1/traces"])
def test_only_our_settings_say_where_spans_go_and_with_which_key(otlp, monkeypatch, ending):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_HEADERS", "x-other=another-programs-key")
    monkeypatch.setenv("OTEL_SDK_DISABLED", "true")
    settings = Settings(otlp_url=otlp.url + ending, otlp_headers="Authorization=Basic a2V5==, x-team=desk")
    with traces.exporting(settings), traces.span("step"):
        pass
    ((path, headers, _),) = otlp.received
    assert path == "/v1/traces"
    assert [headers[name] for name in ("authorization", "x-team", "x-other")] == ["Basic a2V5==", "desk", None]


def test_a_stray_variable_switches_nothing_on_and_the_sdk_is_not_even_imported(otlp):
    program = """if True:
        import sys
        from countersign.settings import Settings
        from countersign.telemetry import traces
        with traces.exporting(Settings()), traces.span("step") as span:
            print(span, "opentelemetry" in sys.modules)
    """
    stray = {"OTEL_EXPORTER_OTLP_ENDPOINT": otlp.url, "OTEL_TRACES_EXPORTER": "otlp"}
    assert subprocess.check_output([sys.executable, "-c", program], env=stray, text=True) == "None False\n"
    assert not otlp.received


@pytest.mark.parametrize("headers", ["s3cret", "key=s3cret\nother", "key=s3cret,", "key=s3crét"])
def test_headers_that_cannot_be_sent_are_refused_without_being_shown(monkeypatch, headers):
    monkeypatch.setenv("COUNTERSIGN_OTLP_HEADERS", headers)
    with pytest.raises(SetupError, match=r"COUNTERSIGN_OTLP_HEADERS.*name=value") as refused:
        load_settings()
    assert "s3cr" not in str(refused.value)
