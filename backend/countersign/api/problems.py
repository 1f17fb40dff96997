"""Every error as RFC 9457 problem+json. Only this module knows which refusal gets which status."""

import logging
from collections.abc import Mapping
from http import HTTPStatus

import psycopg
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.routing import Match

from countersign.api.validation import explain
from countersign.errors import Conflict, Forbidden, Invalid, NotFound, Refusal, Throttled, Unauthenticated
from countersign.guard.text import storable
from countersign.postgres import disk

logger = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"
_STATUSES = {Unauthenticated: 401, Forbidden: 403, NotFound: 404, Conflict: 409, Invalid: 422, Throttled: 429}
_UNPARSED: dict[type, str] = {
    RecursionError: "The body's JSON is nested too deeply.",
    ValueError: "A number in the body has too many digits.",
}


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    code: str
    detail: str


def problem(status: int, code: str, detail: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    body = Problem(title=HTTPStatus(status).phrase, status=status, code=code, detail=storable(detail))
    return JSONResponse(body.model_dump(), status, headers, MEDIA_TYPE)


def _methods_for(request: Request) -> str:
    """Starlette names only those of the first route that has the path. A path with no route is the console's."""
    methods = [
        method
        for method in ("GET", "POST", "PATCH", "DELETE")
        if any(route.matches({**request.scope, "method": method})[0] == Match.FULL for route in request.app.routes)
    ]
    return ", ".join(methods or ["GET"])


def install(app: FastAPI) -> None:
    @app.exception_handler(Refusal)
    async def refused(_: Request, refusal: Refusal) -> JSONResponse:
        headers = {"WWW-Authenticate": "Bearer"} if isinstance(refusal, Unauthenticated) else {}
        if isinstance(refusal, Throttled):
            headers["Retry-After"] = str(refusal.retry_after)
        status = next(status for kind, status in _STATUSES.items() if isinstance(refusal, kind))
        return problem(status, refusal.code, refusal.detail, headers)

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        if first["type"] == "json_invalid":
            return problem(400, "bad_json", f"The body is not JSON: {first['ctx']['error']}.")
        if tuple(first["loc"]) == ("body",):
            return problem(422, "bad_body", "The body must be a JSON object, sent as application/json.")
        return problem(422, "invalid_request", explain(error.errors()))

    @app.exception_handler(HTTPException)
    async def plain(request: Request, error: HTTPException) -> JSONResponse:
        if error.status_code == 400:
            return problem(400, "bad_json", _UNPARSED.get(type(error.__cause__), "The body is not JSON in UTF-8."))
        if error.status_code == 405:
            allowed = _methods_for(request)
            return problem(405, "method_not_allowed", f"This path takes only {allowed}.", {"Allow": allowed})
        is_bare = error.detail == HTTPStatus.NOT_FOUND.phrase
        detail = "Nothing is at this path. /openapi.json lists the routes." if is_bare else error.detail
        codes = {404: "not_found", 413: "body_too_large"}
        return problem(error.status_code, codes.get(error.status_code, "http_error"), detail, error.headers)

    @app.exception_handler(psycopg.OperationalError)
    async def database_away(request: Request, error: psycopg.OperationalError) -> JSONResponse:
        home = request.app.state.backend.database_home
        # A Postgres that cannot write its log stops, and then the error is only a lost connection.
        if isinstance(error, psycopg.errors.DiskFull) or (home and disk.is_full(home)):
            logger.error("The disk that holds %s is full. Free some space on it.", home or "the database")
            return problem(503, "disk_full", "The database's disk is full. Free some space.", {"Retry-After": "30"})
        logger.warning("Postgres is not answering: %s", error)
        return problem(503, "database_unavailable", "The database is not answering. Try again.", {"Retry-After": "2"})

    @app.exception_handler(Exception)
    async def unexpected(_: Request, __: Exception) -> JSONResponse:
        return problem(500, "internal_error", "Something went wrong on our side. The service's log has the cause.")
