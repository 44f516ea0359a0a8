"""A scripted model that works through tasks. Like a real one, it knows only what each request tells it."""

import random
import re
from dataclasses import replace

from dsh_restart_task.drill.replies import Answer, Call, Refusal, Reply, Request, WebPage, act, bash

STEPS = 4
FAULT_RATE = 0.3
TASK = re.compile(r"Do (task-\d+-\d+)\.")
TAIL = re.compile(r"<tail>(.*?)</tail>", re.DOTALL)


def prompt_for(task: str) -> str:
    return f"Do {task}."


def answer_to(task: str) -> str:
    return " ".join(f"{task}/{word}" for word in range(40))


class Model:
    def __init__(self, seed: int) -> None:
        self.requests = 0
        self.faults = 0
        self.last_asked_at = 0.0
        self._dice = random.Random(seed)

    def __call__(self, request: Request) -> Reply:
        self.requests += 1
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
    task = TASK.findall(heard)[-1]
    heard = heard[heard.rindex(prompt_for(task)) :]
    step = next((step for step in range(STEPS) if f"done {task} {step}" not in heard), None)
    if step is not None:
        # A step is repeated blindly, and so shows up twice, unless the model was warned about it.
        is_in_doubt = re.search(r"call \(\w+\) is unknown", heard.rpartition(f"done {task}")[2])
        check = f"grep -qsx {step} {task} || " if is_in_doubt else ""
        return act(bash(f"{check}echo {step} >> {task}; echo done {task} {step}"))

    answer = answer_to(task)
    tails = TAIL.findall(heard.rpartition("did not finish")[2])
    return Answer(answer[answer.index(tails[-1]) + len(tails[-1]) :] if tails else answer, pace_s=0.005)
