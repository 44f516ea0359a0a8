"""What a resume must not do: revive a stopped goal, run a command twice, lose to a reminder, or block the session.

All the sessions go through one kill of DSH.
"""

import json
import signal
from dataclasses import dataclass
from pathlib import Path

import pytest

from dsh_restart_task.drill.home import Home
from dsh_restart_task.drill.provider import Script
from dsh_restart_task.drill.replies import Answer, Refusal, act, bash, tool
from dsh_restart_task.drill.waiting import until
from dsh_restart_task.drill.web import Chat, Web
from tests.e2e.checks import DONE, HANG, completed, never, ready, requested, waiting

pytestmark = pytest.mark.xdist_group("restart-harm")

TWO_HOURS = Refusal(429, "Rate limit reached", retry_after=7200)


@dataclass
class Staged:
    chat: Chat
    script: Script
    folder: Path


def blocked_by(latch):
    latch.touch()
    return f"while [ -e {latch} ]; do sleep 0.1; done"


def stopped_goal(web, provider, folder):
    """After the Stop, a job's notice opens a turn that completes, and then a prompt one that is cut off."""
    job = bash(blocked_by(folder / "latch"), run_in_background=True)
    script = provider.script(act(tool("create_goal", objective="Rewrite it all"), job), HANG, DONE, HANG, DONE)
    chat = web.start(script.cue)
    requested(script, 2)
    chat.stop()
    chat.ended()
    (folder / "latch").unlink()
    chat.ended(2)
    chat.prompt("What time is it?")
    requested(script, 4)
    return chat, script


def command_in_flight(web, provider, folder):
    pay = bash(f"touch {folder}/started; {blocked_by(folder / 'latch')}; echo paid >> {folder}/ledger")
    script = provider.script(act(pay), DONE)
    chat = web.start(script.cue)
    until((folder / "started").exists, "the command to start")
    return chat, script


def at_a_limit(web, provider, _):
    script = provider.script(Answer(" ".join(f"Word {number}." for number in range(600))), TWO_HOURS, DONE)
    chat = web.start(script.cue)
    chat.ended()
    chat.prompt("Go on.")
    waiting(chat)
    until(lambda: chat.transcript().data("assistant/attempt"), "the refusal to reach the log")
    return chat, script


def with_a_reminder(web, provider, _):
    """It falls due while DSH is down, or on a slow machine is in the queue by then."""
    script = provider.script(act(tool("schedule_create", prompt="Drink", title="Water", after_seconds=4)), HANG, DONE)
    chat = web.start(script.cue)
    requested(script, 2)
    return chat, script


def abandoned_with_a_reminder(web, provider, folder):
    """By its note, Ctrl+C cut it off long ago. Staged last, so that its reminder is still to come."""
    chat, script = with_a_reminder(web, provider, folder)
    note = web.home.path / "restart-task" / "notes" / f"{chat.id}.json"
    note.parent.mkdir(parents=True, exist_ok=True)
    note.write_text(json.dumps({"format": 1, "sessionId": chat.id, "turn": 1, "note": {"ctrlCAt": 1}}))
    return chat, script


STAGES = {
    "stopped goal": stopped_goal,
    "command": command_in_flight,
    "endless command": command_in_flight,
    "limit": at_a_limit,
    "limit to stop": at_a_limit,
    "reminder": with_a_reminder,
    "abandoned": abandoned_with_a_reminder,
}


@pytest.fixture(scope="module")
def restarted(provider, tmp_path_factory, used_homes):
    home = Home(tmp_path_factory.mktemp("harm"), provider.url)
    folders = {name: tmp_path_factory.mktemp("stage") for name in STAGES}
    try:
        with Web(home) as web:
            staged = {name: stage(ready(web), provider, folders[name]) for name, stage in STAGES.items()}
            web.stop(signal.SIGKILL)
        with Web(home) as web:
            yield {name: Staged(Chat(web, chat.id), script, folders[name]) for name, (chat, script) in staged.items()}
    finally:
        for folder in folders.values():
            (folder / "latch").unlink(missing_ok=True)
    used_homes.append(home)


def test_a_stopped_goal_is_not_armed_by_a_later_resume(restarted):
    chat = restarted["stopped goal"].chat
    transcript = chat.ended(4)
    assert (transcript.endings, len(transcript.ours)) == (["aborted", "completed", "interrupted", "completed"], 1)
    assert [change["operation"] for change in transcript.data("goal/change")] == ["create"]
    assert chat.projections()["restartTaskRounds"]["resumedTurns"] == [3]


def test_a_command_that_outlived_dsh_is_waited_for(restarted):
    staged = restarted["command"]
    assert "still running" in waiting(staged.chat)["reason"]["en"]
    assert len(staged.script.requests) == 1
    (staged.folder / "latch").unlink()
    (said,) = completed(staged.chat).ours
    assert (staged.folder / "ledger").read_text() == "paid\n"
    assert "process ids" not in said


def test_continue_ends_that_wait_and_the_model_is_told_what_still_runs(restarted):
    chat = restarted["endless command"].chat
    waiting(chat)
    assert chat.act("continue")["ok"]
    assert "may still be running (process ids: " in completed(chat).ours[0]


def test_an_overdue_reminder_runs_after_the_resume(restarted):
    transcript = completed(restarted["reminder"].chat, 2)
    sources = [message["source"]["kind"] for message in transcript.data("user/message")]
    assert [kind for kind in sources if kind in ("dsh-restart-task", "schedule")] == ["dsh-restart-task", "schedule"]


def test_a_reminder_does_not_make_a_task_that_was_left_look_finished(restarted):
    chat = restarted["abandoned"].chat
    assert completed(chat).ours == []
    assert chat.id in chat.web.route("broken")["sessionIds"]
    assert chat.command("/continue-task") == {"kind": "success"}
    assert "did not finish" in completed(chat, 2).ours[0]
    assert chat.id not in chat.web.route("broken")["sessionIds"]


def test_a_limit_is_named_and_waited_for_with_compaction_allowed_until_the_human_picks_another_model(restarted):
    chat, script = restarted["limit"].chat, restarted["limit"].script
    wait = waiting(chat)
    assert (wait["failureClass"], len(script.requests)) == ("limit", 2)
    assert "limit" in wait["reason"]["en"]
    assert wait["until"] - wait["since"] == pytest.approx(7200, abs=300)

    assert chat.command("/compact")["kind"] == "success"
    assert chat.projections()["restartTaskRounds"]["isCompacted"]
    assert chat.wait()["since"] == pytest.approx(wait["since"], abs=1)
    chat.select_model("deepseek-official", "deepseek-v4-pro")
    assert len(completed(chat, 2).ours) == 1


def test_stop_ends_that_wait(restarted):
    chat, script = restarted["limit to stop"].chat, restarted["limit to stop"].script
    waiting(chat)
    chat.stop()
    until(lambda: not chat.wait(), "the wait to end")
    never(lambda: len(script.requests) > 2, seconds=0.5)
    assert chat.id in chat.web.route("broken")["sessionIds"]
