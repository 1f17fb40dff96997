"""The API reference at /docs. Swagger UI is part of the console's build, so the page needs no other host."""

from fastapi import APIRouter, HTTPException
from fastapi.responses import FileResponse

from countersign.resources import CONSOLE

router = APIRouter(include_in_schema=False)


@router.get("/docs")
def api_reference() -> FileResponse:
    page = CONSOLE / "docs.html"
    if not page.is_file():
        raise HTTPException(404, "The console has not been built. Run `make install`, or read /openapi.json.")
    return FileResponse(page)
