"""Whether to nudge a turn that announces its next step and then stops."""

import re
from collections.abc import Sequence

from dsh_restart_task.decisions import LetBe, Remind
from dsh_restart_task.events import FinishedCall, NudgedReply, Stopping
from dsh_restart_task.failures import FailureClass, Verdict
from dsh_restart_task.policy.instructions import compose
from dsh_restart_task.policy.markdown import without_code
from dsh_restart_task.text import Text

#: Without a todo being completed in between.
MAX_NUDGES = 3
#: A question this close to the end is for the user.
ENDING_CHARS = 600
#: A shorter reply to a nudge only says that there is nothing to add.
SUBSTANCE_CHARS = 400

TODO_TOOL = "todo_write"
EDITING_TOOLS = ("write", "edit", "str_replace_editor")
EMPTY_REPLY_CODE = "EMPTY_RESPONSE"

ANNOUNCES = re.compile(
    r"\b(?:I(?:['’]ll| will| am going to|['’]m going to| (?:still |now )?need to)|we(?:['’]ll| will)|let me|let['’]s)\b"
    r"(?! (?:not|never|stop|leave|pause|hold)\b)"
    r"|^(?:next(?: up| step)?[,:]|next step is|moving on to|(?:now )?(?:proceeding|continuing)\b|now \w+ing\b)"
    r"|接下来|下一步|下面我|现在(?:我|来|开始|去)|我(?:将|会|来|要|先|现在|马上|继续|这就)|让我",
    re.IGNORECASE,
)
ASKS = re.compile(r"\?(?!\w)|？|[吗呢][。\s]*$")
NEEDS_USER = re.compile(
    r"\b(?:let me know|tell me|please|(?:if|once|when|after|until|unless) you|you (?:can|could|need|should|must)"
    r"|your (?:approval|confirmation|go-ahead|answer|decision|input|review)|say the word|wait(?:ing)? (?:for|on|until)"
    r"|as soon as you|from you|need (?:your|to know)|(?:send|give|show) me|I(?:['’]ll| will) wait"
    r"|(?:reply|say|confirm|approve|paste)\b[^.\n]{0,40}(?:and I|to (?:proceed|continue))"
    r"|I (?:cannot|can['’]t|am unable|am blocked))\b"
    r"|请(?!求)|告诉我|如果[你您]|如需|等[你您待]|[你您](?:确认|同意|批准|可以|需要)|无法"
    r"|需要[你您]|[发给]给?我|(?:确认|同意|批准)后|回复[“「\"]",
    re.IGNORECASE,
)
ONLY_A_PLAN = re.compile(
    r"\b(?:(?:only|just) (?:\w+ ){0,3}plan|plan only|(?:do not|don['’]t) (?:implement|start|change anything)"
    r"|one step at a time|(?:then|and) stop|stop (?:after|there))\b"
    r"|只.{0,6}(?:计划|方案|规划)|(?:不要|先别|先不)(?:动手|实现|执行|开始)",
    re.IGNORECASE,
)
SENTENCE_BREAK = re.compile(r"(?<=[.!])\s+|(?<=[。！])|\n")

STOPPED_EARLY = Text(
    "The turn stopped with a todo in progress, and was nudged.", "待办事项未完成就停下了，已提醒继续。"
)
PLANNING = Text("The turn was only to plan.", "这一轮只是制定计划。")
GOES_ON_ANYWAY = Text("A goal, a job or a subagent will carry the task on.", "目标、后台任务或子代理会继续推进任务。")
FOR_THE_USER = Text("The model needs an answer from you.", "模型在等你答复。")
NOTHING_ANNOUNCED = Text("The reply announces no further step.", "回复没有提到下一步。")
NO_PROGRESS = Text("The last nudge brought no progress.", "上一次提醒没有带来进展。")
NUDGE = Text(
    "You announced a next step and stopped, and a todo is still in progress. If work remains that you can do now, "
    "go on with it. If the task is done, or you need the user first, reply with just OK: your last answer stands.",
    "你说明了下一步就停下了，而且还有待办事项在进行中。如果还有现在就能做的工作，请继续。"
    "如果任务已经完成，或需要先等用户答复，只回复 OK 即可，你的上一条回答仍然有效。",
)


def decide_stopping(stopping: Stopping) -> Remind | LetBe:
    ending = without_code(stopping.text).strip()[-ENDING_CHARS:]
    sentences = [sentence.strip(" *_-") for sentence in SENTENCE_BREAK.split(ending) if sentence.strip()]
    if stopping.is_in_plan_mode or ONLY_A_PLAN.search(stopping.session.prompt) or not _has_worked(stopping):
        return LetBe(reason=PLANNING)
    if stopping.is_goal_driven or stopping.has_background_work:
        return LetBe(reason=GOES_ON_ANYWAY)
    if ASKS.search(ending) or NEEDS_USER.search(ending):
        return LetBe(reason=FOR_THE_USER)
    if not any(map(ANNOUNCES.search, sentences[-2:])):
        return LetBe(reason=NOTHING_ANNOUNCED)
    if stopping.calls_at_nudge is not None and not _has_progressed(stopping, stopping.calls_at_nudge):
        return LetBe(reason=NO_PROGRESS)
    return Remind(reason=STOPPED_EARLY, instruction=compose(stopping.session, [NUDGE]))


def answer_after_nudge(answer: str, reply: NudgedReply, verdict: Verdict | None) -> str | None:
    """What to give as the turn's answer in place of `reply`, where the nudge has brought no work."""
    if _work(reply.calls):
        return None
    if reply.failure:
        # Without the nudge the turn would have completed.
        is_final = verdict is not None and verdict.failure_class is FailureClass.PERMANENT
        return answer if is_final or reply.failure.code == EMPTY_REPLY_CODE else None
    text = reply.text.strip()
    if not ASKS.search(text) and len(text) <= SUBSTANCE_CHARS:
        return answer
    return text if answer.strip() in text else f"{answer}\n\n{text}"


def _work(calls: Sequence[FinishedCall]) -> list[FinishedCall]:
    return [call for call in calls if call.name != TODO_TOOL]


def _has_worked(stopping: Stopping) -> bool:
    """Looking around and then writing a list is planning."""
    names = [call.name for call in stopping.calls]
    since_list = stopping.calls[names.index(TODO_TOOL) :] if TODO_TOOL in names else stopping.calls
    has_edited = any(name in EDITING_TOOLS for name in names)
    return has_edited or bool(_work(stopping.calls if stopping.completed_todos else since_list))


def _has_progressed(stopping: Stopping, calls_at_nudge: int) -> bool:
    known = {call.digest for call in stopping.calls[:calls_at_nudge]}
    since = _work(stopping.calls[calls_at_nudge:])
    return stopping.nudges < MAX_NUDGES and any(not call.has_failed and call.digest not in known for call in since)
