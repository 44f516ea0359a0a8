"""Find how long a refusal lasts by its headers. Their names are in lower case."""

import re
from collections.abc import Mapping

from dsh_restart_task.classify.reset_time import stated_wait
from dsh_restart_task.classify.timestamps import read_timestamp

#: As in `x-ratelimit-reset-tokens` and `anthropic-ratelimit-tokens-reset`. Paid overage is no window to wait for.
_WINDOW_RESET = re.compile(r"(?!.*overage).*rate-?limit.*-reset")
#: `Date` has whole seconds and takes time to arrive, so a smaller difference says nothing about the clocks.
_CLOCK_SKEW_S = 5


def retry_after(headers: Mapping[str, str], *, at: float) -> float | None:
    """By `Retry-After` and its variants, of which milliseconds are the more exact."""
    names = sorted((name for name in headers if "retry-after" in name), key=lambda name: not name.endswith("-ms"))
    return next(filter(None, (_wait(name, headers, at) for name in names)), None)


def exhausted_window_wait(status: int, headers: Mapping[str, str], *, at: float) -> float | None:
    """Every response lists all of the account's windows, so only those count that have run out."""
    exhausted, unexplained = [], []
    for name in filter(_WINDOW_RESET.match, headers):
        window = name.removesuffix("-after").removesuffix("-ms")
        left = headers.get(window.replace("reset", "remaining")) or headers.get(window.replace("reset", "status"))
        if wait_s := _wait(name, headers, at):
            if left is None:
                unexplained.append(wait_s)
            elif re.fullmatch(r"0(\.0*)?|rejected", left.strip()):
                exhausted.append(wait_s)
    if exhausted and status in (402, 403, 429):
        return max(exhausted)
    return min(unexplained, default=None) if status == 429 else None


def _wait(name: str, headers: Mapping[str, str], at: float) -> float | None:
    """The value is a length, with or without a unit, or a moment by the server's clock."""
    sent = read_timestamp(headers.get("date", "").lower(), 0, at=at)
    server_now = at + sent.wait_s if sent and abs(sent.wait_s) > _CLOCK_SKEW_S else at
    cue = "retry-after-ms" if name.endswith("-ms") else "retry-after"
    return stated_wait(f"{cue}: {headers[name].strip().lower()}", at=server_now)
