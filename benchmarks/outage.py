"""Twenty sessions through a five-minute outage: who finishes, at what cost, and how soon after its end."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.report import Row
from benchmarks.rivals import RIVALS, home_of
from dsh_restart_task.drill.faults import DONE
from dsh_restart_task.drill.provider import Provider
from dsh_restart_task.drill.replies import Refusal
from dsh_restart_task.drill.web import Web

SESSIONS = 20
OUTAGE_S = 300


def measure(scratch: Path) -> Iterator[Row]:
    # They wait nearly all the time, so they can share the machine. Staggered, their busy moments do not meet.
    with ThreadPoolExecutor() as pool:
        yield from pool.map(lambda n: _outlast(RIVALS[n], scratch / str(n), start_in_s=20 * n), range(len(RIVALS)))


def _outlast(rival: str, root: Path, start_in_s: float) -> Row:
    time.sleep(start_in_s)
    with Provider() as provider, Web(home_of(rival, root, provider.url)) as web:
        chats = [web.start() for _ in range(SESSIONS)]
        back_at = time.monotonic() + OUTAGE_S
        script = provider.play(lambda request: DONE if request.at >= back_at else Refusal(503))
        for chat in chats:
            chat.prompt(script.cue)
        time.sleep(back_at + 15 - time.monotonic())
        endings = [chat.ended().endings for chat in chats]
    lags = [request.at - back_at for request in script.requests if request.at >= back_at]
    return {
        "": rival,
        "finished in one turn": endings.count(["completed"]),
        "failed requests": len(script.requests) - len(lags),
        "last running after (s)": max(lags, default="never"),
    }
