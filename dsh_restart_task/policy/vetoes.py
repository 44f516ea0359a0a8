"""What the human has ruled out, for each tier. These go ahead of every hook, so no extension can overrule them."""

from dsh_restart_task.decisions import HandOver, Leave, LetEnd
from dsh_restart_task.events import Idle, Occasion
from dsh_restart_task.policy.breaks import Break, break_of
from dsh_restart_task.settings import Settings
from dsh_restart_task.text import Text

PAUSED = Text("Recovery is paused.", "自动恢复已暂停。")
RUNNING = Text("The task is still running.", "任务仍在运行。")
ARCHIVED = Text("The session is archived.", "该会话已归档。")
SETTLED = Text("This break was left to you.", "这次中断已留给你处理。")


def veto_retry(settings: Settings) -> HandOver | None:
    return HandOver(reason=PAUSED) if settings.paused else None


def veto_going_on(settings: Settings) -> LetEnd | None:
    return LetEnd(reason=PAUSED) if settings.paused else None


def veto_continuation(idle: Idle, settings: Settings) -> Leave | None:
    broken = break_of(idle.ending)
    if idle.is_running:
        return Leave(reason=RUNNING)
    if idle.session.is_archived:
        return Leave(reason=ARCHIVED)
    if idle.occasion is Occasion.BY_HAND:
        return None
    if broken in (Break.STOPPED, Break.SIGNED_OUT):
        return Leave(reason=broken.value)
    if settings.paused:
        return Leave(reason=PAUSED)
    return Leave(reason=SETTLED) if idle.is_settled else None
