"""The questions that no article answered."""

from typing import Annotated

from fastapi import APIRouter, Query

from countersign.api.callers import Lead, Viewer
from countersign.api.context import Conn, Services
from countersign.api.editing import ArticleFields, Number
from countersign.company.docs.article_form import ArticleForm
from countersign.company.handbook import in_force
from countersign.gaps import catching_up, dismissing, trials
from countersign.oversight import drafting
from countersign.views import gaps
from countersign.views.gap_articles import GapToFill, gap_to_fill
from countersign.views.gaps import Gaps, Trial

router = APIRouter(prefix="/gaps", tags=["Gaps"])


@router.get("")
async def list_gaps(_: Viewer, services: Services, cursor: Annotated[str, Query(pattern="^[0-9]{0,9}$")] = "") -> Gaps:
    """Grouped by meaning, commonest first. It waits a few seconds for the newest questions and articles."""
    is_current = await catching_up.wait_until_current(services.pool)
    async with services.pool.connection() as conn:
        return await gaps.list_gaps(conn, int(cursor or 0), is_current=is_current)


@router.get("/{gap_id}")
async def get_gap(gap_id: Number, _: Viewer, conn: Conn) -> GapToFill:
    """With more of its tickets, and what staff replied to them."""
    return await gap_to_fill(conn, gap_id)


@router.post("/{gap_id}/trial")
async def try_article(gap_id: Number, body: ArticleFields, _: Lead, services: Services) -> Trial:
    """Which of the gap's newest questions the built-in engine would answer from this article. Changes nothing."""
    async with services.pool.connection() as conn:
        await gaps.gap_view(conn, gap_id)
        draft = await drafting.draft(conn, (await in_force(conn)).version, article=ArticleForm(**body.model_dump()))
    return await trials.ask_for(services.pool, gap_id, draft.files)


@router.post("/{gap_id}/dismiss", status_code=204)
async def dismiss_gap(gap_id: Number, caller: Lead, conn: Conn) -> None:
    """It comes back if it is asked again."""
    await dismissing.dismiss(conn, gap_id, caller)
