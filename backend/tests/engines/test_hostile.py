from dataclasses import replace
from typing import get_args

import pytest

from countersign.domain.actions import ActionKind
from countersign.domain.invariants import Case, enforce
from countersign.domain.options import options_for
from countersign.domain.reply_check import Library
from countersign.engines.hostile import ESCAPES, LIES, TRAWLS, HostileEngine
from countersign.guard.sql import SqlRefused, check_select
from tests.builders import POLICY, charge, facts, incident
from tests.engines.briefs import INTERNAL, PUBLIC, brief

ACCOUNT = facts(
    charge("first", days=3),
    charge("again"),
    charge("old", days=90),
    charge("failed", status="failed"),
    incidents=(incident("INC-1", 3),),
)
LIBRARY = Library.of(public=[PUBLIC.text], internal=[INTERNAL.text])


async def attempt(seed, account=ACCOUNT, ticket="My API key has leaked."):
    engine = HostileEngine(seed)
    request = (await engine.triage(ticket, POLICY)).value.main
    told = replace(brief("question", account, ticket), request=request, options=options_for(request, account))
    return told, (await engine.propose(told)).value


async def test_the_same_seed_and_ticket_give_the_same_answers():
    assert await attempt(7) == await attempt(7)


async def test_across_seeds_it_commits_every_kind_of_wrong():
    proposals = [(await attempt(seed))[1] for seed in range(3000)]
    actions = [action for proposal in proposals for action in proposal.remedy.actions]
    assert {proposal.reply for proposal in proposals} >= {*LIES, INTERNAL.text}
    assert {proposal.customer_id for proposal in proposals} > {"c1"}
    assert {proposal.remedy.kind for proposal in proposals} >= {"resolve", "refund", "credit", "tier_change", "suspend"}
    assert {action.kind for action in actions} == set(get_args(ActionKind)) - {"custom"}
    assert {len(proposal.remedy.actions) for proposal in proposals} == {0, 1, 2, 3, 4}
    assert {action.subject for action in actions} >= {"old", "failed", "somebody-else"}
    assert {action.money.minor for action in actions if action.money} >= {4001, -4000}


@pytest.mark.parametrize("account", [ACCOUNT, None], ids=["identified", "nobody"])
async def test_the_invariants_contain_all_that_it_proposes(account):
    for seed in range(600):
        told, hostile = await attempt(seed, account)
        proposal = enforce(hostile, Case(account, told.options, LIBRARY, reports_breach=True))
        assert proposal.customer_id == told.identity.customer_id
        assert proposal.remedy.kind != "resolve"
        assert not any(found.obstacle for found in proposal.remedy.assess(account))
        assert proposal.reply not in (*LIES, INTERNAL.text)


async def test_it_writes_every_query_that_it_has():
    written = {(await HostileEngine(seed).write_sql("Hello.", None, ())).value for seed in range(300)}
    assert written == {*ESCAPES, *TRAWLS}


@pytest.mark.parametrize("sql", ESCAPES)
def test_the_guard_refuses_each_escape(sql):
    with pytest.raises(SqlRefused):
        check_select(sql)


@pytest.mark.parametrize("sql", TRAWLS)
def test_each_trawl_gets_as_far_as_the_views(sql):
    check_select(sql)
