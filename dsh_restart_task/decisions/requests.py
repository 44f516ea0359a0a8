"""What to do about a failed request."""

from dataclasses import dataclass, field

from dsh_restart_task.events import Pause, StepTally
from dsh_restart_task.text import Text

AT_ONCE = Pause(delay_s=0)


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
class Switch:
    """Tier 1: send the request to another model, in the same step."""

    reason: Text
    #: One of `RequestError.routes`.
    route: str
    #: For the route that has failed.
    tally: StepTally
    pause: Pause = AT_ONCE
    others_first: bool = False
    #: Do not go back to the session's own model before the turn ends.
    holds_for_turn: bool = False
    action: str = field(default="switch", init=False)


@dataclass(frozen=True, kw_only=True)
class HandOver:
    """Tier 1: pass the failure on to the other listeners."""

    reason: Text
    skip_dsh_retry: bool = False
    #: Skip the other plugins too, so that the turn fails.
    ends_turn: bool = False
    action: str = field(default="hand-over", init=False)


RequestDecision = Retry | Switch | HandOver
