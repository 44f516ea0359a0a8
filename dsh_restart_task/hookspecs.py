"""The extension API: one hook per host seam, named after it.

As in DSH, a hook that decides is a waterfall: the latest plugin goes first, the first answer wins and `None`
passes. A notification reaches everyone. The built-in tiers are plugins like any other, and answer last.
Hooks run on the worker's only thread, so they must not block. One that raises is reported and skipped.
"""

import pluggy

from dsh_restart_task.decisions import IdleDecision, ReplyDecision, RequestDecision
from dsh_restart_task.events import Idle, RequestError, ShortReply
from dsh_restart_task.failures import Failure, Verdict
from dsh_restart_task.identity import HOOK_NAMESPACE
from dsh_restart_task.records import Record
from dsh_restart_task.settings import Settings

hookspec = pluggy.HookspecMarker(HOOK_NAMESPACE)
hookimpl = pluggy.HookimplMarker(HOOK_NAMESPACE)


@hookspec(firstresult=True)
def classify_failure(failure: Failure, settings: Settings) -> Verdict | None:
    """Judge a failure for every tier. The user's own phrases go ahead of all plugins."""


@hookspec(firstresult=True)
def agent_request_error(error: RequestError, verdict: Verdict, settings: Settings) -> RequestDecision | None:
    """Tier 1, at DSH's `agent/request-error`: a request has failed and its step is still open."""


@hookspec(firstresult=True)
def llm_stream(reply: ShortReply, settings: Settings) -> ReplyDecision | None:
    """Tier 2, at the end of DSH's `llm/stream`: a reply was cut, or is only reasoning."""


@hookspec(firstresult=True)
def agent_idle(idle: Idle, verdict: Verdict | None, settings: Settings) -> IdleDecision | None:
    """Tier 3, when `agent/status` turns idle, a session is opened or revived, or the human asks."""


@hookspec
def recorded(record: Record, settings: Settings) -> None:
    """Something was recovered, waited for or given up."""
