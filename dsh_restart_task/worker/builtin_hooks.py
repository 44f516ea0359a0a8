"""The built-in plugin: each hook answered from the pure policy."""

from dsh_restart_task.classify.judge import classify
from dsh_restart_task.decisions import (
    DroppedStreamDecision,
    EarlyStopDecision,
    IdleDecision,
    LoopDecision,
    ReplyDecision,
    RequestDecision,
    SilenceDecision,
    TextCallDecision,
    ToolLoopDecision,
)
from dsh_restart_task.events import (
    FinalReply,
    Idle,
    RepeatedSteps,
    ReplySample,
    RequestError,
    ShortReply,
    Silence,
    Stopping,
)
from dsh_restart_task.failures import Failure, Verdict
from dsh_restart_task.hookspecs import hookimpl
from dsh_restart_task.policy.continuation import decide_continuation
from dsh_restart_task.policy.dropped_streams import decide_dropped_stream
from dsh_restart_task.policy.early_stops import decide_stopping
from dsh_restart_task.policy.fallback import decide_failed_request
from dsh_restart_task.policy.join import decide_short_reply
from dsh_restart_task.policy.loops import decide_reply_sample
from dsh_restart_task.policy.stalls import decide_silence
from dsh_restart_task.policy.text_calls import decide_text_call
from dsh_restart_task.policy.tool_loops import decide_repeated_steps
from dsh_restart_task.settings import Settings


@hookimpl(trylast=True)
def classify_failure(failure: Failure) -> Verdict:
    return classify(failure)


@hookimpl(trylast=True)
def agent_request_error(error: RequestError, verdict: Verdict, settings: Settings) -> RequestDecision:
    return decide_failed_request(error, verdict, settings)


@hookimpl(trylast=True)
def llm_stream(reply: ShortReply, settings: Settings) -> ReplyDecision:
    return decide_short_reply(reply, settings)


@hookimpl(trylast=True)
def llm_stream_repeats(sample: ReplySample) -> LoopDecision:
    return decide_reply_sample(sample)


@hookimpl(trylast=True)
def llm_stream_silent(silence: Silence, settings: Settings) -> SilenceDecision:
    return decide_silence(silence, settings)


@hookimpl(trylast=True)
def llm_stream_markup(reply: FinalReply) -> TextCallDecision:
    return decide_text_call(reply)


@hookimpl(trylast=True)
def llm_stream_unfinished(reply: FinalReply) -> DroppedStreamDecision:
    return decide_dropped_stream(reply)


@hookimpl(trylast=True)
def agent_pre_step(repeated: RepeatedSteps) -> ToolLoopDecision:
    return decide_repeated_steps(repeated)


@hookimpl(trylast=True)
def agent_turn_stopping(stopping: Stopping) -> EarlyStopDecision:
    return decide_stopping(stopping)


@hookimpl(trylast=True)
def agent_idle(idle: Idle, verdict: Verdict | None, settings: Settings) -> IdleDecision:
    return decide_continuation(idle, verdict, settings)
