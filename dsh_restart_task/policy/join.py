"""Tier 2: whether to keep a turn going after a reply that was cut, or that is only reasoning."""

from dsh_restart_task.decisions import GoOn, LetEnd
from dsh_restart_task.events import ShortReply, TurnTally
from dsh_restart_task.failures import NO_ANSWER, NO_ANSWER_CODE
from dsh_restart_task.policy import instructions
from dsh_restart_task.policy.breaks import Break
from dsh_restart_task.settings import Settings
from dsh_restart_task.text import Text

MAX_SILENCES = 3

OFF = Text("Finishing cut replies is turned off.", "续写功能已关闭。")
HUMAN_FIRST = Text("A message from you is waiting.", "你有一条消息等待处理。")
SPENT = Text("The continuations for this turn are used up.", "本轮的续写次数已用完。")
CUT = Break.OUTPUT_LIMIT.value
CUT_CALL = Text("A tool call was cut at the output limit.", "工具调用在输出上限处被截断。")


def decide_short_reply(reply: ShortReply, settings: Settings) -> GoOn | LetEnd:
    if not settings.keep_alive_on_max_tokens:
        return LetEnd(reason=OFF)
    if reply.human_is_waiting:
        return LetEnd(reason=HUMAN_FIRST)

    is_silent = not reply.has_text and not reply.tool_calls
    silences_before = reply.tally.silences if reply.follows_piece else 0
    tally = TurnTally(continues=reply.tally.continues + 1, silences=silences_before + 1 if is_silent else 0)
    if tally.silences >= MAX_SILENCES or 0 < settings.max_turn_continues < tally.continues:
        # DSH marks a cut reply as unfinished by itself, but would call an empty one complete.
        failure_code = None if reply.is_cut or reply.tail else NO_ANSWER_CODE
        return LetEnd(reason=NO_ANSWER if is_silent else SPENT, failure_code=failure_code)

    if reply.tool_calls:
        reason, parts = CUT_CALL, [instructions.RESEND_CALL.format(tool=", ".join(reply.tool_calls))]
    else:
        reason, parts = (NO_ANSWER, [instructions.NUDGE]) if is_silent else (CUT, [])
        if reply.tail:
            parts.append(instructions.GO_ON.format(tail=reply.tail))
    instruction = instructions.compose(reply.session, parts)
    return GoOn(reason=reason, instruction=instruction, tally=tally, carries_text=not reply.tool_calls)
