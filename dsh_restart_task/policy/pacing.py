"""How far apart requests go."""

import math

QUICK_RETRY_S = 0.05
#: However often others succeed, a request that keeps failing is sent no more often than this.
MIN_GAP_S = 2.0
#: With its jitter and the request's own time, this stays within the promised five seconds.
PROBE_GAP_S = 4.0
MAX_GAP_S = 60.0
JITTER = 0.15
#: Once an outage is this old, the gap between probes doubles each half minute.
EASES_AFTER_S = 5 * 60
EASING_STEP_S = 30
#: Added to a stated wait, because the provider's clock is not ours.
LIMIT_MARGIN_S = 0.25
FIRST_COOL_DOWN_S = 60.0
MAX_COOL_DOWN_S = 30 * 60.0
MAX_SPARE_GAP_S = 15 * 60.0


def quick_delay(jitter: float) -> float:
    return QUICK_RETRY_S * (1 + jitter)


def stated_delay(wait_s: float, jitter: float = 0) -> float:
    return wait_s + LIMIT_MARGIN_S * (1 + jitter)


def backoff(base_s: float, doublings: int, jitter: float = 0, cap_s: float = MAX_GAP_S) -> float:
    """`base_s * 2**doublings`, stretched by up to 15% and capped."""
    return min(base_s * 2.0 ** min(doublings, 32) * (1 + JITTER * jitter), cap_s)


def probe_gap(probes: int, outage_s: float, *, backs_off: bool, jitter: float = 0) -> float:
    """The time from one probe to the next, after that many probes and that long into an outage."""
    easing = math.ceil((outage_s - EASES_AFTER_S) / EASING_STEP_S)
    return backoff(PROBE_GAP_S, max(probes if backs_off else 0, easing), jitter)


def cool_down(count: int) -> float:
    """How long a route is left alone once it has been found down `count` times in a row."""
    return backoff(FIRST_COOL_DOWN_S, count - 1, cap_s=MAX_COOL_DOWN_S)


def spare_gap(outage_s: float) -> float:
    """Between probes of a second route. At each change of model DSH logs, and later uploads, all its tools again."""
    return min(outage_s / 3, MAX_SPARE_GAP_S)
