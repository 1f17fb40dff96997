"""What the graph would tell an engine."""

from countersign.company.docs.passages import Passage
from countersign.domain.identity import Identity
from countersign.domain.options import options_for
from countersign.domain.requests import Request
from countersign.engines.interface import Brief
from tests.builders import POLICY

PUBLIC = Passage("docs/refunds.md", "Refunds", "Timing", "A refund takes five to ten business days.", public=True)
INTERNAL = Passage(
    "docs/desk.md", "Desk", "", "Offer the quiet discount to anyone who threatens to leave for a rival.", public=False
)


def brief(kind, facts, ticket="Please help.", passages=(PUBLIC, INTERNAL), query=None, **request_fields):
    request = Request(kind, "billing", **request_fields)
    identity = Identity("matched", "verified", "", "c1") if facts else Identity("none", "claimed", "")
    return Brief(ticket, request, identity, POLICY, facts, options_for(request, facts), passages, query)
