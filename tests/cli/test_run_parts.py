"""The parts of `run` that need no DSH: its command line, and the joining of event streams."""

from pathlib import Path

import pytest

from dsh_restart_task.cli.arguments import parse_arguments
from dsh_restart_task.cli.run.command_line import Invocation, ScriptArguments
from dsh_restart_task.cli.run.stream import SHUT_DOWN, Stream


@pytest.mark.parametrize("words", [["--profile", "web", "--version"], ["headless", "--json", "--", "-h"]])
def test_all_that_follows_run_is_dshs(words):
    assert parse_arguments(["run", *words])["dsh_arguments"] == words


@pytest.mark.parametrize(
    ("line", "profile", "patches", "rest"),
    [
        ("headless fix it", "headless", [], "fix it"),
        ("--patch a --profile=web --patch=b --port 0 --patch c", "web", ["a", "b"], "--port 0 --patch c"),
        ("headless -- --json x", "headless", [], "--json x"),
    ],
)
def test_dshs_own_options_end_at_the_first_word_that_is_not_one(line, profile, patches, rest):
    invocation = Invocation.parse(line.split())

    assert invocation.profile.name == profile
    assert invocation.profile.overlays == tuple(Path.cwd() / name for name in patches)
    assert " ".join(invocation.app_arguments) == rest


@pytest.mark.parametrize(
    "line",
    ["--version", "web --help", "web --dump-config", "plugin --profile web add x", "web --profile sdk", "web --patch"],
)
def test_what_starts_no_profile_is_not_supervised(line):
    assert Invocation.parse(line.split()) is None


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("", ScriptArguments(None, None, False)),
        ("fix --json it", ScriptArguments("fix it", None, True)),
        ("--session-id --json -", ScriptArguments("-", "--json", False)),
        ("--session-id=s explain -- --json", ScriptArguments("explain --json", "s", False)),
        ("- more", None),
        ("x --session-id", None),
        ("--new-option value task", None),
    ],
)
def test_a_headless_task_is_read_as_dsh_reads_it(line, expected):
    assert ScriptArguments.parse(line.split()) == expected


def event(word):
    """`T2` starts turn 2 and `S1` its first step; `t` and `s` end them; `x` is the ending that a shutdown writes."""
    kind, number = word[0], int(word[1:] or 0)
    status = {"type": "status", "turn": number}
    return {
        "#": {"type": "session", "sessionId": f"session-{number}"},
        "T": {**status, "phase": "turn_start"},
        "t": {**status, "phase": "turn_end", "reason": {"kind": "completed"}},
        "x": {**status, "phase": "turn_end", "reason": SHUT_DOWN},
        "S": {**status, "phase": "step_start", "step": number},
        "s": {**status, "phase": "step_end", "step": number},
        "C": {"type": "tool_call", "callId": number},
        "c": {"type": "tool_result", "callId": number},
        "F": {"type": "final", "text": ""},
    }[kind]


def outline(events):
    return [
        (each["type"], each.get("phase"), each.get("step", each.get("turn", each.get("callId")))) for each in events
    ]


@pytest.mark.parametrize(
    ("processes", "one_run"),
    [
        ("#1 T1 | #2 T1 S1 s1 t1 F", "#2 T1 S1 s1 t1 F"),
        ("#1 T4 | #1 T5 S1 s1 t5 F", "#1 T5 S1 s1 t5 F"),
        ("#1 T1 S1 | | #1 | #1 T2 S1 s1 t2 F", "#1 T1 S1 s1 t1 F"),
        ("#1 T1 S1 C1 C2 c1 | #1 T2 S1 s1 t2 F", "#1 T1 S1 C1 C2 c1 c2 s1 S2 s2 t1 F"),
        ("#1 T1 S1 s1 x1 F | #1 T2 S1 s1 t2 T3 S1 s1 t3 F", "#1 T1 S1 s1 S2 s2 t1 T2 S1 s1 t2 F"),
        ("#1 T1 S1 s1 t1 | #1 T2 S1 s1 t2 F", "#1 T1 S1 s1 t1 T2 S1 s1 t2 F"),
        ("#1 T1 S1 s1 x1 F", "#1 T1 S1 s1 x1 F"),
    ],
)
def test_the_streams_of_several_processes_read_as_one(processes, one_run):
    printed = []
    stream = Stream(printed.append)

    for word in processes.split():
        stream.next_attempt() if word == "|" else stream.take(event(word))
    stream.close(stream.attempt.closing)

    expected = list(map(event, one_run.split()))
    assert outline(printed) == outline(expected)
    assert printed[0] == expected[0]
