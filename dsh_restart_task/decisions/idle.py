"""What to do about a session that is not running."""

from dataclasses import dataclass, field

from dsh_restart_task.events import Trigger
from dsh_restart_task.text import Text


@dataclass(frozen=True, kw_only=True)
class Continue:
    """Tier 3: open a new turn."""

    reason: Text
    instruction: str
    trigger: Trigger
    delay_s: float = 0
    action: str = field(default="continue", init=False)


@dataclass(frozen=True, kw_only=True)
class Leave:
    """Tier 3: send nothing."""

    reason: Text
    #: The task is unfinished and now needs a person, who did not ask for that.
    gives_up: bool = False
    action: str = field(default="leave", init=False)


IdleDecision = Continue | Leave
