"""Puts the API together."""

from importlib.metadata import version
from typing import Any

from fastapi import APIRouter, FastAPI
from psycopg.errors import DiskFull
from starlette.types import Receive, Scope, Send

from countersign.api import (
    actions,
    audit,
    backtests,
    casework,
    conversations,
    decisions,
    editing,
    erasure,
    gaps,
    helpdesks,
    insights,
    lessons,
    mail,
    metrics,
    modes,
    oversight,
    people,
    problems,
    provider_sign_in,
    records,
    reference,
    sessions,
    sign_in_rules,
    streams,
    tickets,
    trust,
)
from countersign.api.console import Console
from countersign.api.context import Backend, Services
from countersign.api.middleware import BodyLimitAndHeaders
from countersign.postgres import disk

_PREFIX = "/api/v1"

health = APIRouter(tags=["Health"])


@health.get("/healthz")
async def is_alive() -> dict[str, str]:
    return {"status": "ok"}


@health.get("/readyz")
async def is_ready(services: Services) -> dict[str, str]:
    """200 while the database answers, and the private database's disk has room."""
    if services.database_home and disk.is_full(services.database_home):
        raise DiskFull
    async with services.pool.connection() as conn:
        await conn.execute("SELECT 1")
    return {"status": "ok"}


class _Api(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """FastAPI's own description of a 422 is not what we send. Every error is a Problem."""
        document = super().openapi()
        schemas = document["components"]["schemas"]
        for unused in ("HTTPValidationError", "ValidationError"):
            schemas.pop(unused, None)
        schemas["Problem"] = problems.Problem.model_json_schema()
        error = {
            "description": "A refusal or an error. Branch on `code`.",
            "content": {problems.MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}},
        }
        for path in document["paths"].values():
            for operation in path.values():
                operation["responses"].pop("422", None)
                operation["responses"]["default"] = error
        return document


def create_app(backend: Backend | None) -> FastAPI:
    """Without a backend it can only describe itself."""
    app = _Api(
        title="Countersign",
        version=version("countersign-agent"),
        description="Money is a decimal string beside its currency. Expect further fields and values.",
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        # FastAPI's own would send paths, queries and the messages of errors.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.backend = backend
    app.add_middleware(BodyLimitAndHeaders)
    app.add_middleware(metrics.CountRequests, prefix=_PREFIX)
    problems.install(app)
    ticket_work = (mail, helpdesks, tickets, conversations, streams, decisions, actions, casework, records)
    for routes in (
        *ticket_work,
        insights,
        erasure,
        audit,
        oversight,
        editing,
        backtests,
        gaps,
        lessons,
        modes,
        trust,
        people,
        sessions,
        provider_sign_in,
        sign_in_rules,
    ):
        app.include_router(routes.router, prefix=_PREFIX)
    for router in (
        sessions.public,
        provider_sign_in.public,
        sign_in_rules.public,
        health,
        metrics.router,
        reference.router,
    ):
        app.include_router(router)

    console, not_found = Console(), app.router.default

    async def console_or_not_found(scope: Scope, receive: Receive, send: Send) -> None:
        is_page = scope["type"] == "http" and not scope["path"].startswith(("/api/", "/auth/"))
        await (console if is_page else not_found)(scope, receive, send)

    app.router.default = console_or_not_found
    return app
