"""What the plugin says to the model after a cut or a break, and in which language."""

import re
from collections.abc import Iterable

from dsh_restart_task.events import Session
from dsh_restart_task.text import Text

GO_ON_FROM_ANCHOR = Text(
    "Your reply was cut off at the output limit. Begin by copying its last words, quoted below, exactly and "
    "without the tags, and go straight on from there to the end. Do not start over, add no preamble, and do "
    "not reopen a code fence.\n<tail>{tail}</tail>",
    "你的回复在输出上限处被截断。请先一字不差地抄写下面引用的结尾（不含标签），然后紧接着写到结束。"
    "不要从头开始，不要加开场白，也不要重新打开代码块。\n<tail>{tail}</tail>",
)
#: For an answer whose end repeats itself, so that a copy of it could not be told from new text.
GO_ON = Text(
    "Your reply reached the output limit. Go on from the exact character at which it stopped, even in the "
    "middle of a word or a line: what you write is appended to it as it stands. Repeat nothing, add no "
    "preamble, and do not reopen a code fence. It ended with:\n<tail>{tail}</tail>",
    "你的回复达到了输出上限。请从停下的那个字符接着写，即使停在词语或一行的中间：你写的内容会被直接拼接在后面。"
    "不要重复，不要加开场白，也不要重新打开代码块。回复的结尾是：\n<tail>{tail}</tail>",
)
RESEND_CALL = Text(
    "Your reply reached the output limit, so none of its tool calls ran ({tool}). "
    "Send them again in smaller parts, for instance a long file in several writes.",
    "你的回复达到了输出上限，其中的工具调用（{tool}）都没有执行。请拆成更小的部分重新发送，例如把长文件分几次写入。",
)
NUDGE = Text(
    "Your last reply held only reasoning. Keep further reasoning short, and now give your answer or call a tool.",
    "你的上一条回复只有思考过程。请简短思考，然后给出回答或调用工具。",
)
AFTER_BREAK = Text(
    "The last turn did not finish. {reason} Carry on with the task from where this conversation stands, "
    "without redoing finished steps. A reply that was in progress is lost, so write it again in full.",
    "上一轮没有完成。{reason}请从对话的当前状态继续任务，不要重做已完成的步骤。"
    "当时正在生成的回复已经丢失，请完整地重新写出。",
)
AFTER_CUT = Text(
    "A reply in the last turn was cut at the output limit. Carry on with whatever is still unfinished, without "
    "redoing finished steps. If nothing is, say so briefly.",
    "上一轮中有一条回复在输出上限处被截断。请继续尚未完成的部分，不要重做已完成的步骤。如果都已完成，请简短说明。",
)
AFTER_STOP = Text(
    "The user stopped the last turn and now asks you to go on. "
    "Carry on with the task from where this conversation stands, without redoing finished steps.",
    "用户停止了上一轮，现在请你继续。请从对话的当前状态继续任务，不要重做已完成的步骤。",
)
CHECK_CALL = Text(
    "The outcome of your {tool} call ({id}) is unknown. It may have run in whole or in part, "
    "so check its effects before you repeat it.",
    "你的 {tool} 调用（{id}）结果未知。它可能已经全部或部分执行，重新调用前请先检查其影响。",
)
REVIVE_SUBAGENTS = Text(
    "A restart of DSH interrupted these subagents of yours: {subagents}. They will not report back by "
    "themselves. If you still need their work, ask each to continue with send_message, or delegate it again.",
    "DSH 重启中断了你的这些子代理：{subagents}。它们不会自行汇报。"
    "如果仍需要它们的结果，请用 send_message 让其继续，或重新委派。",
)
KEEP_LANGUAGE = Text(
    "This notice is automatic: do not mention it, and keep to the language that you were using.",
    "这是一条自动通知：不要提及它，并保持你之前使用的语言。",
)

HAN = re.compile("[\u4e00-\u9fff]")
KANA_OR_HANGUL = re.compile("[\u3040-\u30ff\uac00-\ud7af]")
PLACEHOLDER = re.compile(r"\{(reason|tool)\}")


def in_language_of(session: Session, text: Text) -> str:
    """Chinese for a human who writes Chinese, and English for everyone else."""
    is_chinese = HAN.search(session.prompt) and not KANA_OR_HANGUL.search(session.prompt)
    return text.zh if is_chinese else text.en


def compose(session: Session, parts: Iterable[Text]) -> str:
    return "\n".join(in_language_of(session, part) for part in (*parts, KEEP_LANGUAGE))


def fill_in(template: str, *, reason: str, tool: str) -> str:
    """Fill the user's own instruction in one pass. Every other brace, in it or in a value, is plain text."""
    return PLACEHOLDER.sub(lambda found: {"reason": reason, "tool": tool}[found[1]], template)
