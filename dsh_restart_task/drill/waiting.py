"""Waiting on a condition."""

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def until(probe: Callable[[], T | None], what: str, timeout_s: float = 60) -> T:
    """Return the first truthy result of `probe`."""
    started = time.monotonic()
    while not (result := probe()):
        waited_s = time.monotonic() - started
        if waited_s > timeout_s:
            raise TimeoutError(f"waited {timeout_s:g} s for {what}")
        # Probes compete with DSH for the processor, so a long wait makes fewer.
        time.sleep(min(0.025 + waited_s / 8, 0.25))
    return result
