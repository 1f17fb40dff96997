"""What a worker answers on its port. It asks for no key, so it tells nothing of tickets or customers."""

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from countersign.telemetry import metrics


async def _is_alive(_: Request) -> Response:
    """Answered by the event loop that runs the jobs, so a worker that hangs does not answer."""
    return JSONResponse({"status": "ok"})


async def _read_metrics(_: Request) -> Response:
    return Response(metrics.exposition(), media_type=metrics.MEDIA_TYPE)


app = Starlette(routes=[Route("/healthz", _is_alive), Route("/metrics", _read_metrics)])
