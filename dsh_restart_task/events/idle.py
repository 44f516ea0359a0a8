"""A session that is not running."""

from dataclasses import dataclass, field
from enum import Enum

from dsh_restart_task.events.replies import CutAnswer
from dsh_restart_task.events.session import Session
from dsh_restart_task.failures import Failure


@dataclass(frozen=True)
class ToolCall:
    name: str
    id: str
    #: When it was started.
    at: float = 0
    #: It never ran, because the human had not decided on it.
    awaits_approval: bool = False


@dataclass(frozen=True, kw_only=True)
class Goal:
    #: `active`, or why it is not.
    phase: str
    #: DSH is opening its rounds. Every break ends that, as does a restart.
    is_armed: bool
    rounds_left: int
    #: It was this break that disarmed it, and not an earlier one.
    was_cut_off: bool


@dataclass(frozen=True, kw_only=True)
class Ending:
    """How the latest turn ended, in DSH's words. A turn that a crash left open counts as `interrupted`."""

    turn: int
    at: float
    kind: str
    #: For `aborted`: `user`, `parent`, `disposed` or `hook`.
    aborted_by: str | None = None
    hook: str | None = None
    #: The error, or the failed request that the turn was waiting to retry.
    failure: Failure | None = None


class Occasion(str, Enum):
    """Why the plugin is looking at a session that is not running."""

    ENDED = "ended"
    OPENED = "opened"
    BOOT = "boot"
    BY_HAND = "by-hand"


@dataclass(frozen=True, kw_only=True)
class Idle:
    """A session whose latest turn may need continuing."""

    session: Session
    occasion: Occasion
    ending: Ending | None = None
    #: An earlier turn that a restart cut off, and that only the likes of reminders have followed.
    passed_over: Ending | None = None
    is_running: bool = False
    #: How the model's latest text ends.
    tail: str = ""
    #: The answer that a cut left unfinished, if any.
    cut_answer: CutAnswer = field(default_factory=CutAnswer)
    #: Calls that were started and never reported back.
    unknown_calls: tuple[ToolCall, ...] = ()
    #: Subagents of this session that a restart interrupted.
    interrupted_subagents: tuple[str, ...] = ()
    #: One of them had been making real progress.
    subagents_advanced: bool = False
    goal: Goal | None = None
    #: Items of the model's latest todo list that are not done.
    open_todos: int = 0
    #: This break is closed for good, for instance because the human cancelled its continuation.
    is_settled: bool = False
    #: Added by the worker.
    now: float = 0
    #: Added by the worker: the ids of processes that the session started, and that have outlived their DSH.
    orphans: tuple[int, ...] = ()
