"""Find the conversations that have changed, in a list that shifts while it is read.

The list has the latest activity first, and a sweep reads down it until it reaches what an earlier sweep saw.

- A conversation that jumps to the top pushes the others down. Some are then seen twice, and the next sweep finds it.
- One that is deleted pulls the others up, past the edge of a page that was read. The total then falls by at least as
  much as they rose, so the sweep goes back that far.
"""

import math

from pydantic import BaseModel

from countersign.channels.chatwoot.shapes import ConversationPage, Listed

_PAGE = 25
# A message is stamped before it is committed, so it can appear below one that was already seen.
_OVERLAP_SECONDS = 60


class Sweep(BaseModel):
    """It is stored, as the cursor. Times are on Chatwoot's clock."""

    since: int
    page: int = 1
    began_at: int | None = None  # None between sweeps.
    total: int = 0  # When the last page was read.


def advance(sweep: Sweep, page: ConversationPage, now: int) -> tuple[list[Listed], Sweep]:
    """Those on the page that may have changed, and where to go on."""
    changed = [each for each in page.payload if each.last_activity_at >= sweep.since]
    began_at, total = sweep.began_at or now, page.meta.all_count
    if sweep.page > 1 and total < sweep.total:
        following = max(1, sweep.page - math.ceil((sweep.total - total) / _PAGE))
    elif changed and len(changed) == len(page.payload) and sweep.page * len(changed) != total:
        following = sweep.page + 1
    else:
        return changed, Sweep(since=max(sweep.since, began_at - _OVERLAP_SECONDS))
    return changed, Sweep(since=sweep.since, page=following, began_at=began_at, total=total)
