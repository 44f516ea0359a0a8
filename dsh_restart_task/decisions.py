"""What the policy answers. Each decision carries a reason that a person can read."""

from dataclasses import dataclass, field

from dsh_restart_task.events import StepTally, Trigger, TurnTally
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


@dataclass(frozen=True, kw_only=True)
class GoOn:
    """Tier 2: keep the turn going with an instruction."""

    reason: Text
    instruction: str
    tally: TurnTally
    #: Whether the text so far is the start of the answer, rather than narration ahead of a tool call.
    carries_text: bool = True
    action: str = field(default="go-on", init=False)


@dataclass(frozen=True, kw_only=True)
class LetEnd:
    """Tier 2: the reply stays as it is."""

    reason: Text
    #: Fail the step with this code, so that a reply with no answer in it does not read as complete.
    failure_code: str | None = None
    action: str = field(default="let-end", init=False)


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


Decision = Retry | HandOver | GoOn | LetEnd | Continue | Leave
