"""Where a ticket can stand."""

from typing import Literal

Status = Literal[
    "queued",
    "working",
    "needs_identity",
    "awaiting_approval",
    "executing",
    "awaiting_task",
    "resolved",
    "executed",
    "denied",
    "escalated",
    "needs_attention",
    "closed",
]

BUSY: frozenset[Status] = frozenset({"queued", "working", "executing"})
FINISHED: frozenset[Status] = frozenset({"resolved", "executed", "denied", "escalated", "needs_attention", "closed"})
