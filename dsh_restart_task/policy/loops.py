"""Whether to drop a reply that repeats itself."""

from dsh_restart_task.decisions import AskAgain, LetBe
from dsh_restart_task.events import ReplySample
from dsh_restart_task.policy.repetition import WHILE_STREAMING, ends_in_loop
from dsh_restart_task.policy.retry import is_last_paid
from dsh_restart_task.text import Text

#: The attempt after these runs to its end, so that a wrong guess cannot kill a task.
MAX_DROPPED = 2

LOOPS = Text("The reply kept repeating itself, and was asked for again.", "回复不断重复，已重新请求。")
MOVES_ON = Text("The reply is not in a loop.", "回复没有陷入循环。")
LAST_ATTEMPT = Text("This attempt runs to its end.", "这次请求将不再被打断。")


def decide_reply_sample(sample: ReplySample) -> AskAgain | LetBe:
    if sample.dropped >= MAX_DROPPED or is_last_paid(sample.session):
        return LetBe(reason=LAST_ATTEMPT)
    if ends_in_loop(sample.text, WHILE_STREAMING, is_data=sample.kind == "tool-call"):
        return AskAgain(reason=LOOPS)
    return LetBe(reason=MOVES_ON)
