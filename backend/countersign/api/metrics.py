"""Prometheus metrics: figures from the database, and this process's own."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from http import HTTPMethod

from fastapi import APIRouter
from fastapi.responses import PlainTextResponse
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from countersign.api.callers import Viewer
from countersign.api.context import Conn
from countersign.telemetry import metrics
from countersign.views.metrics import Figures, read_figures

router = APIRouter(tags=["Health"])


@router.get("/metrics", response_class=PlainTextResponse)
async def read_metrics(_: Viewer, conn: Conn) -> PlainTextResponse:
    """In Prometheus's text format. Give the scraper a viewer key."""
    return PlainTextResponse(
        metrics.exposition(_StoredFigures(await read_figures(conn))), media_type=metrics.MEDIA_TYPE
    )


@dataclass(frozen=True)
class _StoredFigures(Collector):
    figures: Figures

    def collect(self) -> Iterator[GaugeMetricFamily]:
        now = self.figures
        yield _gauges("tickets", "Tickets in each status.", "status", now.tickets)
        yield _gauges("actions", "Actions in each state.", "state", now.actions)
        yield _gauges("waiting_jobs", "Jobs that are due and not running.", "queue", now.waiting_jobs)
        yield _gauges("oldest_job_seconds", "The longest wait among them.", "queue", now.oldest_job_seconds)
        yield _gauges("workers", "Workers with a recent heartbeat.", "queue", now.workers)
        yield _gauges("connection_problem", "1 while it does not work.", "connection", now.connection_problems)
        yield _gauge("oldest_proposal_seconds", "The longest wait for a person.", now.oldest_proposal_seconds)
        yield _gauge("held_actions", "Approved actions that are held back.", now.held_actions)
        yield _gauge("execution_stopped", "1 while the stop switch is set.", now.stopped)
        yield _gauge("restore_unreconciled", "1 from a restore until it is reconciled.", now.unreconciled)


def _gauge(name: str, meaning: str, value: float) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"countersign_{name}", meaning, value)


def _gauges(name: str, meaning: str, label: str, values: Mapping[str, float]) -> GaugeMetricFamily:
    family = GaugeMetricFamily(f"countersign_{name}", meaning, labels=[label])
    for each, value in values.items():
        family.add_metric([each], value)
    return family


class CountRequests:
    """Counts requests by their route's template, since a caller chooses the path and the method."""

    def __init__(self, app: ASGIApp, prefix: str) -> None:
        self.app = app
        self.prefix = prefix

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started, answered = time.perf_counter(), False

        def count(status: int) -> None:
            method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
            route = self._template(scope)
            metrics.HTTP_REQUESTS.labels(method, route, status).inc()
            metrics.HTTP_SECONDS.labels(method, route).observe(time.perf_counter() - started)

        async def send_counted(message: Message) -> None:
            nonlocal answered
            if message["type"] == "http.response.start":
                answered = True
                count(message["status"])
            await send(message)

        try:
            await self.app(scope, receive, send_counted)
        except Exception:
            if not answered:
                count(500)
            raise

    def _template(self, scope: Scope) -> str:
        if "route" not in scope:
            return "other"
        # A route does not know the prefix under which its router was included.
        path: str = scope["route"].path_format
        return self.prefix + path.removeprefix(self.prefix) if scope["path"].startswith(self.prefix) else path
