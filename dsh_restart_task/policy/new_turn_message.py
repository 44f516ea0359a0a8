"""What a continuation says to the model."""

from dsh_restart_task.events import Idle, ToolCall
from dsh_restart_task.failures import TEXT_CALL_CODE, TOOL_LOOP_CODE
from dsh_restart_task.policy import instructions
from dsh_restart_task.policy.breaks import Break
from dsh_restart_task.policy.join import instruction_after_break
from dsh_restart_task.settings import Settings
from dsh_restart_task.text import Text

#: DSH's tools that do nothing but wait for the human.
QUESTION_TOOLS = ("ask_user_question", "exit_plan_mode")

WHILE_ASKING = Text(
    "The last turn ended while you were waiting for the user. {reason}",
    "上一轮在你等待用户回应时结束了。{reason}",
)
ASK_AGAIN = Text(
    "Your {tool} call ({id}) got no answer. Ask again with the same tool and wait for the answer. "
    "Do not assume one, and do nothing that depends on it.",
    "你的 {tool} 调用（{id}）没有得到回答。请用同一工具重新提问并等待回答。不要假设答案，也不要做任何依赖该答案的事。",
)
ASK_APPROVAL_AGAIN = Text(
    "Your {tool} call ({id}) was waiting for approval, was not approved, and did not run. "
    "If you still need it, make the same call so that the user is asked again. Do not work around it.",
    "你的 {tool} 调用（{id}）当时在等待批准，未获批准，也没有执行。"
    "如果仍然需要，请发出相同的调用以再次请用户批准。不要绕过批准。",
)
STILL_RUNNING = Text(
    "Commands that you started before the restart may still be running (process ids: {ids}), and DSH no longer "
    "tracks them. An effect that you do not see yet may still come: do not run them again while they last.",
    "你在重启前启动的命令可能仍在运行（进程号：{ids}），DSH 已不再跟踪它们。"
    "尚未看到的效果仍可能出现：在它们结束前不要重复运行。",
)
MAY_BE_RUNNING = Text(
    "A command can outlive DSH, so it may still be running: look for its process before you run it again.",
    "命令可能在 DSH 退出后继续存在，因此它可能仍在运行：再次运行前请先查找它的进程。",
)
ANOTHER_WAY = Text(
    "The last turn was ended. {reason} The user asks you to go on: try another way than the one that did not work.",
    "上一轮已被结束。{reason}用户请你继续：请换一种方法，不要重复无效的做法。",
)
OPEN_TODOS = Text(
    "The user asks you to go on with the items of your todo list that are not done. Do not redo finished ones.",
    "用户请你继续完成待办列表中尚未完成的事项。不要重做已完成的事项。",
)
MAX_PROCESS_IDS = 10


def write_message(idle: Idle, broken: Break | None, reason: Text, settings: Settings) -> str:
    session = idle.session
    calls = idle.unknown_calls if broken else ()
    unanswered = [call for call in calls if waits_for_human(call)]
    # What keeps the model from harm is said whatever the user's own instruction is.
    warnings = [*map(_ask_again, unanswered), *_about_processes(idle, broken), *_about_subagents(idle)]
    if broken is None:
        return instructions.compose(session, warnings if idle.interrupted_subagents else [OPEN_TODOS])
    if settings.continue_text.strip():
        tool = ", ".join(call.name for call in calls)
        own = instructions.fill_in(
            settings.continue_text, reason=instructions.in_language_of(session, reason), tool=tool
        )
        return "\n".join([own, *(instructions.in_language_of(session, warning) for warning in warnings)])

    opening = WHILE_ASKING.format(reason=reason) if unanswered else _opening(idle, broken, reason)
    checks = [instructions.CHECK_CALL.format(tool=call.name, id=call.id) for call in calls if call not in unanswered]
    return instructions.compose(session, [opening, *checks, *warnings])


def waits_for_human(call: ToolCall) -> bool:
    return call.awaits_approval or call.name in QUESTION_TOOLS


def _opening(idle: Idle, broken: Break, reason: Text) -> Text:
    failure = idle.ending.failure if idle.ending else None
    if after_cut := instruction_after_break(idle.cut_answer, broken):
        return after_cut
    if broken is Break.STOPPED:
        return instructions.AFTER_STOP
    if broken is Break.FAILED and failure and failure.code in (TOOL_LOOP_CODE, TEXT_CALL_CODE):
        return ANOTHER_WAY.format(reason=reason)
    return instructions.AFTER_BREAK.format(reason=reason)


def _ask_again(call: ToolCall) -> Text:
    return (ASK_APPROVAL_AGAIN if call.awaits_approval else ASK_AGAIN).format(tool=call.name, id=call.id)


def _about_processes(idle: Idle, broken: Break | None) -> list[Text]:
    if idle.orphans:
        return [STILL_RUNNING.format(ids=", ".join(map(str, idle.orphans[:MAX_PROCESS_IDS])))]
    # Not every process can be found: one may have dropped its environment, or run in a container.
    was_running_a_call = not all(map(waits_for_human, idle.unknown_calls))
    return [MAY_BE_RUNNING] if broken is Break.INTERRUPTED and was_running_a_call else []


def _about_subagents(idle: Idle) -> list[Text]:
    subagents = ", ".join(idle.interrupted_subagents)
    return [instructions.REVIVE_SUBAGENTS.format(subagents=subagents)] if subagents else []
