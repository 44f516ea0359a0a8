"""What to do about a failed request."""

from dataclasses import dataclass, field

from dsh_restart_task.events import StepTally
from dsh_restart_task.text import Text


@dataclass(frozen=True, kw_only=True)
class Pause:
    """A wait, in seconds from its start."""

    delay_s: float
    #: From when another session's success on the route ends it. `None`: it runs its course.
    wakes_from_s: float | None = None
    #: Until when it may stand in line for the route's shared probe instead. `None`: it does not.
    shares_until_s: float | None = None
    backs_off: bool = False
    #: This session has not yet had a turn as the probe.
    is_newcomer: bool = False


@dataclass(frozen=True, kw_only=True)
class Retry:
    """Tier 1: send the same request again."""

    reason: Text
    pause: Pause
    tally: StepTally
    #: First let other plugins' listeners, but not DSH's own retry, take the failure.
    others_first: bool = False
    action: str = field(default="retry", init=False)


@dataclass(frozen=True, kw_only=True)
class HandOver:
    """Tier 1: pass the failure on to the other listeners."""

    reason: Text
    skip_dsh_retry: bool = False
    action: str = field(default="hand-over", init=False)


RequestDecision = Retry | HandOver
