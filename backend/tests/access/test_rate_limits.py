import asyncio
import contextlib
from functools import partial
from types import SimpleNamespace

import pytest
from pydantic import SecretStr

from countersign.access.rate_limits import RateLimits
from countersign.api.callers import OWNER
from countersign.domain.authority import Actor
from countersign.domain.identity import Requester
from countersign.domain.policy import GuardRules
from countersign.errors import SetupError, Throttled
from countersign.integrations import sliding_windows
from countersign.integrations.shared_redis import client_for, open_redis
from countersign.settings.limits import LimitSettings
from tests.redis_server import redis_server

WEBSITE, HELPDESK = Actor("key_website", "Website", "intake"), Actor("key_helpdesk", "Helpdesk", "intake")
ANA = Requester("ana@ruiz.example")


async def wait_for(limits, requester=None, caller=WEBSITE):
    """0 if it was let in."""
    try:
        await limits.admit(caller, requester)
    except Throttled as refusal:
        return refusal.retry_after
    return 0


async def admitted(limits, times, requester=None, caller=WEBSITE):
    return [await wait_for(limits, requester, caller) for _ in range(times)].count(0)


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=1000.0)
    monkeypatch.setattr(sliding_windows, "time", SimpleNamespace(time=lambda: clock.now))
    return clock


@pytest.fixture(params=["process", pytest.param("redis", marks=pytest.mark.e2e)])
async def limits_of(request):
    with redis_server() if request.param == "redis" else contextlib.nullcontext() as server:
        async with open_redis(server and SecretStr(server.url)) as redis:
            yield lambda **settings: RateLimits(LimitSettings(**settings), redis)


async def test_the_window_slides_and_a_refusal_says_when_a_place_frees_up(clock):
    limits, waits = RateLimits(LimitSettings(key_limit=2)), []
    for second in (0, 40, 50, 59.5, 60, 61, 100):
        clock.now = 1000 + second
        waits.append(await wait_for(limits))
    assert waits == [0, 0, 10, 1, 0, 39, 0]


def test_a_process_forgets_the_requesters_who_have_gone_quiet(clock):
    counted = sliding_windows.LocalWindows()
    for number in range(100):
        clock.now += 100
        counted.count(sliding_windows.Window("requester", str(number), most=10, seconds=600))
    assert len(counted) == 6


async def test_a_requester_is_counted_across_keys_and_spellings_and_apart_from_others(limits_of):
    limits = limits_of(requester_limit=2)
    assert await admitted(limits, 3, ANA) == 2
    assert 0 < await wait_for(limits, Requester(" ANA@ruiz.example"), HELPDESK) <= 600
    assert await admitted(limits, 3, Requester(ANA.email, verified=True)) == 2
    assert await admitted(limits, 3, Requester(customer_id="K-1")) == 2
    assert await admitted(limits, 3, Requester()) == 3


async def test_what_one_limit_refuses_does_not_use_up_the_other(limits_of):
    limits = limits_of(key_limit=3, requester_limit=2)
    assert await admitted(limits, 9, ANA) == 2
    assert await admitted(limits, 9, Requester("bo@firm.example")) == 1
    assert await admitted(limits, 9, Requester("bo@firm.example"), HELPDESK) == 1


async def test_the_owner_is_never_limited_and_zero_is_no_limit(limits_of):
    assert await admitted(limits_of(key_limit=1, requester_limit=1), 5, ANA, OWNER) == 5
    assert await admitted(limits_of(key_limit=0, requester_limit=0), 5, ANA) == 5


async def test_by_default_a_burst_reaches_the_guard():
    assert await admitted(RateLimits(LimitSettings()), 100, ANA) == 3 * GuardRules().burst_tickets


@pytest.mark.parametrize("url", ["hunter2", "redis://:hunter2@localhost:port", "unix:///absent?hunter2=1"])
def test_a_wrong_address_stops_the_start_without_being_quoted(url):
    with pytest.raises(SetupError, match="REDIS_URL is not a valid address") as error:
        client_for(SecretStr(url))
    assert "hunter2" not in str(error.value)


async def test_a_redis_that_was_never_there_leaves_the_limit_to_the_process(tmp_path):
    async with open_redis(SecretStr(f"unix://{tmp_path}/absent")) as redis:
        assert await admitted(RateLimits(LimitSettings(key_limit=2), redis), 5) == 2


@pytest.fixture
async def replicas():
    # A busy machine must not pass for a Redis that is away.
    patiently = partial(open_redis, patience_seconds=30)
    with redis_server() as server:
        async with patiently(SecretStr(server.url)) as one, patiently(SecretStr(server.url)) as other:
            settings = LimitSettings(requester_limit=4)
            yield server, (one, other), RateLimits(settings, one), RateLimits(settings, other)


async def back(links):
    async with asyncio.timeout(30):
        while any(link.is_away for link in links):  # noqa: ASYNC110
            await asyncio.sleep(0.02)


@pytest.mark.e2e
async def test_racing_replicas_share_one_limit_and_redis_holds_only_digests_that_expire(replicas):
    server, _, one, other = replicas
    waits = await asyncio.gather(*(wait_for(limits, ANA) for limits in (one, other) * 10))
    assert waits.count(0) == 4
    with server.client() as client:
        held = {key: (client.lrange(key, 0, -1), client.ttl(key)) for key in client.scan_iter()}
    assert [0 < ttl <= 600 for _, ttl in held.values()] == [True, True]
    assert not any(word in str(held) for word in ("ana", "ruiz", "website"))


@pytest.mark.e2e
async def test_limits_fall_back_when_redis_is_killed_and_are_shared_again_when_it_returns(replicas):
    server, links, one, other = replicas
    assert await admitted(one, 3, ANA) == 3
    server.kill()
    assert (await admitted(one, 9, ANA), await admitted(other, 9, ANA)) == (1, 4)
    server.start()
    await back(links)
    newcomer = Requester("bo@firm.example")
    assert (await admitted(one, 3, newcomer), await admitted(other, 3, newcomer)) == (3, 1)


@pytest.mark.e2e
async def test_a_restart_between_two_requests_goes_unnoticed(replicas):
    server, links, one, _ = replicas
    await one.admit(WEBSITE, ANA)
    server.kill()
    server.start()
    assert (await admitted(one, 9, ANA), links[0].is_away) == (4, False)


@pytest.mark.e2e
async def test_only_the_first_request_waits_for_a_redis_that_hangs(replicas, monkeypatch):
    server, links, one, _ = replicas
    await one.admit(WEBSITE, ANA)
    monkeypatch.undo()
    with server.frozen():
        await one.admit(WEBSITE, ANA)
        # A deadline that has passed would cancel the first wait of any length.
        async with asyncio.timeout(0):
            assert await admitted(one, 9, ANA) == 2
    await back(links)
