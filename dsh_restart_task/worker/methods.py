"""What the bridge may call once it has greeted the worker, each by its name in camelCase.

A method's annotations decode its parameters, and are rendered as `lib/wire.d.ts`.
"""

from collections.abc import Callable

from dsh_restart_task.worker import continuation, join, overflow, page_api, rescue, restart, retry
from dsh_restart_task.worker.notify import tasks
from dsh_restart_task.worker.services import Services

METHODS: dict[Callable[[Services], object], tuple[Callable[..., object], ...]] = {
    retry.Retries: retry.METHODS,
    overflow.Overflows: overflow.METHODS,
    join.Replies: join.METHODS,
    rescue.Rescues: rescue.METHODS,
    continuation.Continuations: continuation.METHODS,
    restart.Resumer: restart.METHODS,
    tasks.Tasks: tasks.METHODS,
    page_api.PageApi: page_api.METHODS,
}
