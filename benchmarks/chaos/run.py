"""Drives a chaos run."""

import itertools
import random
import signal
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from benchmarks.chaos.audit import Audit
from benchmarks.chaos.model import TASK, Model, prompt_for
from benchmarks.report import Row
from dsh_restart_task.drill.home import Home
from dsh_restart_task.drill.provider import Provider
from dsh_restart_task.drill.waiting import until
from dsh_restart_task.drill.web import Chat, Web
from dsh_restart_task.identity import PROJECTION_KEY
from tests.e2e.checks import assert_logs_outlive_plugin, worker_of

SESSIONS = 50
TICK_S = 0.5
#: The mean seconds from one to the next.
DEEDS = {"queued prompts": 1.5, "stops": 4, "worker kills": 8}
HOST_LIFE_S = (8, 40)
FREE_ENDINGS = ({"kind": "completed"}, {"kind": "aborted", "reason": {"kind": "user"}})


@dataclass
class Chaos:
    home: Home
    dice: random.Random
    session_ids: list[str] = field(default_factory=list)
    deeds: Counter[str] = field(default_factory=Counter)
    interfered: set[str] = field(default_factory=set)
    serial: Iterator[int] = field(default_factory=itertools.count)

    def rage(self, duration_s: float) -> None:
        """Everything happens at least once, however slow the machine."""
        ends_at = time.monotonic() + duration_s
        while time.monotonic() < ends_at or not all(self.deeds[deed] for deed in DEEDS):
            with Web(self.home) as web:
                self.session_ids = self.session_ids or [web.start().id for _ in range(SESSIONS)]
                dies_at = time.monotonic() + self.dice.uniform(*HOST_LIFE_S)
                due = {deed: self._next_time(deed) for deed in DEEDS}
                while time.monotonic() < dies_at:
                    self._tick(web, due)
                web.stop(self.dice.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGTERM, signal.SIGINT]))
                self.deeds["host kills"] += 1

    def calm_down(self) -> None:
        """Let the work run out. After a Stop, DSH leaves queued prompts until another one wakes the session."""
        with Web(self.home) as web:

            def is_over() -> bool:
                time.sleep(TICK_S)
                chats = [Chat(web, session_id) for session_id in self.session_ids]
                unfinished = [chat for chat in chats if not self._is_free(chat)]
                stranded = [chat for chat in chats if chat not in unfinished and _has_queue(chat)]
                for chat in stranded:
                    self._prompt(chat)
                return not unfinished and not stranded

            # Whatever is unfinished by then is for the audit to report.
            with suppress(TimeoutError):
                until(is_over, "the last tasks", timeout_s=300)

    def _tick(self, web: Web, due: dict[str, float]) -> None:
        time.sleep(TICK_S)
        running = {item["sessionId"] for item in web.call("session/list", _request={})["items"] if item["running"]}
        busy = [Chat(web, session_id) for session_id in self.session_ids if session_id in running]
        for chat in (Chat(web, session_id) for session_id in self.session_ids if session_id not in running):
            if self._is_free(chat):
                self._prompt(chat)
            self._do_what_is_due(web, busy, due)
        self._do_what_is_due(web, busy, due)

    def _do_what_is_due(self, web: Web, busy: list[Chat], due: dict[str, float]) -> None:
        for deed in [deed for deed, at in due.items() if at <= time.monotonic() and busy]:
            due[deed] = self._next_time(deed)
            self.deeds[deed] += 1
            if deed == "worker kills":
                with suppress(psutil.NoSuchProcess):
                    worker_of(web).kill()
            else:
                self._interfere(self.dice.choice(busy), Chat.stop if deed == "stops" else self._prompt)

    def _next_time(self, deed: str) -> float:
        return time.monotonic() + self.dice.expovariate(1 / DEEDS[deed])

    def _interfere(self, chat: Chat, deed: Callable[[Chat], None]) -> None:
        """The turn was running a moment ago. If it has broken since, the human's deed rightly wins."""
        view = chat.projections()[PROJECTION_KEY]
        if view["ending"] is None:
            deed(chat)
            after = chat.projections()[PROJECTION_KEY]
            # DSH may die before a Stop has reached the log, which then shows a crash that nothing continued.
            is_stopping = deed is Chat.stop and after["ending"] is None
            if is_stopping or after["turn"] != view["turn"] or (after["ending"] or {}).get("kind") == "error":
                self.interfered.update(TASK.findall(" ".join(chat.transcript().prompts[-1:])))

    def _is_free(self, chat: Chat) -> bool:
        """A broken session is left to the plugin, so that no prompt can hide a dropped task."""
        transcript = chat.transcript()
        turns, ends = len(transcript.data("turn/start")), transcript.data("turn/end")
        is_whole = len(ends) == turns and (not ends or ends[-1]["reason"] in FREE_ENDINGS)
        if not is_whole and not self.interfered & set(TASK.findall(" ".join(transcript.prompts[-1:]))):
            return False
        if not is_whole:
            _open(chat)
        view = chat.projections()[PROJECTION_KEY]
        return bool(view["turn"] == turns and (turns == 0 or view["ending"]))

    def _prompt(self, chat: Chat) -> None:
        chat.prompt(prompt_for(f"task-{self.session_ids.index(chat.id)}-{next(self.serial)}"))


def _open(chat: Chat) -> None:
    """Opening a session closes a turn that a crash left open, and brings back what a shutdown discarded."""
    chat.web.call("commands/list", agentId=chat.id)


def _has_queue(chat: Chat) -> bool:
    _open(chat)
    return bool(chat.projections()["inbox"]["next-turn"])


def run(root: Path, *, seed: int, duration_s: float) -> tuple[Audit, Counter[str]]:
    model = Model(seed)
    with Provider(model) as provider:
        home = Home(root, provider.url, settings={"maxConsecutive": 0})
        chaos = Chaos(home, random.Random(seed))
        chaos.rage(duration_s)
        chaos.calm_down()
        audit = Audit()
        for session_id in chaos.session_ids:
            audit.add(home.transcript(session_id), chaos.interfered, home.workspace)
        deeds = chaos.deeds + Counter({"requests": model.requests, "faults": model.faults})
        assert_logs_outlive_plugin(home, provider)
    return audit, deeds


def measure(scratch: Path) -> Iterator[Row]:
    audit, deeds = run(scratch, seed=2027, duration_s=600)
    print(*audit.violations, sep="\n")
    figures = {**deeds, **{f"tasks {how}": count for how, count in audit.tasks.items()}}
    figures |= {"continuations": audit.continuations, "violations": len(audit.violations)}
    for name, count in figures.items():
        yield {"": name, "count": count}
