"""Reads a customer as they stood at a past moment."""

from dataclasses import replace
from datetime import datetime

from countersign.company.accounts import read_facts, run_on_ledger
from countersign.domain.facts import Facts
from countersign.domain.ledger import Standing
from countersign.domain.plain_data import from_plain
from countersign.domain.policy import Policy
from countersign.domain.rewinding import rewound
from countersign.postgres.pools import Connection, fetch_optional

_NEXT_ACTION = """
    SELECT position, standing_before FROM actions
    WHERE customer_id = %s AND approved_at > %s AND is_live ORDER BY position LIMIT 1
"""


async def read_facts_at(conn: Connection, customer_id: str, policy: Policy, moment: datetime) -> Facts:
    action = await fetch_optional(conn, _NEXT_ACTION, (customer_id, moment))
    facts = await read_facts(
        conn, customer_id, policy, before_action=action["position"] if action else None, now=moment
    )
    if action:
        # An action keeps the plan and status that it found, which the company's own records do not.
        customer = replace(facts.account.customer, standing=from_plain(Standing, action["standing_before"]))
        facts = replace(facts, account=replace(facts.account, customer=customer))
    then = await run_on_ledger(facts, rewound, facts, moment)
    await run_on_ledger(then, then.add_up)
    return then
