"""Tier 1 with spare models: when to leave a model, and for which.

Each model of a step has the retries that it would have alone. This module only chooses whose turn is next, so the
session's own model loses nothing to a spare that is no better.
"""

from dataclasses import replace
from itertools import takewhile

from dsh_restart_task.decisions import AT_ONCE, HandOver, Pause, RequestDecision, Retry, Switch
from dsh_restart_task.events import RequestError, StepTally
from dsh_restart_task.failures import STALL_CODE, Cause, FailureClass, Verdict
from dsh_restart_task.policy import retry
from dsh_restart_task.policy.downtime import is_down
from dsh_restart_task.policy.pacing import MIN_GAP_S, spare_gap
from dsh_restart_task.settings import Settings
from dsh_restart_task.text import Text

#: After this many in a step no spare is asked, since a few more end the turn.
MAX_STALLS = 4

REFUSES_HISTORY = Text("It refused the conversation as the spare model left it.", "它拒绝了备用模型留下的对话记录。")


def decide_failed_request(error: RequestError, verdict: Verdict, settings: Settings) -> RequestDecision:
    alone = retry.decide_retry(error, verdict, settings)
    routes = _open_routes(error, verdict)
    pauses = {route: _pause_before(route, error, settings) for route in routes if route != error.route}
    others = {route: pause for route, pause in pauses.items() if pause}
    if retry.is_paid_out(error) or not (others or error.is_on_spare):
        return alone
    if error.is_on_spare and error.route not in routes:
        alone = HandOver(reason=verdict.reason)

    refuses_history = _refuses_history(error, verdict, alone)
    is_spare_spent = error.is_on_spare and isinstance(alone, HandOver)
    if not (refuses_history or is_spare_spent or shows_route_down(error, verdict, settings)):
        return _out_of_line(alone) if AT_ONCE in others.values() else alone

    if not others:
        # The step ends on its own model's failure, which DSH's retry and tier 3 then treat as they would have.
        if not (is_spare_spent and error.own_route in error.routes):
            return alone
        others = {error.own_route or error.route: AT_ONCE}
    route = min(others, key=lambda route: (others[route].delay_s, is_down(error.downtimes.get(route))))
    if isinstance(alone, Retry) and _planned(error, alone).delay_s < others[route].delay_s:
        return alone
    return Switch(
        reason=REFUSES_HISTORY if refuses_history else verdict.reason,
        route=route,
        pause=others[route],
        tally=_tally_on_leaving(error, verdict, alone),
        # A compaction may make the conversation fit a smaller spare.
        others_first=verdict.failure_class is FailureClass.DSH,
        holds_for_turn=refuses_history,
    )


def shows_route_down(error: RequestError, verdict: Verdict, settings: Settings) -> bool:
    """Whether any other request would fail there too, for a while."""
    if verdict.failure_class is FailureClass.PERMANENT:
        return verdict.cause in (Cause.ACCOUNT, Cause.MODEL)
    if verdict.failure_class is FailureClass.DSH:
        return False
    if verdict.failure_class is FailureClass.GLITCH and verdict.cause is not Cause.PROVIDER:
        return False
    is_second_stall = error.failure.code == STALL_CODE and error.spent.stalls > 0
    is_known = is_down(error.downtimes.get(error.route))
    return retry.is_long_limit(verdict) or is_second_stall or is_known or _is_past_count(error, verdict, settings)


def _is_past_count(error: RequestError, verdict: Verdict, settings: Settings) -> bool:
    is_given_up = isinstance(retry.decide_retry(error, verdict, settings), HandOver)
    return is_given_up or retry.Budget(error, settings).retries <= 0


def _refuses_history(error: RequestError, verdict: Verdict, alone: Retry | HandOver) -> bool:
    is_back_from_spare = not error.is_on_spare and bool(error.stand_in and error.stand_in.answered_by)
    is_refused = isinstance(alone, HandOver) and verdict.failure_class in (FailureClass.PERMANENT, FailureClass.GLITCH)
    return is_back_from_spare and is_refused and verdict.cause in (Cause.REQUEST, Cause.UNKNOWN)


def _open_routes(error: RequestError, verdict: Verdict) -> list[str]:
    """Spares may not use up what the session's own model still needs, nor be asked for what one has moderated."""
    others = [tally for route, tally in error.tallies.items() if route != error.route]
    stalls = sum(tally.stalls for tally in (error.spent, *others)) + (error.failure.code == STALL_CODE)
    is_moderated = verdict.cause is Cause.MODERATION or any(tally.is_moderated for tally in others)
    is_closed = is_moderated or stalls >= MAX_STALLS or retry.is_last_paid(error.session)
    return [route for route in error.routes if route == error.own_route or not is_closed]


def _pause_before(route: str, error: RequestError, settings: Settings) -> Pause | None:
    """Nothing if the step cannot go there any more."""
    downtime = error.downtimes.get(route)
    if tally := error.tallies.get(route):
        if tally.planned and downtime and downtime.is_over:
            return Pause(delay_s=MIN_GAP_S)
        return tally.planned and _what_is_left(tally.planned, error.now - tally.left_at)
    # A cool-down is a guess, and only a stated time is worth waiting for.
    if not (downtime and retry.is_long_limit(downtime.verdict) and downtime.until > error.failure.at):
        return AT_ONCE
    left_s = downtime.until - error.failure.at
    can_wait = retry.is_on(settings) and left_s <= retry.Budget(error, settings).reset_s
    return Pause(delay_s=left_s) if can_wait else None


def _what_is_left(pause: Pause, gone_s: float) -> Pause:
    def left(seconds: float | None) -> float | None:
        return None if seconds is None else max(0, seconds - gone_s)

    return replace(
        pause,
        delay_s=max(0, pause.delay_s - gone_s),
        wakes_from_s=left(pause.wakes_from_s),
        shares_until_s=left(pause.shares_until_s),
        outage_s=pause.outage_s + gone_s,
    )


def _tally_on_leaving(error: RequestError, verdict: Verdict, alone: Retry | HandOver) -> StepTally:
    if isinstance(alone, HandOver):
        return replace(error.spent, planned=None, is_moderated=verdict.cause is Cause.MODERATION)
    return replace(alone.tally, left_at=error.now, planned=_planned(error, alone))


def _planned(error: RequestError, alone: Retry) -> Pause:
    """Of several routes in an outage, the first is probed at the usual pace and the others more rarely."""
    pause = alone.pause
    ahead = map(error.tallies.get, takewhile(lambda route: route != error.route, error.routes))
    is_second = any(tally and tally.planned and tally.planned.shares_until_s is not None for tally in ahead)
    if pause.shares_until_s is None or not is_second:
        return pause
    return Pause(delay_s=min(max(pause.delay_s, spare_gap(pause.outage_s)), pause.shares_until_s))


def _out_of_line(alone: Retry | HandOver) -> Retry | HandOver:
    """In line for a shared probe, twenty sessions would take minutes to get through their counted retries."""
    return replace(alone, pause=replace(alone.pause, shares_until_s=None)) if isinstance(alone, Retry) else alone
