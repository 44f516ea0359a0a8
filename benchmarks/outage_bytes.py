"""What a six-hour outage with a 20 KB error page costs in requests and bytes. Retry now stands in for the clock."""

import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.report import Row
from dsh_restart_task.classify.judge import classify
from dsh_restart_task.decisions import Retry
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


def _requests_in_a_night() -> int:
    failure = Failure(code="SERVER", message="", status=503, at=0)
    error = RequestError(session=Session(id=""), route="", failure=failure)
    while isinstance(decision := decide_retry(error, classify(failure), Settings()), Retry):
        error = replace(error, tally=decision.tally, now=error.now + decision.pause.delay_s)
    return 1 + error.spent.retries
