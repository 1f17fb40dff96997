"""The console's cookies. Scripts cannot read them, and a request from another site does not carry them.

A link from Slack or a helpdesk still opens its ticket: the page needs no cookie, and its own requests carry them.
"""

from datetime import timedelta

from fastapi import Request, Response

from countersign.access.sessions import SESSION_LIFE
from countersign.api.context import Backend
from countersign.errors import Forbidden

SESSION = "countersign_session"
BROWSER = "countersign_browser"


def put(
    response: Response, request: Request, services: Backend, name: str, value: str, life: timedelta = SESSION_LIFE
) -> None:
    secure = request.scope["scheme"] == "https" or (services.public_url or "").startswith("https:")
    response.set_cookie(name, value, int(life.total_seconds()), httponly=True, samesite="strict", secure=secure)


async def from_our_own_pages(request: Request) -> None:
    """There is no session yet to hold a CSRF token, and another site must not sign a browser in to its account."""
    if request.headers.get("sec-fetch-site", "same-origin") not in ("same-origin", "none"):
        raise Forbidden("cross_site", "Sign in from the console's own page.")
