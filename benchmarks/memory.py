"""Whether the worker and the bridge grow: 1,000 sessions of ten turns, a third of which need recovering."""

import random
from collections.abc import Iterator
from pathlib import Path

from benchmarks.report import Row
from dsh_restart_task.drill.faults import DONE
from dsh_restart_task.drill.home import Home
from dsh_restart_task.drill.provider import Provider
from dsh_restart_task.drill.replies import Answer, Refusal, Reply
from dsh_restart_task.drill.web import Web

SESSIONS = 1000
ROUNDS = 10
AT_ONCE = 25
REPLIES: dict[Reply, int] = {
    DONE: 20,
    Refusal(500): 3,
    Answer("Half", end="eof"): 3,
    Answer("Half ", end="cut"): 2,
    Refusal(401): 1,
}


def measure(scratch: Path) -> Iterator[Row]:
    dice = random.Random(1)
    probe = {"insert": [{"id": "probe", "name": Path(__file__).with_name("probe.js").as_uri()}]}
    with Provider(lambda _: dice.choices(list(REPLIES), list(REPLIES.values()))[0]) as provider:
        home = Home(scratch, provider.url, settings={"retryBaseDelayMs": 10, "liveWatch": False}, patch=[probe])
        with Web(home) as web:
            chats = [web.start(agentPreset="minimal") for _ in range(SESSIONS)]
            for turn in range(1, ROUNDS + 1):
                for start in range(0, SESSIONS, AT_ONCE):
                    for chat in chats[start : start + AT_ONCE]:
                        chat.prompt(f"Turn {turn}.")
                    for chat in chats[start : start + AT_ONCE]:
                        chat.ended(turn)
                if turn in (1, ROUNDS // 2, ROUNDS):
                    heap = web.route("heap")
                    yield {
                        "turns": turn * SESSIONS,
                        "worker (MB)": web.worker().memory_info().rss / 2**20,
                        "bridge (MB)": heap["bridge"] / 2**20,
                        "DSH's whole heap (MB)": heap["all"] / 2**20,
                    }
