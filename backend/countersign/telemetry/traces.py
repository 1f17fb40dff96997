"""Spans, sent by OTLP to the collector in the settings. Without one, none is made and the SDK is never imported."""

import contextlib
import os
from collections.abc import Iterator, Mapping
from importlib.metadata import version
from typing import TYPE_CHECKING

from countersign.settings.operating import OperatingSettings

if TYPE_CHECKING:
    from opentelemetry.trace import Span, Tracer

_PATH = "/v1/traces"
# Also how long a collector that is away can hold up the end of a process.
_EXPORT_SECONDS = 3
_NO_SPAN = contextlib.nullcontext()

_tracer: "Tracer | None" = None


@contextlib.contextmanager
def exporting(settings: OperatingSettings) -> Iterator[None]:
    global _tracer
    # They were set for another program, and can hold its collector's key.
    for name in [name for name in os.environ if name.startswith("OTEL_")]:
        del os.environ[name]
    if not settings.otlp_url:
        yield
        return

    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.resources import Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    url = str(settings.otlp_url).rstrip("/").removesuffix(_PATH) + _PATH
    service = Resource.create({"service.name": "countersign", "service.version": version("countersign-agent")})
    # Not made the global provider, or libraries would add spans of their own, with whatever they put in them.
    provider = TracerProvider(resource=service, shutdown_on_exit=False)
    exporter = OTLPSpanExporter(url, headers=settings.collector_headers, timeout=_EXPORT_SECONDS)
    provider.add_span_processor(BatchSpanProcessor(exporter))
    _tracer = provider.get_tracer("countersign")
    try:
        yield
    finally:
        _tracer = None
        provider.shutdown()


def span(
    name: str, attributes: Mapping[str, str] | None = None, *, expected: tuple[type[Exception], ...] = ()
) -> "contextlib.AbstractContextManager[Span | None]":
    """An exception that is not `expected` marks the span as failed."""
    return _span(_tracer, name, attributes, expected) if _tracer else _NO_SPAN


@contextlib.contextmanager
def _span(
    tracer: "Tracer", name: str, attributes: Mapping[str, str] | None, expected: tuple[type[Exception], ...]
) -> "Iterator[Span]":
    from opentelemetry.trace import StatusCode

    # The SDK would record the exception's message.
    with tracer.start_as_current_span(
        name, attributes=attributes, record_exception=False, set_status_on_exception=False
    ) as current:
        try:
            yield current
        except Exception as error:
            if not isinstance(error, expected):
                current.set_status(StatusCode.ERROR)
                current.set_attribute("error.type", type(error).__qualname__)
            raise
