"""Checks that each help centre can be listed."""

from collections import Counter

from countersign.channels.help_centres import configured_help_centres
from countersign.company.help_centre.protocol import HelpCentre, NotListed
from countersign.evals.preflight.check import Check
from countersign.settings import Settings


async def check_help_centres(settings: Settings) -> list[Check]:
    return [await _check(centre) for centre in configured_help_centres(settings)]


async def _check(centre: HelpCentre) -> Check:
    name = f"{centre.name} articles"
    try:
        public = Counter([article.locale async for article in centre.articles() if article.public])
    except NotListed as error:
        return Check(name, "FAIL", str(error))
    counts = ", ".join(f"{count} in {locale}" for locale, count in public.items())
    return Check(name, "ok", f"Public: {counts or 'none'}.")
