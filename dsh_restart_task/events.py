"""What the host reports. Times are seconds, and points in time count from the epoch."""

from dataclasses import dataclass
from enum import Enum

from dsh_restart_task.failures import Failure


class Mode(str, Enum):
    """Who is waiting on this DSH process."""

    INTERACTIVE = "interactive"
    HEADLESS = "headless"
    #: The SDK or an editor: a program that is handed the error and decides for itself.
    SDK = "sdk"


class Trigger(str, Enum):
    """Why the plugin sent a message. It is logged with the message, so these values are a stored format."""

    #: Tier 2, inside the turn.
    PIECE = "piece"
    BY_HAND = "by-hand"
    #: After a turn that failed or was cancelled.
    FAILURE = "failure"
    #: After a crash or a restart.
    RESUME = "resume"


@dataclass(frozen=True, kw_only=True)
class Session:
    id: str
    mode: Mode = Mode.INTERACTIVE
    is_subagent: bool = False
    #: Started by the SDK or by `dsh headless`, whoever has it open now.
    is_scripted: bool = False
    is_archived: bool = False
    #: How the human's latest prompt begins, to tell its language.
    prompt: str = ""
    #: Automatic turns since the last completed turn or human message.
    streak: int = 0
    #: Resumes since the last human message, whether they completed or not.
    resumes: int = 0
    #: Why the plugin opened the latest turn, if it did.
    trigger: Trigger | None = None
    #: Whether the latest turn has produced any text or tool call.
    has_output: bool = False

    @property
    def is_second_chance(self) -> bool:
        """The latest turn continues a failed one, and has nothing to show yet."""
        return self.trigger is Trigger.FAILURE and not self.has_output


@dataclass(frozen=True, kw_only=True)
class StepTally:
    """What tier 1 has spent on a step. The bridge keeps it, so it outlives the worker."""

    #: By the clock of `RequestError.now`.
    began_at: float
    retries: int = 0
    glitches: int = 0
    long_waits: int = 0
    long_waited_s: float = 0


@dataclass(frozen=True, kw_only=True)
class RequestError:
    """A request of the agent loop has failed."""

    session: Session
    turn: int = 1
    #: Provider and model.
    route: str
    failure: Failure
    tally: StepTally | None = None
    #: The user has set this provider's own retry policy to `always`.
    dsh_always_retries: bool = False

    # The worker adds what a pure decision cannot find out for itself.
    #: A clock that, except on Windows, stands still while the machine sleeps.
    now: float = 0
    #: A random number from 0 to 1.
    jitter: float = 0
    #: Another session is waiting out an outage on this route.
    route_is_crowded: bool = False


@dataclass(frozen=True, kw_only=True)
class TurnTally:
    """What tier 2 has spent on a turn. The bridge keeps it too."""

    continues: int = 0
    #: Replies in a row with neither text nor a tool call.
    silences: int = 0


@dataclass(frozen=True, kw_only=True)
class ShortReply:
    """A reply that stopped at the output limit, or that is only reasoning."""

    session: Session
    turn: int = 1
    is_cut: bool
    has_text: bool = False
    tool_calls: tuple[str, ...] = ()
    #: How the answer ends so far, earlier pieces included.
    tail: str = ""
    #: Whether the reply before this one was short too.
    follows_piece: bool = False
    human_is_waiting: bool = False
    tally: TurnTally = TurnTally()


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
