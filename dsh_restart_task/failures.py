"""A failed request, and what the plugin makes of it."""

from dataclasses import dataclass
from enum import Enum

from dsh_restart_task.text import Text

#: DSH compacts when a request fails with this code.
OVERFLOW_CODE = "CONTEXT_WINDOW_EXCEEDED"
#: The code under which the plugin fails a step whose replies were only reasoning.
NO_ANSWER_CODE = "NO_ANSWER"
NO_ANSWER = Text("The model reasoned without answering.", "模型只进行了思考，没有给出回答。")
#: The codes under which it ends a stream that has gone silent, a reply that loops, a turn whose tool calls loop,
#: and a step whose tool call keeps coming as text.
STALL_CODE = "STALLED"
REPLY_LOOP_CODE = "REPLY_LOOP"
TOOL_LOOP_CODE = "TOOL_LOOP"
TEXT_CALL_CODE = "TEXT_CALL"


@dataclass(frozen=True, kw_only=True)
class Failure:
    """A failed model request, as DSH's adapter describes it."""

    #: DSH's own code, such as `SERVER` or `RATE_LIMIT`.
    code: str
    message: str
    #: When it failed, in seconds since the epoch.
    at: float
    status: int | None = None
    #: Only the default adapter reports it. The verdict's `wait_s` holds on both.
    retry_after_s: float | None = None
    #: Whether the model had begun to answer.
    after_output: bool = False


class FailureClass(str, Enum):
    OUTAGE = "outage"
    GLITCH = "glitch"
    LIMIT = "limit"
    PERMANENT = "permanent"
    #: DSH recovers from these itself, for instance by compacting.
    DSH = "dsh"


class Cause(str, Enum):
    """What a failure is owed to, which says whether another model, or a compaction, could help."""

    #: The provider, or the way to it, is not working.
    PROVIDER = "provider"
    #: No balance, a spent quota, a bad key or a blocked account.
    ACCOUNT = "account"
    #: The model is unknown, or not offered to this account.
    MODEL = "model"
    #: The conversation does not fit the model's context.
    OVERFLOW = "overflow"
    MODERATION = "moderation"
    #: The request itself is faulty.
    REQUEST = "request"
    UNKNOWN = "unknown"


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """The one judgement of a failure that every tier acts on."""

    failure_class: FailureClass
    #: What happened, as a sentence. It never quotes the provider, so it is safe to store and to send.
    reason: Text
    #: What a person could do about it.
    advice: Text
    #: For a limit: seconds from the failure until it lifts.
    wait_s: float | None = None
    #: For an outage: asking often makes it worse, as with a throttle or a timeout.
    backs_off: bool = False
    cause: Cause = Cause.UNKNOWN

    def lifts_at(self, failure: Failure) -> float | None:
        """For a limit: when it lifts, in seconds since the epoch."""
        return None if self.wait_s is None else failure.at + self.wait_s
