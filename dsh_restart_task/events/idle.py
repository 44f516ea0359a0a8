"""A session that is not running."""

from dataclasses import dataclass
from enum import Enum

from dsh_restart_task.events.session import Session
from dsh_restart_task.failures import Failure


@dataclass(frozen=True)
class ToolCall:
    name: str
    id: str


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
    is_running: bool = False
    #: How the model's latest text ends.
    tail: str = ""
    #: Calls that were started and never reported back.
    unknown_calls: tuple[ToolCall, ...] = ()
    #: Subagents of this session that a restart interrupted.
    interrupted_subagents: tuple[str, ...] = ()
    #: This break is closed for good, for instance because the human cancelled its continuation.
    is_settled: bool = False
    #: Added by the worker.
    now: float = 0
