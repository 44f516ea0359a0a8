"""For the tests of `run` and `resume`, which start the real DSH."""

import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil

KILLER = Path(__file__).with_name("plugins") / "killer.js"


def dsh_arguments(home, profile="headless", *, dies=()):
    """With `dies`, DSH is killed at each of those moments, one for each start."""
    if dies:
        config = {"moments": list(dies), "tally": str(home.root / "starts")}
        home.patch = [*home.patch, {"insert": [{"id": "killer", "name": str(KILLER), "config": config}]}]
    return home.command(profile)[1:]


def starts(home):
    return len((home.root / "starts").read_text())


@contextmanager
def started(home, *arguments):
    """The command as a process of its own, to which signals can be sent."""
    command = [sys.executable, "-m", "dsh_restart_task", *arguments]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with psutil.Popen(command, cwd=home.workspace, env=home.environment(), text=True, **pipes) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                process.terminate()


def alive(processes):
    def is_alive(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return list(filter(is_alive, processes))
