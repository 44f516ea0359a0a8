"""The kinds of broken ending, and what each is called."""

from enum import Enum

from dsh_restart_task.events import Ending
from dsh_restart_task.failures import Verdict
from dsh_restart_task.text import Text

SIGN_OUT_HOOK = "deepseek-account/signed-out"


class Break(Enum):
    STOPPED = Text("You stopped this turn.", "你停止了这一轮。")
    SIGNED_OUT = Text("Signing out ended this turn.", "退出登录结束了这一轮。")
    CANCELLED = Text("DSH or a plugin cancelled the turn.", "DSH 或某个插件取消了这一轮。")
    INTERRUPTED = Text("DSH was shut down or crashed during the turn.", "DSH 在这一轮进行中被关闭或崩溃。")
    OUTPUT_LIMIT = Text("The reply reached the output limit.", "回复达到了输出上限。")
    FAILED = Text("The turn failed.", "这一轮出错了。")


#: By the ending's kind and who aborted it. The rest (completed, blocked, forked) are not broken.
BREAKS = {
    ("aborted", "user"): Break.STOPPED,
    ("aborted", "hook"): Break.CANCELLED,
    ("aborted", "parent"): Break.CANCELLED,
    ("aborted", "disposed"): Break.INTERRUPTED,
    ("interrupted", None): Break.INTERRUPTED,
    ("max-tokens", None): Break.OUTPUT_LIMIT,
    ("error", None): Break.FAILED,
}


def break_of(ending: Ending | None) -> Break | None:
    if ending is None:
        return None
    if ending.hook == SIGN_OUT_HOOK:
        return Break.SIGNED_OUT
    return BREAKS.get((ending.kind, ending.aborted_by))


def describe(broken: Break, verdict: Verdict | None) -> Text:
    return verdict.reason if verdict and broken is Break.FAILED else broken.value
