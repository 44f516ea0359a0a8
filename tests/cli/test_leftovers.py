"""What `run` ends, what `resume` reports and what `uninstall` prints, with no DSH."""

import subprocess
import sys

import psutil
import pytest

from dsh_restart_task.cli import resume
from dsh_restart_task.cli.patches import without_address
from dsh_restart_task.cli.run.process import DSH_MARK, INHERITED_MARK, Launcher
from dsh_restart_task.cli.terminal import Problem


@pytest.mark.parametrize(
    ("variables", "argument", "is_ended"),
    [
        ([INHERITED_MARK, "DSH_SESSION_ID", "DSH_SHELL"], "build", True),
        ([INHERITED_MARK, DSH_MARK], "headless", True),
        ([INHERITED_MARK, "DSH_SESSION_ID"], "tmux", False),
        ([INHERITED_MARK, DSH_MARK], "notes.txt", False),
    ],
    ids=["the model's command", "DSH behind a launcher", "a job from the user's terminal", "an editor"],
)
def test_run_takes_only_dsh_and_the_models_commands_for_its_own(variables, argument, is_ended):
    launcher = Launcher()
    command = [sys.executable, "-c", "print(flush=True); input()", argument]
    env = dict.fromkeys(variables, launcher._mark)
    with subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as started:
        started.stdout.readline()
        process = psutil.Process(started.pid)
        assert (launcher._is_its_command(process) or launcher._is_its_dsh(["headless"], process)) == is_ended
        started.communicate(b"\n")


@pytest.mark.parametrize(("problem", "status"), [(Problem, 1), (resume.FinishedError, 0)])
def test_resume_all_fails_if_a_session_could_not_be_started(monkeypatch, problem, status):
    def refuse(*_, **__):
        raise problem("No.")

    monkeypatch.setattr(resume, "_resume", refuse)
    assert resume._resume_each(None, ["a", "b"], only_one=False, as_json=False) == status


@pytest.mark.parametrize("config", ["notifyUrl:ntfy://SECRET", {"notifyUrl:ntfy://SECRET": None}], ids=str)
def test_an_address_without_its_space_is_hidden_too(config):
    assert "SECRET" not in str(without_address({"config": config}))
