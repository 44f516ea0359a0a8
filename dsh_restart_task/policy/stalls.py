"""How long a request may stay silent, and how often."""

from dsh_restart_task.decisions import AskAgain, EndTurn, KeepWaiting
from dsh_restart_task.events import Silence
from dsh_restart_task.policy.retry import PAID_OUT, is_last_paid
from dsh_restart_task.settings import Settings
from dsh_restart_task.text import Text

#: Where silence is normal. A busy DeepSeek holds a request for up to ten minutes.
NORMAL_SILENCE_S = 11 * 60
#: DSH alone sends a silent request six times, and gives each five minutes.
MAX_STALLS = 6
MAX_STALLED_S = 30 * 60
#: A route's next pause may be somewhat longer than its longest so far.
PAUSE_MARGIN = 1.25
#: A changed setting reaches a silence within this time.
LONGEST_DELAY_S = 30

SILENT = Text("The reply has gone silent.", "回复停顿了。")
NO_OUTPUT = Text("The model is taking a while to respond.", "模型迟迟没有输出。")
STALLED = Text("The reply went silent, and was asked for again.", "回复长时间停顿，已重新请求。")
KEEPS_STALLING = Text("The reply went silent on every attempt.", "每次请求的回复都长时间停顿。")


def decide_silence(silence: Silence, settings: Settings) -> KeepWaiting | AskAgain | EndTurn:
    if not silence.has_timed_out:
        left_s = allowance_s(silence, settings) - silence.silent_s if settings.stall_timeout_ms else LONGEST_DELAY_S
        if left_s > 0:
            reason = SILENT if silence.is_mid_text else NO_OUTPUT
            return KeepWaiting(reason=reason, delay_s=min(left_s, LONGEST_DELAY_S))
    if is_last_paid(silence.session) and silence.is_mid_text:
        return EndTurn(reason=PAID_OUT)
    is_spent = silence.stalls + 1 >= MAX_STALLS or silence.stalled_s + silence.silent_s >= MAX_STALLED_S
    return EndTurn(reason=KEEPS_STALLING) if is_spent and not settings.retry_forever else AskAgain(reason=STALLED)


def allowance_s(silence: Silence, settings: Settings) -> float:
    usual_s = max(settings.stall_timeout_ms / 1000, 0 if silence.is_mid_text else NORMAL_SILENCE_S)
    while usual_s < silence.longest_pause_s * PAUSE_MARGIN:
        usual_s *= 2
    doubled_s = usual_s * 2.0 ** min(silence.stalls, MAX_STALLS)
    if silence.stalls == 0:
        return doubled_s
    return min(doubled_s, max(usual_s, MAX_STALLED_S) if settings.retry_forever else MAX_STALLED_S - silence.stalled_s)
