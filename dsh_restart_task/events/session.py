"""The session that an event is about."""

from dataclasses import dataclass
from enum import Enum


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
    #: Automatic turns since the last human message or real progress.
    streak: int = 0
    #: Failed requests that had begun to answer, since the last reply that arrived or human message.
    paid_attempts: int = 0
    #: The latest stretch of work, which begins with a human message, a continuation or a new start of DSH.
    completed_steps: int = 0
    working_since: float | None = None
    #: Why the plugin opened the latest turn, if it did.
    trigger: Trigger | None = None
    #: Whether the latest turn has produced any text or tool call.
    has_output: bool = False

    @property
    def is_second_chance(self) -> bool:
        """The latest turn continues a failed one, and has nothing to show yet."""
        return self.trigger is Trigger.FAILURE and not self.has_output
