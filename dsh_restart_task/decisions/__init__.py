"""What the policy answers. Each decision carries a reason that a person can read."""

from dsh_restart_task.decisions.idle import Continue, IdleDecision, Leave
from dsh_restart_task.decisions.replies import GoOn, LetEnd, ReplyDecision
from dsh_restart_task.decisions.requests import AT_ONCE, HandOver, RequestDecision, Retry, Switch
from dsh_restart_task.decisions.rescue import (
    AskAgain,
    DroppedStreamDecision,
    EarlyStopDecision,
    EndTurn,
    KeepWaiting,
    LetBe,
    LoopDecision,
    Remind,
    SilenceDecision,
    TextCallDecision,
    ToolLoopDecision,
    TreatAsCut,
)
from dsh_restart_task.events import Pause

Decision = RequestDecision | ReplyDecision | IdleDecision

__all__ = [
    "AT_ONCE",
    "AskAgain",
    "Continue",
    "Decision",
    "DroppedStreamDecision",
    "EarlyStopDecision",
    "EndTurn",
    "GoOn",
    "HandOver",
    "IdleDecision",
    "KeepWaiting",
    "Leave",
    "LetBe",
    "LetEnd",
    "LoopDecision",
    "Pause",
    "Remind",
    "ReplyDecision",
    "RequestDecision",
    "Retry",
    "SilenceDecision",
    "Switch",
    "TextCallDecision",
    "ToolLoopDecision",
    "TreatAsCut",
]
