"""Random messages, decisions, undos, stops and executor outcomes lose no request, and pay nothing that they should not.

A seed gives the same walk every time. For more of them: `LIFECYCLE_SEEDS=1-40 pytest <this file>`.
"""

import os
from typing import get_args

import pytest

from countersign.domain.lifecycles import ActionState, ProposalState, TicketStatus
from tests.at_random.walk import walking

ROUNDS, ROUNDS_WITH_SUBSCRIPTIONS, STEPS = 14, 6, 60

_first, _, _last = os.environ.get("LIFECYCLE_SEEDS", "1").partition("-")

each_seed = pytest.mark.parametrize("seed", range(int(_first), int(_last or _first) + 1))


async def take(walk, rounds, seed):
    for number in range(rounds):
        try:
            await walk.round(number, STEPS)
        except Exception as fault:
            fault.add_note("\n".join([f"LIFECYCLE_SEEDS={seed}, round {number}:", *walk.story]))
            raise


@each_seed
async def test_no_request_is_lost_and_nothing_is_paid_unapproved_twice_or_once_withdrawn(
    empty_database, engines, tmp_path, seed
):
    async with walking(empty_database, tmp_path, engines, seed) as walk:
        await take(walk, ROUNDS, seed)
        assert await walk.reached("tickets") == set(get_args(TicketStatus))
        assert await walk.reached("proposals") == set(get_args(ProposalState))
        assert await walk.reached("actions") == set(get_args(ActionState))


@each_seed
async def test_nor_with_subscriptions_and_revised_proposals(empty_database, engines, tmp_path, seed):
    async with walking(empty_database, tmp_path, engines, seed, sells=True) as walk:
        await take(walk, ROUNDS_WITH_SUBSCRIPTIONS, seed)
        done = await walk.app.sql("SELECT kind, reverts_action_id FROM actions WHERE state = 'done'")
        assert {each["kind"] for each in done} >= {"cancel", "subscription_change", "extend_trial", "custom"}
        assert walk.revisions
        assert any(each["reverts_action_id"] for each in done)
