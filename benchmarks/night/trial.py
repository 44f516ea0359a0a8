"""Runs one task through `dsh headless`, and judges it by what a script would see."""

import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import psutil

from benchmarks.night.kinds import CRASH
from benchmarks.night.task import PROMPT, STEPS, Kind, Model
from benchmarks.rivals import PLUGIN
from dsh_restart_task.drill.dialects import FRAGMENT_CHARS
from dsh_restart_task.drill.home import Home
from dsh_restart_task.drill.replies import Answer
from dsh_restart_task.drill.waiting import until

#: Stands for the whole night. It is longer than DSH's own timeout, and than anything that a kind lasts.
NIGHT_S = 420


@dataclass(frozen=True)
class Trial:
    kind: Kind
    rival: str
    #: `wrong` exited 0 without the right result, and `hung` was still running in the morning.
    outcome: Literal["finished", "failed", "wrong", "hung"]
    extra_requests: int
    #: Streamed by the provider, beyond what the same task needs when nothing goes wrong.
    wasted_chars: int
    #: From the first request to the last, less the time in which nobody could have gone on.
    seconds: float
    #: The plugin sent the model a message.
    was_interfered_with: bool


def run_trial(kind: Kind, rival: str, home: Home, model: Model) -> Trial:
    command = home.command("headless", PROMPT)
    env = home.environment()
    if kind is CRASH and rival == PLUGIN:
        command = [sys.executable, "-m", "dsh_restart_task", "run", *command[1:]]
    stdout = home.root / "stdout"
    with stdout.open("w") as printed, (home.root / "stderr").open("w") as errors:
        dsh = subprocess.Popen(
            command, cwd=home.workspace, env=env, stdin=subprocess.DEVNULL, stdout=printed, stderr=errors
        )
    until(lambda: model.exchanges, "the first request", timeout_s=300)
    if kind is CRASH:
        until(lambda: len(model.exchanges) > kind.at_step, "the reply to interrupt")
        _dsh_in(dsh).kill()
    with suppress(subprocess.TimeoutExpired):
        dsh.wait(NIGHT_S - (time.monotonic() - model.exchanges[0][0].at))
    outcome = _outcome(kind, dsh.poll(), stdout, model)
    dsh.terminate()
    dsh.wait()
    first, last = model.exchanges[0][0], model.exchanges[-1][0]
    return Trial(
        kind=kind,
        rival=rival,
        outcome=outcome,
        extra_requests=len(model.exchanges) - (min(len(model.steps_done), STEPS) + 1 + kind.extra_requests),
        wasted_chars=_wasted_chars(kind, model, is_finished=outcome == "finished"),
        seconds=last.at - first.at - kind.lasts_s,
        was_interfered_with=bool(home.transcript().ours),
    )


def _dsh_in(started: "subprocess.Popen[bytes]") -> psutil.Process:
    process = psutil.Process(started.pid)
    return next(each for each in [process, *process.children(recursive=True)] if "runtime" in Path(each.exe()).name)


def _outcome(
    kind: Kind, status: int | None, stdout: Path, model: Model
) -> Literal["finished", "failed", "wrong", "hung"]:
    if status != 0:
        return "hung" if status is None else "failed"
    is_right = stdout.read_text().strip() == kind.answer and model.steps_done == [str(n) for n in range(STEPS)]
    return "finished" if is_right else "wrong"


def _wasted_chars(kind: Kind, model: Model, *, is_finished: bool) -> int:
    streamed = sum(
        min(len(reply.text + reply.reasoning), request.delivery.events * FRAGMENT_CHARS)
        for request, reply in model.exchanges
        if isinstance(reply, Answer)
    )
    return max(0, streamed - len(kind.answer) * is_finished)
