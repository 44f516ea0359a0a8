"""The two subcommands that read a home."""

import json
import time

import pytest

from dsh_restart_task.failures import FailureClass
from dsh_restart_task.records import Outcome, Record
from dsh_restart_task.storage.home import DshHome
from dsh_restart_task.storage.journal import Journal
from dsh_restart_task.text import Text
from tests.cli.tools import files_in

HOSTILE = "[bold red]x[/] \x1b[2J\x1b]0;title\x07 \u202e :smile:"
AS_TEXT = r"[bold red]x[/] \x1b[2J\x1b]0;title\x07 \u202e :smile:"


@pytest.fixture
def write_session(dsh_home, tmp_path):
    def write(session_id, reason=None, *, age_s=0, folder=tmp_path, root=dsh_home / "sessions", title=None, **header):
        at = (time.time() - age_s) * 1000
        lines = [{"type": "session", "version": 4, "id": session_id, "cwd": str(folder), "agentPreset": "standard"}]
        lines[0] |= header
        lines.append({"type": "turn/start", "time": at, "data": {"turn": 1}})
        if title:
            lines.append({"type": "session/title", "time": at, "data": {"title": title}})
        if reason:
            lines.append({"type": "turn/end", "time": at, "data": {"turn": 1, "reason": reason}})
        log = root / "--project--" / session_id / "session.v4.jsonl"
        log.parent.mkdir(parents=True)
        log.write_text("".join(json.dumps(line) + "\n" for line in lines))
        return log

    return write


@pytest.fixture
def journal(dsh_home):
    return Journal(DshHome(dsh_home).journal)


def failed(code):
    return {"kind": "error", "error": {"code": code, "message": "failed"}}


def record(session_id, outcome=Outcome.RECOVERED, **fields):
    return Record(at=time.time(), outcome=outcome, session_id=session_id, reason=Text("Why.", "原因。"), **fields)


def test_scan_says_what_the_next_start_does_with_each_broken_session_and_writes_nothing(data, write_session, dsh_home):
    write_session("done", {"kind": "completed"})
    write_session("crashed")
    write_session("outage", failed("SERVER"))
    write_session("key", failed("AUTH"))
    write_session("stopped", {"kind": "aborted", "reason": {"kind": "user"}})
    write_session("old", age_s=2 * 86400)
    write_session("junk").write_text("not a log\n")
    before = files_in(dsh_home)

    found = data("scan")

    plans = {each["sessionId"]: each["nextStart"] for each in found["broken"]}
    assert plans == {"crashed": "resume", "outage": "resume", "key": "leave", "stopped": "leave", "old": "leave"}
    assert (found["scanned"], len(found["unreadable"])) == (7, 1)
    assert files_in(dsh_home) == before


def test_scan_remembers_a_continuation_that_the_user_cancelled(run, write_session, journal, dsh_home):
    write_session("cancelled", failed("SERVER"))
    journal.settle("cancelled", 1, at=0)
    before = files_in(dsh_home)

    assert "Leave. This break was left to you." in run("scan").stdout
    assert files_in(dsh_home) == before


def test_a_parent_is_not_told_to_revive_a_subagent_that_the_user_stopped(data, write_session, dsh_home):
    write_session("parent", {"kind": "completed"})
    for child in ("crashed", "stopped"):
        write_session(child, origin="subagent", parentSession="parent")
    note = dsh_home / "restart-task" / "notes" / "stopped.json"
    note.parent.mkdir(parents=True)
    note.write_text(json.dumps({"format": 1, "sessionId": "stopped", "turn": 1, "note": {"isStopped": True}}))

    assert [each["subagents"] for each in data("scan")["broken"]] == [["crashed"]]


def test_scan_follows_the_profiles_settings_and_its_folder_of_logs(data, write_session, patch_file, tmp_path):
    write_session("moved", root=tmp_path / "logs")
    rows = [
        {"id": "session-persistence-jsonl", "config": {"root": str(tmp_path / "logs")}},
        {"id": "restart-task", "config": {"resumeOnBoot": False}},
    ]
    patch_file.write_text(json.dumps(rows))

    assert [(each["sessionId"], each["nextStart"]) for each in data("scan")["broken"]] == [("moved", "leave")]


def test_text_from_a_log_or_the_journal_stays_text_in_the_terminal(run, write_session, journal):
    write_session("crashed", folder=HOSTILE, title=HOSTILE)
    journal.add(record("crashed", failure_class=FailureClass.OUTAGE, code=HOSTILE, reset_at=1e300))

    for subcommand in ("scan", "log"):
        printed = run(subcommand).stdout
        assert AS_TEXT in printed
        assert "\x1b" not in printed


def test_log_shows_the_latest_entries_oldest_first_and_totals_of_all(run, journal):
    for session_id in ("first", "second", "third"):
        journal.add(record(session_id))

    printed = run("log", "-n", "2").stdout

    assert "first" not in printed.partition("Since")[0]
    assert printed.index("second") < printed.index("third") < printed.rindex("second") < printed.rindex("third")
    assert "3 recovered" in printed


def test_log_leads_with_tasks_and_with_those_that_need_you_however_many_came_since(
    run, data, write_session, journal, tmp_path
):
    down = Text("The provider is down.", "服务不可用。")
    write_session("broken", failed("SERVER"), title="Port the parser")
    journal.add(record("broken", Outcome.GAVE_UP, cause=down, advice=Text("Try later.", "请稍后再试。")))
    write_session("parent", title="Write the docs")
    for session_id in ("early", "child"):
        write_session(session_id, {"kind": "completed"}, title="Help", origin="subagent", parentSession="parent")
        journal.add(record(session_id, cause=down, waited_s=600))
        journal.add(record(session_id, cause=down, waited_s=300))
    journal.add(record("by-hand", Outcome.CONTINUED_BY_HAND))

    broken, child = data("log", "-n", "1")["tasks"]
    printed = run("log", "-n", "1").stdout

    assert (broken["state"], broken["title"], broken["folder"]) == ("needs-you", "Port the parser", str(tmp_path))
    assert (child["state"], child["waitedS"], child["rescues"]) == ("finished", 900, [{"cause": down.en, "count": 2}])
    said = [
        "Port the parser",
        "Needs you",
        "The provider is down. Why. Try later.",
        "Finished",
        "Rescued 2 times: The provider is down.",
        "A subagent of Write the docs",
        "Waited 15 min.",
        "continued-by-hand",
    ]
    assert sorted(said, key=printed.index) == said
    assert b"parser" not in journal.path.read_bytes()


def test_log_can_keep_to_one_session(data, journal):
    journal.add(record("a", Outcome.GAVE_UP, failure_class=FailureClass.PERMANENT, code="AUTH", status=401))
    journal.add(record("b"))

    (entry,) = data("log", "--session", "a")["entries"]

    assert (entry["outcome"], entry["failureClass"], entry["reason"]) == ("gave-up", "permanent", "Why.")


def test_an_empty_home_has_an_empty_log_and_gains_no_journal(run, journal):
    assert "Nothing is recorded yet" in run("log").stdout
    assert not journal.path.exists()


def test_a_damaged_journal_fails_log_with_the_cure_and_does_not_stop_scan(run, journal):
    journal.path.parent.mkdir()
    journal.path.write_bytes(b"not a database" * 100)

    logged, scanned = run("log"), run("scan")

    assert (logged.exit_code, scanned.exit_code) == (1, 0)
    assert "Delete the file" in logged.stderr
