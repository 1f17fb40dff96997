"""What a ticket says of an outage."""

import re
from datetime import datetime

from countersign.language.cleaning import sentences_about
from countersign.language.times import age_in_days, find_spans

ABOUT_AN_OUTAGE = re.compile(
    r"outage|down|incident|offline|unavailable|interrupt|disrupt|fail|stop|broke|hours?\b|n[o']t\b|unable",
    re.IGNORECASE,
)


def outage_may_be_before(text: str, moment: datetime, now: datetime) -> bool:
    said = sentences_about(text, ABOUT_AN_OUTAGE) or text
    # A date is read as its latest occurrence, whatever year stands beside it.
    if any(int(year) < now.year for year in re.findall(r"(?<![\w#-])20[0-9]{2}\b", said)):
        return True
    spans = find_spans(said, now) or find_spans(text, now)
    return any((span.youngest + span.oldest) / 2 > age_in_days(moment, now) for span in spans)
