"""The built-in plugin: each hook answered from the pure policy."""

from dsh_restart_task.classify.judge import classify
from dsh_restart_task.decisions import IdleDecision, ReplyDecision, RequestDecision
from dsh_restart_task.events import Idle, RequestError, ShortReply
from dsh_restart_task.failures import Failure, Verdict
from dsh_restart_task.hookspecs import hookimpl
from dsh_restart_task.policy.continuation import decide_continuation
from dsh_restart_task.policy.join import decide_short_reply
from dsh_restart_task.policy.retry import decide_retry
from dsh_restart_task.settings import Settings


@hookimpl(trylast=True)
def classify_failure(failure: Failure) -> Verdict:
    return classify(failure)


@hookimpl(trylast=True)
def agent_request_error(error: RequestError, verdict: Verdict, settings: Settings) -> RequestDecision:
    return decide_retry(error, verdict, settings)


@hookimpl(trylast=True)
def llm_stream(reply: ShortReply, settings: Settings) -> ReplyDecision:
    return decide_short_reply(reply, settings)


@hookimpl(trylast=True)
def agent_idle(idle: Idle, verdict: Verdict | None, settings: Settings) -> IdleDecision:
    return decide_continuation(idle, verdict, settings)
