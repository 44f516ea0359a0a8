"""What to do about a reply that has stopped short."""

from dataclasses import dataclass, field

from dsh_restart_task.events import TurnTally
from dsh_restart_task.text import Text


@dataclass(frozen=True, kw_only=True)
class GoOn:
    """Tier 2: keep the turn going with an instruction."""

    reason: Text
    instruction: str
    tally: TurnTally
    #: Whether the text so far is the start of the answer, rather than narration ahead of a tool call.
    carries_text: bool = True
    #: Send this as a trailing assistant message, in place of the instruction, which serves if that is refused.
    prefill: str | None = None
    action: str = field(default="go-on", init=False)


@dataclass(frozen=True, kw_only=True)
class LetEnd:
    """Tier 2: the reply stays as it is."""

    reason: Text
    #: Fail the step with this code, so that a reply with no answer in it does not read as complete.
    failure_code: str | None = None
    action: str = field(default="let-end", init=False)


ReplyDecision = GoOn | LetEnd
