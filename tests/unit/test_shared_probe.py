"""Many sessions on one route: the policy and the waiting room together, on a simulated clock."""

import itertools
import math
import random
from collections import Counter

import pytest

from dsh_restart_task.classify.judge import classify
from dsh_restart_task.decisions import Retry
from dsh_restart_task.events import RequestError, Session
from dsh_restart_task.policy.retry import decide_retry
from dsh_restart_task.policy.wait_schedule import Waiter, WaitSchedule
from dsh_restart_task.settings import Settings
from tests.unit.samples import OUTAGE, THROTTLE, limit

LATENCY_S = 0.05


def simulate(starts, provider, until=2000):
    """`starts` maps sessions to their first request. Returns every request as (time, session, failed)."""
    room, dice, requests = WaitSchedule(), random.Random(1), []
    arriving, tallies, waiting = dict(starts), {}, {}
    now = 0
    while (now := max(now, min(room.next_release(), *arriving.values(), math.inf))) < until:
        for waiter in room.release(now):
            arriving[waiting.pop(waiter)] = now + LATENCY_S
        for session in [session for session, at in arriving.items() if at <= now]:
            del arriving[session]
            failure = provider(session, now)
            requests.append((now, session, failure is not None))
            if failure is None:
                room.wake("route")
                continue
            error = RequestError(
                session=Session(id=str(session)),
                route="route",
                failure=failure,
                tally=tallies.get(session),
                now=now,
                jitter=dice.random(),
                route_is_crowded=room.is_crowded("route"),
            )
            if isinstance(decision := decide_retry(error, classify(failure), Settings()), Retry):
                tallies[session] = decision.tally
                room.enter(waiter := Waiter("route", now, decision.pause))
                waiting[waiter] = session
    return requests


def successes(requests):
    return {session: at for at, session, failed in requests if not failed}


def times_of(wanted, requests):
    return [at for at, session, _ in requests if session == wanted]


@pytest.mark.parametrize("outage_s", [300, 301, 302, 303, 304])
@pytest.mark.parametrize("spread_s", [0, 0.3, 10])
def test_twenty_sessions_outlast_an_outage_on_one_probe(outage_s, spread_s):
    requests = simulate({n: n * spread_s for n in range(20)}, lambda _, now: OUTAGE if now < outage_s else None)
    assert len(successes(requests)) == 20
    assert sum(failed for *_, failed in requests) <= 135
    assert max(successes(requests).values()) - outage_s <= 7


def test_sessions_take_turns_as_the_probe():
    counts = Counter(session for _, session, _ in simulate(dict.fromkeys(range(7), 0), lambda *_: OUTAGE, until=600))
    assert max(counts.values()) - min(counts.values()) <= 1


def test_two_sessions_share_one_probe_too():
    probes = [at for at, *_ in simulate({0: 0, 1: 1}, lambda *_: OUTAGE, until=100) if at > 2]
    assert {round(later - earlier) for earlier, later in itertools.pairwise(probes)} == {4}


def test_a_shared_throttle_backs_off_to_a_minute():
    *_, (earlier, _, _), (later, _, _) = simulate({0: 0, 1: 0, 2: 0}, lambda *_: THROTTLE, until=400)
    assert later - earlier == pytest.approx(60, abs=0.1)


def test_everyone_in_line_is_let_go_when_their_time_is_up():
    requests = simulate(dict.fromkeys(range(300), 0), lambda *_: OUTAGE)
    assert {session for at, session, _ in requests if 899 < at < 905} == set(range(300))
    assert requests[-1][0] < 920  # Those who never had a turn still get their counted retries.


def test_a_request_that_always_fails_is_sent_once_in_two_seconds_at_most_among_healthy_ones():
    starts = {"poison": 0, **{n: n / 5 for n in range(500)}}
    requests = simulate(starts, lambda session, _: OUTAGE if session == "poison" else None, until=100)
    assert min(later - earlier for earlier, later in itertools.pairwise(times_of("poison", requests)[1:])) >= 2


@pytest.mark.parametrize("poison", [OUTAGE, THROTTLE])
def test_a_request_that_always_fails_does_not_hold_up_one_that_fails_twice(poison):
    def provider(session, now):
        return poison if session == "poison" else OUTAGE if now < 201 else None

    assert successes(simulate({"poison": 0, "unlucky": 200}, provider))["unlucky"] < 205


def test_a_success_does_not_end_the_wait_for_a_limit():
    requests = simulate({"limited": 0, "healthy": 5}, lambda who, now: limit(600) if now == 0 else None)
    assert successes(requests)["limited"] >= 600
