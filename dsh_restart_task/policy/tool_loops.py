"""What to do about a turn that makes the same calls and gets the same results."""

import re
from collections.abc import Sequence

from dsh_restart_task.decisions import EndTurn, LetBe, Remind
from dsh_restart_task.events import RepeatedSteps, ToolStep
from dsh_restart_task.policy.instructions import compose
from dsh_restart_task.protocol.rescue import TOOL_LOOP_LONGEST_CYCLE
from dsh_restart_task.text import Text

#: DSH's own last reminder comes after eight identical calls.
WARN_AFTER_STEPS = 12
END_AFTER_STEPS = 18
#: A call that usually takes this long is waiting for something.
WAITING_S = 3
#: So is one that says so, unless it comes back at once, as a wait for a finished job does.
DECLARED_WAITING_S = 0.05

WAITS = re.compile(r"(?<![a-z])(?:sleep|wait|timeout /t)", re.IGNORECASE)

NO_LOOP = Text("The calls are not in a loop.", "工具调用没有陷入循环。")
POLLING = Text("The calls are waiting for something.", "这些调用在等待某件事完成。")
WARNED = Text("The model kept repeating the same tool calls, and was warned.", "模型不断重复相同的工具调用，已提醒。")
KEEPS_LOOPING = Text(
    "The model kept repeating the same tool calls with the same results.", "模型不断重复相同的工具调用，结果也都相同。"
)
WARNING = Text(
    "Your last {steps} steps repeated the same calls ({tools}) and got the same results. Try another way, or tell "
    "the user what is in your way. If you are waiting for something, use a call that waits. "
    "If the repetition goes on, this turn will be ended.",
    "你最近 {steps} 步都在重复相同的调用（{tools}），得到的结果也相同。请换一种做法，或告诉用户遇到了什么阻碍。"
    "如果是在等待某件事，请使用会等待的调用。再继续重复，这一轮将被结束。",
)


def decide_repeated_steps(repeated: RepeatedSteps) -> Remind | EndTurn | LetBe:
    cycles = range(1, TOOL_LOOP_LONGEST_CYCLE + 1)
    cycle = max(cycles, key=lambda cycle: len(_loop(repeated.steps, cycle)))
    loop = _loop(repeated.steps, cycle)
    if len(loop) < WARN_AFTER_STEPS:
        return LetBe(reason=NO_LOOP)
    if any(_waits(loop[place::cycle]) for place in range(cycle)):
        return LetBe(reason=POLLING)
    # A reminder ahead of the loop's first step was about another loop.
    if not any(step.follows_reminder for step in loop[cycle:]):
        tools = ", ".join(dict.fromkeys(call.name for step in loop for call in step.calls))
        warning = WARNING.format(steps=len(loop), tools=tools)
        return Remind(reason=WARNED, instruction=compose(repeated.session, [warning]))
    return EndTurn(reason=KEEPS_LOOPING) if len(loop) >= END_AFTER_STEPS else LetBe(reason=WARNED)


def _loop(steps: Sequence[ToolStep], cycle: int) -> Sequence[ToolStep]:
    """The latest steps, as far back as they repeat with this cycle."""
    digests = [sorted(call.digest for call in step.calls) for step in steps]
    start = len(steps) - cycle
    while start > 0 and digests[start - 1] == digests[start - 1 + cycle]:
        start -= 1
    return steps[max(start, 0) :]


def _waits(repeats: Sequence[ToolStep]) -> bool:
    says_so = any(WAITS.search(f"{call.name} {call.arguments}") for call in repeats[-1].calls)
    # `statistics` would cost the worker `decimal` and `fractions`.
    usual_s = sorted(max((call.took_s for call in step.calls), default=0) for step in repeats)[len(repeats) // 2]
    return usual_s >= (DECLARED_WAITING_S if says_so else WAITING_S)
