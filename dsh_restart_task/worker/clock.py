"""A clock for waits: it runs on while the machine sleeps, and setting the date does not move it.

All processes on a machine share it, so a wait also keeps its place across a restart of the worker.
"""

import sys
import time

#: Timers stand still during sleep, so a long wait looks at the clock this often.
RECHECK_S = 1.0


def steady() -> float:
    if sys.platform == "linux":
        return time.clock_gettime(time.CLOCK_BOOTTIME)
    elif sys.platform == "darwin":  # noqa: RET505 (mypy follows platform checks only along if and elif)
        return time.clock_gettime(time.CLOCK_MONOTONIC)
    else:
        return time.monotonic()
