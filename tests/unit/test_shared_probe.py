"""Many sessions on one route: the policy and the schedule of waits together, on a simulated clock."""

import itertools
import math
import random
from collections import Counter

import pytest

from dsh_restart_task.classify.judge import classify
from dsh_restart_task.decisions import Pause, Retry
from dsh_restart_task.events import RequestError, Session
from dsh_restart_task.policy.retry import decide_retry
from dsh_restart_task.policy.wait_schedule import Waiter, WaitSchedule
from dsh_restart_task.settings import Settings
from tests.unit.samples import OUTAGE, THROTTLE, limit

LATENCY_S = 0.05


def simulate(starts, provider, until=2000, **settings):
    """`starts` maps sessions to their first request. Returns every request as (time, session, failed)."""
    schedule, dice, requests = WaitSchedule(), random.Random(1), []
    arriving, tallies, waiting = dict(starts), {}, {}
    now = 0
    while (now := max(now, min(schedule.next_release(), *arriving.values(), math.inf))) < until:
        for waiter in schedule.release(now):
            arriving[waiting.pop(waiter)] = now + LATENCY_S
        for session in [session for session, at in arriving.items() if at <= now]:
            del arriving[session]
            failure = provider(session, now)
            requests.append((now, session, failure is not None))
            if failure is None:
                schedule.wake("route")
                continue
            error = RequestError(
                session=Session(id=str(session)),
                route="route",
                failure=failure,
                tally=tallies.get(session),
                now=now,
                jitter=dice.random(),
                route_is_crowded=schedule.is_crowded("route"),
            )
            if isinstance(decision := decide_retry(error, classify(failure), Settings(**settings)), Retry):
                tallies[session] = decision.tally
                schedule.enter(waiter := Waiter("route", now, decision.pause))
                waiting[waiter] = session
    return requests


def successes(requests):
    return {session: at for at, session, failed in requests if not failed}


def times_of(wanted, requests):
    return [at for at, session, _ in requests if session == wanted]


@pytest.mark.parametrize("outage_s", [296, 297, 298, 299, 300])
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
    requests = simulate(dict.fromkeys(range(300), 0), lambda *_: OUTAGE, outage_wait_ms=200_000)
    assert {session for at, session, _ in requests if 199 < at < 205} == set(range(300))
    assert requests[-1][0] < 220  # Those who never had a turn still get their counted retries.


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


@pytest.mark.parametrize("failure", [OUTAGE, limit(1)])
@pytest.mark.parametrize("sessions", [1, 2, 20])
def test_a_route_gets_at_most_500_requests_in_a_night(failure, sessions):
    requests = simulate(dict.fromkeys(range(sessions), 0), lambda *_: failure, until=6 * 3600)
    assert len(requests) <= 500
    assert max(later - earlier for (earlier, *_), (later, *_) in itertools.pairwise(requests)) < 61


@pytest.mark.parametrize(("stated_s", "most"), [(1, 5), (10, 2)])
def test_a_short_retry_after_does_not_get_round_the_shared_probe(stated_s, most):
    requests = simulate(dict.fromkeys(range(40), 0), lambda _, now: limit(stated_s) if now < 60 else None)
    assert sum(12 < at <= 32 for at, *_ in requests) <= most
    assert len(successes(requests)) == 40
    for session in range(40):
        assert min(later - earlier for earlier, later in itertools.pairwise(times_of(session, requests))) > stated_s


def test_a_newcomer_to_an_old_outage_is_soon_the_probe():
    requests = simulate({"early": 0, "late": 1000}, lambda *_: OUTAGE, until=1100)
    assert times_of("late", requests)[2] < 1005


def test_the_return_of_a_steps_other_model_takes_it_out_of_line():
    schedule, pause = WaitSchedule(), Pause(delay_s=60, wakes_from_s=2, shares_until_s=9000, outage_s=900)
    waiters = [Waiter("own", 0, pause), Waiter("own", 0, pause), Waiter("own", 0, pause, other_routes=("spare",))]
    for waiter in waiters:
        schedule.enter(waiter)
    schedule.wake("spare")
    assert schedule.release(2) == waiters[2:]
