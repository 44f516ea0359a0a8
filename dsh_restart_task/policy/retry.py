"""Tier 1: whether, and when, to send a failed request again."""

import math
from dataclasses import dataclass, replace

from dsh_restart_task.decisions import HandOver, Pause, Retry
from dsh_restart_task.events import Mode, RequestError, Session, StepTally
from dsh_restart_task.failures import FailureClass, Verdict
from dsh_restart_task.policy.pacing import MIN_GAP_S, backoff, probe_gap
from dsh_restart_task.settings import Settings
from dsh_restart_task.text import Text

QUICK_RETRY_S = 0.05
#: A stated wait at least this long is a reset to wait for, rather than part of an outage.
LONG_WAIT_S = 60
MAX_LONG_WAITS = 2
#: Added to a stated wait, because the provider's clock is not ours.
LIMIT_MARGIN_S = 0.25
#: For one break, over all tiers and DSH's own retry: the failed attempts that produced output, and so were paid for.
MAX_PAID_ATTEMPTS = 10

OFF = Text("Retrying is turned off.", "重试已关闭。")
SPENT = Text("The retries for this request are used up.", "该请求的重试次数已用完。")
TOO_LATE = Text("The limit lifts too late to wait for.", "限额重置时间太晚，不再等待。")
PAID_OUT = Text(
    "{count} replies in a row broke off, and each was paid for.", "连续 {count} 次回复中途中断，每次都已计费。"
).format(count=MAX_PAID_ATTEMPTS)


@dataclass(frozen=True)
class Budget:
    """What is left for a step, in retries and in seconds."""

    #: The quick retry is not counted, so this starts one above the setting.
    retries: int
    glitches: float
    outage_s: float
    reset_s: float
    #: For any wait at all.
    total_s: float


def is_on(settings: Settings) -> bool:
    return settings.retry_failed_requests and settings.max_request_retries > 0


def decide_retry(error: RequestError, verdict: Verdict, settings: Settings) -> Retry | HandOver:
    if not is_on(settings):
        return HandOver(reason=OFF)
    tally = error.tally or StepTally(began_at=error.now)
    budget = _budget(error, tally, settings)
    match verdict.failure_class:
        case FailureClass.DSH:
            return HandOver(reason=verdict.reason)
        case FailureClass.PERMANENT:
            return HandOver(reason=verdict.reason, skip_dsh_retry=not error.dsh_always_retries)
        case FailureClass.LIMIT:
            return _wait_for_limit(error, verdict, tally, budget)
        case FailureClass.OUTAGE | FailureClass.GLITCH:
            return _retry_transient(error, verdict, tally, budget, settings)


def longest_reset_s(session: Session, settings: Settings) -> float:
    return min(settings.reset_wait_ms / 1000, _script_s(session, settings))


def _script_s(session: Session, settings: Settings) -> float:
    return math.inf if session.mode is Mode.INTERACTIVE else settings.script_wait_ms / 1000


def _budget(error: RequestError, tally: StepTally, settings: Settings) -> Budget:
    session = error.session
    elapsed_s = error.now - tally.began_at
    retries = 1 + settings.max_request_retries - tally.retries
    reset_s = longest_reset_s(session, settings)
    if settings.retry_forever:
        return Budget(retries, math.inf, math.inf, reset_s, math.inf)

    total_s = _script_s(session, settings) - elapsed_s
    # The turn that this one continues has already had its time.
    allowed_s = 0 if session.is_second_chance else settings.outage_wait_ms / 1000
    outage_s = min(allowed_s - max(0, elapsed_s - tally.long_waited_s), total_s)
    return Budget(retries, 1 + settings.max_request_retries - tally.glitches, outage_s, min(reset_s, total_s), total_s)


def _retry_transient(
    error: RequestError, verdict: Verdict, tally: StepTally, budget: Budget, settings: Settings
) -> Retry | HandOver:
    is_glitch = verdict.failure_class is FailureClass.GLITCH
    spent = replace(tally, retries=tally.retries + 1, glitches=tally.glitches + is_glitch)
    if tally.retries == 0:
        return Retry(reason=verdict.reason, pause=Pause(delay_s=QUICK_RETRY_S * (1 + error.jitter)), tally=spent)

    # A glitch has a count of its own, so that one at the end of a long outage does not end the turn.
    has_time = budget.outage_s > 0 and (budget.glitches > 0 or not is_glitch)
    if budget.total_s <= 0 or not (budget.retries > 0 or has_time):
        return HandOver(reason=SPENT)

    base_s = settings.retry_base_delay_ms / 1000
    if budget.retries > 0:
        delay_s = backoff(base_s, tally.retries - 1, error.jitter)
    elif is_glitch:
        delay_s = max(backoff(base_s, tally.glitches - 1, error.jitter), MIN_GAP_S)
    else:
        gap_s = probe_gap(-budget.retries, backs_off=verdict.backs_off, jitter=error.jitter)
        delay_s = max(min(gap_s, budget.outage_s), MIN_GAP_S)
    delay_s = min(delay_s, budget.total_s)

    shares = has_time and not is_glitch
    pause = Pause(
        delay_s=delay_s,
        wakes_from_s=None if is_glitch else min(delay_s, MIN_GAP_S),
        shares_until_s=max(delay_s, budget.outage_s) if shares else None,
        backs_off=verdict.backs_off,
        is_newcomer=tally.retries == 1,
    )
    # The shared probe stands in for the counted retries, which brings other plugins' turn forward.
    others_first = budget.retries <= 0 or (shares and error.route_is_crowded)
    return Retry(reason=verdict.reason, pause=pause, tally=spent, others_first=others_first)


def _wait_for_limit(error: RequestError, verdict: Verdict, tally: StepTally, budget: Budget) -> Retry | HandOver:
    wait_s = verdict.wait_s or 0
    # DSH's own retry knows only of a `Retry-After`, and would send ahead of a time given in the text.
    is_unknown_to_dsh = wait_s > (error.failure.retry_after_s or 0)
    skip_dsh_retry = is_unknown_to_dsh and not error.dsh_always_retries
    if wait_s > budget.reset_s:
        return HandOver(reason=TOO_LATE, skip_dsh_retry=skip_dsh_retry)

    if wait_s >= LONG_WAIT_S:
        allowed = tally.long_waits < MAX_LONG_WAITS
        spent = replace(tally, long_waits=tally.long_waits + 1, long_waited_s=tally.long_waited_s + wait_s)
    else:
        allowed = budget.retries > 0 or wait_s <= budget.outage_s
        spent = replace(tally, retries=tally.retries + 1)
    if not allowed:
        return HandOver(reason=SPENT, skip_dsh_retry=skip_dsh_retry)

    is_past_count = budget.retries <= 0
    delay_s = max(wait_s + LIMIT_MARGIN_S * (1 + error.jitter), MIN_GAP_S if is_past_count else 0)
    others_first = is_past_count or wait_s >= LONG_WAIT_S
    return Retry(reason=verdict.reason, pause=Pause(delay_s=delay_s), tally=spent, others_first=others_first)
