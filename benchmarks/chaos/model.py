"""A scripted model that works through tasks. Like a real one, it knows only what each request tells it."""

import json
import random
import re
from dataclasses import replace

from dsh_restart_task.drill.replies import Answer, Call, Refusal, Reply, Request, WebPage, act, bash, tool

STEPS = 4
FAULT_RATE = 0.3
TASK = re.compile(r"Do (task-\d+-\d+)\.")
DELEGATED = re.compile(r"Delegate (task-\d+-\d+)\.")
REMIND, TICK = "Remind me once a minute.", "Say tick."
ORDER = re.compile(rf"(?P<verb>Do|Delegate) (?P<task>task-\d+-\d+)\.|{re.escape(REMIND)}|{re.escape(TICK)}")
INTERRUPTED_SUBAGENTS = "interrupted these subagents of yours: "
REVIVED = "Please pick up where you were"
TAIL = re.compile(r"<tail>(.*?)</tail>", re.DOTALL)


def prompt_for(task: str, verb: str = "Do") -> str:
    return f"{verb} {task}."


def answer_to(task: str) -> str:
    return " ".join(f"{task}/{word}" for word in range(40)) + "."


class Model:
    def __init__(self, seed: int) -> None:
        self.requests = 0
        self.faults = 0
        self.last_asked_at = 0.0
        self._dice = random.Random(seed)

    def __call__(self, request: Request) -> Reply:
        self.requests += 1
        # Reminders go on for ever, and are no sign that a task is moving.
        if ORDER.findall(request.said("user"))[-1] != ("", ""):
            self.last_asked_at = request.at
        reply = _next_move(request)
        if self._dice.random() >= FAULT_RATE:
            return reply
        self.faults += 1
        return self._dice.choice(self._faults(reply, was_nudged="only reasoning" in request.messages[-1].text))

    def _faults(self, reply: Answer, *, was_nudged: bool) -> list[Reply]:
        half_calls = tuple(Call(call.name, call.arguments[:20]) for call in reply.calls)
        half = Answer(reply.text[: self._dice.randint(1, max(1, len(reply.text) - 1))], calls=half_calls)
        return [
            Refusal(500),
            Refusal(503, "The server is overloaded"),
            Refusal(429, "Too many requests"),
            Refusal(429, "Rate limit reached", retry_after=1),
            Refusal(400, "Upstream error"),
            Refusal(200, "Overloaded", type="overloaded_error"),
            WebPage(),
            replace(half, end="eof"),
            replace(half, end="reset"),
            replace(half, end="cut") if len(reply.text) != 1 else Refusal(408),
            # Three of these in a row rightly end a turn for good, which would leave the run nothing to check.
            Refusal(502) if was_nudged else Answer(reasoning="Let me think."),
        ]


def _next_move(request: Request) -> Answer:
    heard = request.said("user")
    *_, latest = ORDER.finditer(heard)
    # Each round of a goal states it again, and each reminder is like the last.
    heard = heard[latest.start() if latest[0] == TICK else heard.index(latest[0]) :]
    if latest[0] == TICK:
        move = Answer("Tick.")
    elif latest[0] == REMIND:
        move = _set_reminder(heard)
    elif latest["verb"] == "Delegate":
        move = _delegate(latest["task"], heard)
    else:
        move = _work_on(latest["task"], heard) or _close_goal(heard) or Answer(answer_to(latest["task"]), pace_s=0.005)
    return _go_on(move, request, heard)


def _go_on(move: Answer, request: Request, heard: str) -> Answer:
    """Leaves out what it has been told that it has written."""
    if request.messages[-1].role == "assistant":
        return replace(move, text=move.text.removeprefix(request.messages[-1].text))
    tail = next(iter(TAIL.findall(heard.rpartition("did not finish")[2])[::-1]), "")
    return replace(move, text=move.text[move.text.index(tail) :]) if tail and tail in move.text else move


def _work_on(task: str, heard: str) -> Answer | None:
    step = next((step for step in range(STEPS) if f"done {task} {step}" not in heard), None)
    if step is None:
        return None
    # A step is repeated blindly, and so shows up twice, unless the model was warned about it. A subagent is
    # revived by its parent, and has only DSH's own result for the call to go by.
    is_in_doubt = re.search(rf"call \(\w+\) is unknown|{REVIVED}", heard.rpartition(f"done {task}")[2])
    check = f"grep -qsx {step} {task} || " if is_in_doubt else ""
    return act(bash(f"{check}echo {step} >> {task}; echo done {task} {step}"))


def _close_goal(heard: str) -> Answer | None:
    if "</goal_round>" not in heard:
        return None
    states = [json.loads(line)["goal"] for line in heard.splitlines() if line.startswith('{"goal":')]
    if states and states[-1]["phase"] == "complete":
        return None
    # Its revision changes when it is armed again for another round.
    if '{"goal":' not in heard.rpartition("</goal_round>")[2]:
        return act(tool("get_goal"))
    return act(tool("update_goal", goal_id=states[-1]["id"], revision=states[-1]["revision"], action="complete"))


def _set_reminder(heard: str) -> Answer:
    if "every" in heard.removeprefix(REMIND) or "is unknown" in heard:
        return Answer("The reminder is set.")
    return act(tool("schedule_create", prompt=TICK, title="Tick", every_seconds=60))


def _delegate(task: str, heard: str) -> Answer:
    *before, news = heard.split(INTERRUPTED_SUBAGENTS)
    named, _, since = news.partition(".")
    if before and (waiting := [subagent for subagent in named.split(", ") if subagent not in since]):
        return act(*(tool("send_message", agent_id=subagent, message=REVIVED) for subagent in waiting))
    if "started subagent" not in heard and not before:
        return act(tool("subagent", description="Help", prompt=prompt_for(task)))
    return Answer("It is delegated.")
