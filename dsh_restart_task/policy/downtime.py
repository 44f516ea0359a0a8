"""What sessions share about a route that is down, and where that sends a step's first request."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from dsh_restart_task.events import Downtime, StandIn
from dsh_restart_task.failures import Verdict
from dsh_restart_task.policy.pacing import MAX_COOL_DOWN_S, cool_down, stated_delay
from dsh_restart_task.policy.retry import is_long_limit

#: While one session sees whether a route is back, the others stay away for this long.
TRIAL_S = 30


def found_down(earlier: Downtime | None, verdict: Verdict, now: float) -> Downtime:
    """The count outlasts an answer or two, so that a route which comes and goes is left alone for longer."""
    count = earlier.count + 1 if earlier and now < earlier.until + MAX_COOL_DOWN_S else 1
    if is_long_limit(verdict):
        return Downtime(verdict=verdict, until=now + stated_delay(verdict.wait_s or 0), count=count)
    if earlier and now < earlier.until:
        return earlier
    return Downtime(verdict=verdict, until=now + cool_down(count), count=count)


def answered(downtime: Downtime, now: float) -> Downtime:
    return replace(downtime, until=min(downtime.until, now), is_over=True)


def is_down(downtime: Downtime | None) -> bool:
    return downtime is not None and not downtime.is_over


def first_route(
    own: str, routes: Sequence[str], downtimes: Mapping[str, Downtime], stand_in: StandIn | None, turn: int, now: float
) -> str:
    """The session's own model if it may be back, then the spare that it is on, then the others in order."""
    current = stand_in.answered_by if stand_in else None
    if stand_in and stand_in.refused_in_turn == turn and current and current in routes:
        return current
    ranked = sorted(routes, key=lambda route: (route != own, route != current))
    return min(ranked, key=lambda route: _avoided_for_s(downtimes.get(route), now), default=own)


def _avoided_for_s(downtime: Downtime | None, now: float) -> float:
    if downtime is None or downtime.is_over:
        return 0
    return max(0, downtime.until - now, downtime.tried_at + TRIAL_S - now)
