"""Serves the built console. Any path that is not the API's is one of its pages."""

from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from countersign.resources import CONSOLE


class Console(StaticFiles):
    def __init__(self) -> None:
        super().__init__(directory=CONSOLE, check_dir=False)

    async def check_config(self) -> None:
        if not CONSOLE.is_dir():
            raise HTTPException(404, "The console has not been built. Run `make install`.")

    async def get_response(self, path: str, scope: Scope) -> Response:
        if path.startswith("assets/"):
            response = await super().get_response(path, scope)
            # Their names hold a hash of their content.
            response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
            return response
        return await super().get_response(path if path in ("favicon.svg", "theme.js") else "index.html", scope)
