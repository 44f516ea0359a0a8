"""Starts the worker as the bridge would, and has it say hello."""

import json
import os
import re
import subprocess
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from dsh_restart_task.assets.contract import environment_name
from dsh_restart_task.cli.profile import Profile
from dsh_restart_task.cli.terminal import Problem
from dsh_restart_task.identity import PIN_FILE, PROTOCOL, PYTHON_VARIABLE
from dsh_restart_task.protocol.launch import GREETING_LIMIT_MS, WORKER_ARGUMENTS, WORKER_VARIABLES
from dsh_restart_task.protocol.messages import TROUBLES
from dsh_restart_task.worker.build_env import python_in


def find_python(profile: Profile) -> tuple[str, str]:
    """The interpreter, and where the choice comes from. The order is that of `find` in bridge/worker/python.js."""
    if chosen := os.environ.get(PYTHON_VARIABLE, "").strip():
        if not (Path(chosen).is_absolute() or Path(chosen).name == chosen):
            raise Problem(TROUBLES["relative-python"].format(variable=PYTHON_VARIABLE, detail=chosen).en)
        return chosen, f"set by {PYTHON_VARIABLE}"
    if (pin := profile.package_folder() / PIN_FILE).exists():
        return pin.read_text("utf-8").strip(), "pinned by install"
    if (built := python_in(profile.cache / environment_name())).exists():
        return str(built), "built at the first start"
    log = profile.cache / "build.log"
    cure = (
        f"If DSH is not building it now, {log} says what went wrong" if log.exists() else "Start DSH once to build it"
    )
    raise Problem(f"The worker has no environment yet. {cure}. To use this Python: {profile.command('install')}")


def greet(python: str, bundle_root: Path) -> dict[str, Any]:
    """The worker's answer. A `Problem` holds its last words if it gives none."""
    # A greeting creates the journal, and with it the time of the first run, so it gets a home of its own.
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryFile() as errors:
        hello = {"id": 1, "method": "hello", "params": {"protocol": PROTOCOL, "home": home, "config": {}}}
        try:
            worker = subprocess.Popen(
                [python, *WORKER_ARGUMENTS],
                cwd=bundle_root,
                env={name: value for name, value in os.environ.items() if re.match(WORKER_VARIABLES, name, re.I)},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                bufsize=0,
            )
        except OSError as error:
            raise Problem(str(error.strerror)) from error
        match _ask(worker, hello):
            case {"result": dict(answer)}:
                return answer
            case {"error": str(reason)}:
                raise Problem(reason)
        errors.seek(0)
        raise Problem(errors.read().decode("utf-8", "replace").strip().rpartition("\n")[2] or "no answer")


def _ask(worker: "subprocess.Popen[bytes]", call: object) -> object:
    """The input stays open until the answer is in, since its end tells the worker to leave."""
    assert worker.stdin
    assert worker.stdout
    watchdog = threading.Timer(GREETING_LIMIT_MS / 1000, worker.kill)
    watchdog.daemon = True
    watchdog.start()
    answer = None
    with worker, suppress(OSError):
        worker.stdin.write(json.dumps(call).encode() + b"\n")
        for line in worker.stdout:
            with suppress(ValueError):  # Something that ran ahead of the worker has printed.
                answer = json.loads(line)
                break
    watchdog.cancel()
    return answer
