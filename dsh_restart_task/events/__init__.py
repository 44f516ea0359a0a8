"""What DSH reports. Times are seconds, and points in time count from the epoch."""

from dsh_restart_task.events.idle import Ending, Goal, Idle, Occasion, ToolCall
from dsh_restart_task.events.replies import CutAnswer, Fit, Prefill, ShortReply, TurnTally
from dsh_restart_task.events.requests import Downtime, Pause, RequestError, StandIn, StepTally
from dsh_restart_task.events.rescue import (
    FinalReply,
    FinishedCall,
    NudgedReply,
    RepeatedSteps,
    ReplySample,
    Silence,
    Stopping,
    ToolStep,
)
from dsh_restart_task.events.session import Mode, Session, Trigger

__all__ = [
    "CutAnswer",
    "Downtime",
    "Ending",
    "FinalReply",
    "FinishedCall",
    "Fit",
    "Goal",
    "Idle",
    "Mode",
    "NudgedReply",
    "Occasion",
    "Pause",
    "Prefill",
    "RepeatedSteps",
    "ReplySample",
    "RequestError",
    "Session",
    "ShortReply",
    "Silence",
    "StandIn",
    "StepTally",
    "Stopping",
    "ToolCall",
    "ToolStep",
    "Trigger",
    "TurnTally",
]
