"""What this process has done since it started. Every label's values come from the code or the settings."""

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Histogram,
    ProcessCollector,
    disable_created_metrics,
    generate_latest,
)
from prometheus_client.registry import Collector

MEDIA_TYPE = "text/plain; version=0.0.4; charset=utf-8"

_SECONDS = (0.001, 0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)

disable_created_metrics()  # type: ignore[no-untyped-call]
_registry = CollectorRegistry()
ProcessCollector(registry=_registry)


def _counter(name: str, meaning: str, *labels: str) -> Counter:
    return Counter(name, meaning, labels, namespace="countersign", registry=_registry)


def _histogram(name: str, meaning: str, *labels: str) -> Histogram:
    return Histogram(name, meaning, labels, namespace="countersign", registry=_registry, buckets=_SECONDS)


STEP_SECONDS = _histogram("step_seconds", "Time in each step of the graph.", "step")
MODEL_CALL_SECONDS = _histogram("model_call_seconds", "Time for a model to answer or fail.", "model", "question")
MODEL_FAILURES = _counter("model_failures", "Model calls that failed.", "model", "cause")
MODEL_COST = _counter("model_cost_usd", "What model calls cost, failed ones included.", "model")
FAILOVERS = _counter("failovers", "Answers that came from another engine than the first.")
HTTP_REQUESTS = _counter("http_requests", "Requests that were answered.", "method", "route", "status")
HTTP_SECONDS = _histogram("http_request_seconds", "Time until the answer began.", "method", "route")


def exposition(*others: Collector) -> bytes:
    return b"".join(generate_latest(collector) for collector in (*others, _registry))
