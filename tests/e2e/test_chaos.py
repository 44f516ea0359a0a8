"""A short seed of the chaos benchmark, and proof that its audit can fail."""

import pytest

from benchmarks.chaos.audit import Audit
from benchmarks.chaos.model import STEPS, TICK, answer_to, prompt_for
from benchmarks.chaos.run import run
from benchmarks.chaos.turns import Stop
from dsh_restart_task.drill.transcript import Transcript
from dsh_restart_task.identity import PRODUCER_KIND

TASK = "task-0-0"
SESSIONS = 20


def test_every_promise_holds_under_chaos(tmp_path):
    audit, deeds = run(tmp_path, seed=3, duration_s=10, sessions=SESSIONS)
    assert audit.violations == []
    assert audit.tasks["finished"] >= SESSIONS / 3
    assert min(audit.continuations, deeds["DSH kills"], deeds["worker kills"], deeds["faults"]) > 0


def message(text, kind="user"):
    return {"content": [{"type": "text", "text": text}], "source": {"kind": kind, "trigger": "resume"}}


def turn(reason, *inputs, answer="", at=0):
    return [
        {"type": "turn/start", "time": at, "data": {}},
        *({"type": "agent/inbox/spliced", "data": {"inserted": [each]}} for each in inputs),
        *({"type": "user/message", "data": each} for each in inputs),
        {"type": "assistant/message", "data": {"message": message(answer)}},
        {"type": "turn/end", "data": {"reason": reason}},
    ]


PROMPT, OURS = message(prompt_for(TASK)), message("Go on.", PRODUCER_KIND)
COMPLETED, CRASHED = {"kind": "completed"}, {"kind": "interrupted"}
STOPPED = {"kind": "aborted", "reason": {"kind": "user"}}
GOAL_ROUND, REMINDER = message(prompt_for(TASK), "goal"), message(TICK, "schedule")
DELEGATION = message(prompt_for(TASK, "Delegate"))
FINISHED = turn(COMPLETED, PROMPT, answer=answer_to(TASK))


@pytest.mark.parametrize(
    ("lines", "steps", "violation"),
    [
        (turn(CRASHED, PROMPT), STEPS, "was dropped"),
        (turn(COMPLETED, PROMPT, answer=answer_to(TASK)[9:]), STEPS, "not whole"),
        (turn(CRASHED, PROMPT) + turn(COMPLETED, REMINDER, answer="Tick."), STEPS, "was dropped"),
        (turn(COMPLETED, DELEGATION, answer="It is delegated."), STEPS - 1, "was dropped"),
        (turn(STOPPED, GOAL_ROUND) + turn(COMPLETED, GOAL_ROUND), STEPS, "went on after Stop"),
        (FINISHED, STEPS - 1, "skipped or ran twice"),
        (FINISHED + FINISHED, STEPS, "ran twice or out of order"),
        (turn(STOPPED, PROMPT) + turn(STOPPED, OURS), STEPS, "was stopped"),
        (turn(CRASHED, PROMPT) + turn(STOPPED, OURS, OURS), STEPS, "two continuations"),
        ([*FINISHED, {"type": "agent/inbox/spliced", "data": {"inserted": [message("Lost.")]}}], STEPS, "were lost"),
    ],
)
def test_the_audit_notices(tmp_path, lines, steps, violation):
    (found,) = violations(tmp_path, lines, steps)
    assert violation in found


def test_a_stop_that_never_reached_the_log_counts_for_the_turn_that_it_hit(tmp_path):
    crashed, resumed = turn(CRASHED, PROMPT, at=10), turn(COMPLETED, OURS, answer=answer_to(TASK), at=40)
    hit, too_early, in_a_later_run = Stop(0, 20), Stop(0, 5), Stop(30, 35)
    assert violations(tmp_path, crashed, stops=[hit]) == []
    assert "was stopped" in violations(tmp_path, crashed + resumed, stops=[hit])[0]
    assert "was dropped" in violations(tmp_path, crashed, stops=[too_early, in_a_later_run])[0]


def test_a_task_that_was_given_up_is_not_called_dropped(tmp_path):
    assert violations(tmp_path, turn(CRASHED, PROMPT) + turn(CRASHED, OURS), given_up={2}) == []


def violations(workspace, lines, steps=STEPS, stops=(), given_up=()):
    (workspace / TASK).write_text("\n".join(map(str, range(steps))))
    audit = Audit()
    audit.add(Transcript([{"type": "session", "id": "s"}, *lines]), stops, workspace, given_up)
    return audit.violations
