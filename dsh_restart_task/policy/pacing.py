"""How far apart requests go."""

#: However often others succeed, a request that keeps failing is sent no more often than this.
MIN_GAP_S = 2.0
#: With its jitter and the request's own time, this stays within the promised five seconds.
PROBE_GAP_S = 4.0
MAX_GAP_S = 60.0
JITTER = 0.15


def backoff(base_s: float, doublings: int, jitter: float = 0) -> float:
    """`base_s * 2**doublings`, stretched by up to 15% and capped at a minute."""
    return min(base_s * 2.0 ** min(doublings, 32) * (1 + JITTER * jitter), MAX_GAP_S)


def probe_gap(probes: int, *, backs_off: bool, jitter: float = 0) -> float:
    """The time from one probe of an outage to the next, after that many probes."""
    return backoff(PROBE_GAP_S, probes if backs_off else 0, jitter)
