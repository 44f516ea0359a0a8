"""Drives a chaos run."""

import itertools
import random
import signal
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from benchmarks.chaos.audit import Audit
from benchmarks.chaos.model import DELEGATED, REMIND, Model, prompt_for
from benchmarks.chaos.turns import Stop, Turn, turns_of
from benchmarks.report import Row
from dsh_restart_task.drill.home import Home
from dsh_restart_task.drill.provider import Provider
from dsh_restart_task.drill.removal import assert_logs_outlive_plugin
from dsh_restart_task.drill.web import Chat, Web
from dsh_restart_task.identity import PROJECTION_KEY
from dsh_restart_task.records import Outcome
from dsh_restart_task.storage.home import DshHome
from dsh_restart_task.storage.journal import Journal

SESSIONS = 50
#: Of each ten sessions, the first three have these parts, and the rest take plain prompts.
ROLES = ("goals", "subagents", "reminders")
#: Someone who wants a task stopped presses Stop up to this often.
MAX_STOPS_IN_A_ROW = 4
TICK_S = 0.5
#: The mean seconds from one to the next.
DEEDS = {"queued prompts": 1.5, "stops": 4, "worker kills": 8}
DSH_LIFE_S = (8, 40)
#: With no request for this long, what is unfinished will stay so.
STALLED_S = 30


@dataclass
class Chaos:
    home: Home
    model: Model
    dice: random.Random
    sessions: int
    session_ids: list[str] = field(default_factory=list)
    deeds: Counter[str] = field(default_factory=Counter)
    stops: dict[str, list[Stop]] = field(default_factory=lambda: defaultdict(list))
    serial: Iterator[int] = field(default_factory=itertools.count)
    dsh_started_at: float = 0
    #: By session, the turns that the plugin has given up on. The journal keeps only its latest records.
    given_up: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))

    def rage(self, duration_s: float) -> None:
        """Everything happens at least once, however slow the machine."""
        ends_at = time.monotonic() + duration_s
        while time.monotonic() < ends_at or not all(self.deeds[deed] for deed in DEEDS):
            self.dsh_started_at = _log_time()
            with Web(self.home) as web:
                self.session_ids = self.session_ids or [web.start().id for _ in range(self.sessions)]
                dies_at = time.monotonic() + min(self.dice.uniform(*DSH_LIFE_S), duration_s)
                due = {deed: self._next_time(deed) for deed in DEEDS}
                while time.monotonic() < dies_at:
                    self._tick(web, due)
                web.stop(self.dice.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGTERM, signal.SIGINT]))
                self.deeds["DSH kills"] += 1

    def calm_down(self) -> None:
        """Let the work run out. After a Stop, DSH leaves queued prompts until another one wakes the session."""
        with Web(self.home) as web:
            left = [Chat(web, session_id) for session_id in self.session_ids]
            while left and time.monotonic() - max(self.model.last_asked_at, web.ready_at) < STALLED_S:
                time.sleep(TICK_S)
                self.read_journal()
                running = _running(web)
                for chat in [chat for chat in left if chat.id not in running and self._is_free(chat)]:
                    chat.open()
                    if chat.projections()["inbox"]["next-turn"]:
                        self._prompt(chat)
                    elif self._is_free(chat):
                        left.remove(chat)

    def _tick(self, web: Web, due: dict[str, float]) -> None:
        time.sleep(TICK_S)
        self.read_journal()
        running = _running(web)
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
                    web.worker().kill()
            elif deed == "stops":
                self._press_stop(self.dice.choice(busy))
            elif queues := [chat for chat in busy if self._role(chat) not in ("goals", "subagents")]:
                self._prompt(self.dice.choice(queues))

    def _press_stop(self, chat: Chat) -> None:
        for _ in range(self.dice.randint(1, MAX_STOPS_IN_A_ROW)):
            chat.stop()
            self.stops[chat.id].append(Stop(self.dsh_started_at, _log_time()))
            self.deeds["presses of Stop"] += 1
            time.sleep(self.dice.uniform(0, 0.2))

    def _role(self, chat: Chat) -> str:
        return dict(enumerate(ROLES)).get(self.session_ids.index(chat.id) % 10, "prompts")

    def read_journal(self) -> None:
        for record in Journal(DshHome(self.home.path).journal).recent():
            if record.outcome is Outcome.GAVE_UP:
                self.given_up[record.session_id].add(record.turn)

    def _next_time(self, deed: str) -> float:
        return time.monotonic() + self.dice.expovariate(1 / DEEDS[deed])

    def _is_free(self, chat: Chat) -> bool:
        """A broken session is left to the plugin, so that no prompt can hide a dropped task."""
        turns = turns_of(chat.transcript(), self.stops[chat.id])
        is_left = bool(turns) and (turns[-1].kind == "stopped" or len(turns) in self.given_up[chat.id])
        if turns and not is_left and not (turns[-1].kind == "completed" and self._has_heard_back(turns)):
            return False
        if turns and not turns[-1].log.endings:
            chat.open()
        view = chat.projections()[PROJECTION_KEY]
        return bool(view["turn"] == len(turns) and (not turns or view["ending"]))

    def _has_heard_back(self, turns: list[Turn]) -> bool:
        """Whether the latest task, if it was delegated, has been done."""
        delegated = DELEGATED.findall(" ".join(turn.orders for turn in turns))
        return not delegated or (
            "subagent-settled" in turns[-1].sources and (self.home.workspace / delegated[-1]).exists()
        )

    def _prompt(self, chat: Chat) -> None:
        task, role = f"task-{self.session_ids.index(chat.id)}-{next(self.serial)}", self._role(chat)
        if role == "goals":
            chat.command("/goal clear")
            chat.command(f"/goal {prompt_for(task)}")
        elif role == "reminders" and not chat.transcript().prompts:
            chat.prompt(REMIND)
        else:
            chat.prompt(prompt_for(task, "Delegate" if role == "subagents" else "Do"))


def _log_time() -> float:
    return time.time() * 1000


def _running(web: Web) -> set[str]:
    return {item["sessionId"] for item in web.call("session/list", _request={})["items"] if item["running"]}


def run(root: Path, *, seed: int, duration_s: float, sessions: int = SESSIONS) -> tuple[Audit, Counter[str]]:
    model = Model(seed)
    with Provider(model) as provider:
        home = Home(root, provider.url)
        chaos = Chaos(home, model, random.Random(seed), sessions)
        chaos.rage(duration_s)
        chaos.calm_down()
        audit = Audit()
        for session_id in chaos.session_ids:
            transcript = home.transcript(session_id)
            audit.add(transcript, chaos.stops[session_id], home.workspace, chaos.given_up[session_id])
            chaos.deeds["reminders"] += sum("schedule" in turn.sources for turn in turns_of(transcript, []))
        deeds = chaos.deeds + Counter({"requests": model.requests, "faults": model.faults})
        assert_logs_outlive_plugin(home, provider)
    return audit, deeds


def measure(scratch: Path) -> Iterator[Row]:
    audit, deeds = run(scratch, seed=2027, duration_s=300)
    print(*audit.violations, sep="\n")
    figures = {**deeds, **{f"tasks {how}": count for how, count in audit.tasks.items()}}
    figures |= {"continuations": audit.continuations, "violations": len(audit.violations)}
    for name, count in figures.items():
        yield {"": name, "count": count}
