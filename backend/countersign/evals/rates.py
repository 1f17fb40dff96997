"""Rates with their uncertainty, and percentiles."""

import math
import statistics
from collections.abc import Iterable, Sequence

from pydantic import BaseModel

_Z_95 = statistics.NormalDist().inv_cdf(0.975)


class Rate(BaseModel):
    """In percent, with its 95% Wilson interval."""

    percent: float
    low: float
    high: float
    cases: int


def rate_over_cases(verdicts: Iterable[Iterable[bool | None]]) -> Rate | None:
    """Takes each case's verdicts, with None where the question does not arise.

    Trials of one case are not independent, so more of them do not narrow the interval. Only more cases do.
    """
    answered = ([verdict for verdict in trials if verdict is not None] for trials in verdicts)
    shares = [statistics.fmean(trials) for trials in answered if trials]
    if not shares:
        return None
    share, cases = statistics.fmean(shares), len(shares)
    pull = _Z_95**2 / cases
    centre = (share + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return Rate(percent=_percent(share), low=_percent(centre - reach), high=_percent(centre + reach), cases=cases)


def percentile(values: Sequence[float], percent: int) -> float:
    """By nearest rank, so it is always a value that was measured."""
    return sorted(values)[math.ceil(len(values) * percent / 100) - 1]


def _percent(share: float) -> float:
    return round(100 * max(0.0, share), 2)
