"""What a long outage with a 20 KB error page costs in requests and bytes."""

import random
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.report import Row
from dsh_restart_task.classify.judge import classify
from dsh_restart_task.decisions import Retry
from dsh_restart_task.drill.faults import DONE
from dsh_restart_task.drill.home import Home
from dsh_restart_task.drill.provider import Provider
from dsh_restart_task.drill.replies import Refusal
from dsh_restart_task.drill.waiting import until
from dsh_restart_task.drill.web import Web
from dsh_restart_task.events import RequestError, Session
from dsh_restart_task.failures import Failure
from dsh_restart_task.policy.retry import decide_retry
from dsh_restart_task.settings import Settings

ERROR_PAGE = "Service unavailable " + random.Random(1).randbytes(10_000).hex()


def measure(scratch: Path) -> Iterator[Row]:
    """Six hours for one session, with Retry now standing in for the clock."""
    requests = _requests_in_a_night()
    with Provider() as provider, Web(Home(scratch, provider.url)) as web:
        script = provider.script(Refusal(503, ERROR_PAGE))
        chat = web.start(script.cue)
        while len(script.requests) < requests:
            until(lambda: chat.act("retry")["ok"], "the next wait")
    sizes = [request.body_bytes for request in script.requests[:requests]]
    yield {
        "requests": requests,
        "first (KB)": sizes[0] >> 10,
        "last (KB)": sizes[-1] >> 10,
        "in all (MB)": sum(sizes) >> 20,
    }


def measure_hour(scratch: Path, outage_s: float = 3600, sessions: int = 20) -> Iterator[Row]:
    """By the real clock."""
    with Provider() as provider, Web(Home(scratch, provider.url)) as web:
        chats = [web.start() for _ in range(sessions)]
        back_at = time.monotonic() + outage_s
        script = provider.play(lambda request: DONE if request.at >= back_at else Refusal(503, ERROR_PAGE))
        for chat in chats:
            chat.prompt(script.cue)
        time.sleep(max(0, back_at - time.monotonic()))
        endings = [chat.ended(timeout_s=180).endings for chat in chats]
        records = web.route("history")["totals"]
    failed = [request for request in script.requests if request.at < back_at]
    yield {
        "finished in one turn": endings.count(["completed"]),
        "failed requests": len(failed),
        "sent (MB)": sum(request.body_bytes for request in failed) >> 20,
        "last running after (s)": script.requests[-1].at - back_at,
        "records": ", ".join(f"{count} {outcome}" for outcome, count in records.items()),
    }


def _requests_in_a_night() -> int:
    failure = Failure(code="SERVER", message="", status=503, at=0)
    error = RequestError(session=Session(id=""), route="", failure=failure)
    while isinstance(decision := decide_retry(error, classify(failure), Settings()), Retry):
        error = replace(error, tally=decision.tally, now=error.now + decision.pause.delay_s)
    return 1 + error.spent.retries
