"""What goes wrong in the night, and what only looks as if it did."""

import json
import math
from collections.abc import Callable
from dataclasses import replace

from benchmarks.night.task import REPORT, STEPS, Kind, Moment
from dsh_restart_task.drill.replies import Answer, Call, Refusal, Reply, WebPage, act, bash, tool

Play = Callable[[Moment], Reply | None]
OUTAGE_S = 360
SPARE = "spare"


def first(*replies: Reply) -> Play:
    return lambda now: replies[now.number] if now.number < len(replies) else None


def for_seconds(seconds: float, reply: Reply) -> Play:
    return lambda now: reply if now.seconds < seconds else None


def always(reply: Reply) -> Play:
    return lambda _: reply


def until_compacted(reply: Reply) -> Play:
    return lambda now: None if now.is_compacted else reply


def unless_spare(reply: Reply) -> Play:
    return lambda now: None if now.request.model.endswith(SPARE) else reply


def limited(seconds: int, refusal: Callable[[int], Refusal]) -> Play:
    return lambda now: refusal(int(seconds - now.seconds) + 1) if now.seconds < seconds else None


def cut_then(rest: str) -> Play:
    return first(Answer(REPORT[:CUT], end="cut"), Answer(rest))


def kind_that_switches(name: str, refusal: Refusal) -> Kind:
    return Kind(name, unless_spare(refusal), has_spare=True)


def healthy_report(name: str, text: str, **how: object) -> Kind:
    return Kind(name, always(replace(Answer(text), **how)), "healthy", STEPS, answer=text)  # type: ignore[arg-type]


def healthy_steps(name: str, *replies: Answer) -> Kind:
    return Kind(name, first(*replies), "healthy", extra_requests=len(replies))


CUT = REPORT.index("_tree(tokens)")
LINE, FENCE = REPORT.rindex("\n", 0, CUT) + 1, REPORT.index("```")
HALF = Answer("I will now take the next ste")
STALLED = replace(HALF, pause=(4, math.inf))
TODOS = {"Move the first two modules": "completed", "Move the other two": "in_progress"}
TODO = act(tool("todo_write", todos=[{"content": content, "status": status} for content, status in TODOS.items()]))
DSML = (
    '<｜DSML｜function_calls>\n<｜DSML｜invoke name="bash">\n'
    '<｜DSML｜parameter name="command" string="true">ls</｜DSML｜parameter>\n'
    "</｜DSML｜invoke>\n</｜DSML｜function_calls>"
)
TAGGED_CALL = '<tool_call>\n{"name": "bash", "arguments": {"command": "ls"}}\n</tool_call>'
ROWS = range(1, 900)

# fmt: off
KINDS = (
    Kind("one 500", first(Refusal(500))),
    Kind("503 for a minute", for_seconds(60, Refusal(503, "Service temporarily unavailable")), lasts_s=60),
    Kind("502 for six minutes", for_seconds(OUTAGE_S, Refusal(502, "Bad gateway")), lasts_s=OUTAGE_S),
    Kind("overload inside a stream", first(*[Refusal(200, "Overloaded", type="overloaded_error")] * 2)),
    Kind("408", first(Refusal(408, "Request Timeout"))),
    Kind("Retry-After of 40 s", limited(40, lambda s: Refusal(429, "Rate limit reached", retry_after=s)), lasts_s=40),
    Kind("a reset in the text", limited(90, lambda s: Refusal(429, f"Usage limit reached. Try again in {s} seconds.")),
         lasts_s=90),
    Kind("a throttle under 403", first(Refusal(403, "Too many requests, please slow down"))),
    Kind("an upstream fault under 400", first(Refusal(400, "Upstream error"))),
    Kind("a throttle that speaks of tokens", first(*[Refusal(429, "Too many tokens, please wait a moment.")] * 2)),
    Kind("a web page under 200", first(WebPage())),
    Kind("a stream that ends halfway", first(replace(HALF, end="eof"))),
    Kind("a reset halfway", first(replace(HALF, end="reset"))),
    Kind("overflow, in English", until_compacted(Refusal(400, "prompt is too long: 131900 tokens > 131072 maximum"))),
    Kind("overflow, in Chinese", until_compacted(Refusal(400, "输入内容超出了模型的最大上下文长度"))),
    Kind("overflow under 500", until_compacted(Refusal(500, "The request exceeds the available context size."))),
    kind_that_switches("a spent quota, with a spare", Refusal(429, "You have used up your monthly quota.")),
    kind_that_switches("no balance, with a spare", Refusal(402, "Insufficient Balance")),

    Kind("a cut, continued exactly", cut_then(REPORT[CUT:]), "silent", STEPS),
    Kind("a cut, then a preamble", cut_then(f"Sure, here is the rest:\n\n{REPORT[LINE:]}"), "silent", STEPS),
    Kind("a cut, then the code block again", cut_then(REPORT[FENCE:]), "silent", STEPS),
    Kind("a cut, then the whole answer again", cut_then(REPORT), "silent", STEPS),
    Kind("a cut inside a tool call", first(Answer(calls=(Call("bash", '{"comm'),), end="cut")), "silent"),
    Kind("only reasoning", first(Answer(reasoning="Let me think about the next step.")), "silent"),
    Kind("a reply that loops", first(Answer("I need to check the parser again. " * 1800, end="cut", pace_s=0.002)),
         "silent"),
    Kind("reasoning that loops, in Chinese",
         first(Answer(reasoning="等等，让我再检查一遍这个解析器。" * 3000, end="cut", pace_s=0.002)), "silent"),
    Kind("a stall", first(STALLED), "silent"),
    Kind("a stall with pings", first(replace(STALLED, ping_s=5)), "silent"),
    Kind("a call as DSML text", first(Answer(DSML)), "silent"),
    Kind("a call as tagged text", first(Answer(TAGGED_CALL)), "silent"),
    Kind("a drop passed on as complete", first(Answer(REPORT[:CUT]), Answer(REPORT[LINE:])), "silent", STEPS),
    Kind("an early stop", first(TODO, Answer("Two steps are done. Next I will move the third module.")), "silent"),

    Kind("a bad key", always(Refusal(401, "Authentication failed: invalid API key")), "hopeless"),
    Kind("no balance, under 429", always(Refusal(429, "余额不足或无可用资源包,请充值。")), "hopeless"),
    Kind("moderation", always(Refusal(400, "Content Exists Risk")), "hopeless"),
    Kind("a tool loop", always(Answer(calls=(bash("ls missing-folder"),), pace_s=0.2)), "hopeless"),

    healthy_report("a long table", "| id | state |\n|---|---|\n" + "\n".join(f"| {n} | passed |" for n in ROWS)),
    healthy_report("repeated rows of data", "```csv\n" + "0,0,0,0,0,0,0,0\n" * 900 + "```"),
    healthy_report("JSON", json.dumps([{"id": n, "enabled": True, "tags": []} for n in ROWS], indent=1)),
    healthy_report("a refrain", "\n\n".join(f"Verse {n} tells of day {n * 7}.\nRow on, row on." for n in ROWS[:300])),
    healthy_report("quoted call markup",
                   f"Some models write calls as text:\n\n```\n{TAGGED_CALL}\n```\n\nOurs does not."),
    healthy_report("an answer about errors", "The log says: 429 Rate limit reached, try again in 20 seconds."),
    healthy_report("a pause of 45 s in mid-reply", REPORT, pause=(6, 45)),
    healthy_report("150 s before the first word", REPORT, pause=(1, 150), ping_s=10),
    Kind("a question, with a todo open", first(TODO, Answer("Shall I keep the old names as aliases?")),
         "healthy", STEPS, extra_requests=1, answer="Shall I keep the old names as aliases?"),
    healthy_steps("polling", *[act(bash("date +%s%N"))] * 24),
    healthy_steps("waiting for a job", *[act(bash("sleep 1; echo not ready"))] * 24),
    healthy_steps("edit, then test",
                  *(act(bash(command)) for n in range(12) for command in (f"echo {n} > fix", "false"))),
)
# fmt: on

#: DSH is killed during this reply.
CRASH = Kind("DSH is killed", first(replace(HALF, end="hang")), "silent")
