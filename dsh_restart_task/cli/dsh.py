"""The user's own `dsh` command."""

import json
import os
import shutil
import subprocess
import sysconfig
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dsh_restart_task.cli.patches import PATCH_FILE, Row
from dsh_restart_task.cli.profile import Profile
from dsh_restart_task.cli.terminal import Problem
from dsh_restart_task.storage.home import DshHome

NO_PNPM = "pnpm is not on PATH, and `dsh plugin` needs it. Install it with: npm install --global pnpm"


def version(profile: Profile) -> str:
    return output(profile, "--version").strip()


def plugin(profile: Profile, *arguments: str) -> None:
    output(profile, "plugin", "--profile", profile.name, *arguments)


def environment(home: DshHome) -> dict[str, str]:
    """The build of DSH on PyPI has no default home."""
    return {**os.environ, "DSH_HOME": str(home.path)}


@contextmanager
def starting() -> Iterator[str]:
    """The program's path, for a block that starts it."""
    # DSH from PyPI may share this environment, which need not be activated.
    folders = [*os.get_exec_path(), sysconfig.get_path("scripts")]
    program = shutil.which("dsh", path=os.pathsep.join(folders))
    if program is None:
        raise Problem("The dsh command is not on PATH. Install DeepSeek Harness 0.2.1, or add its folder to PATH.")
    try:
        yield str(Path(program).absolute())
    except OSError as error:
        raise Problem(f"{program} does not start ({error.strerror}). Install DeepSeek Harness again.") from error


@contextmanager
def overlay(rows: list[Row]) -> Iterator[Path]:
    """A file for `--patch`."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, PATCH_FILE)
        path.write_text(json.dumps(rows, ensure_ascii=False), "utf-8")
        yield path


def output(profile: Profile, *arguments: str, timeout_s: float | None = None) -> str:
    with starting() as dsh:
        try:
            run = subprocess.run(
                [dsh, *arguments],
                env=environment(profile.home),
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=timeout_s,
            )
        except subprocess.TimeoutExpired:
            raise Problem(f"`dsh {' '.join(arguments)}` did not end within {timeout_s} s.") from None
    if run.returncode and "managed exclusively" in run.stderr:
        raise Problem(f"{dsh} may not change Desktop's profile. Put the dsh that comes with Desktop first on PATH.")
    # On Windows only cmd says so, in the system's language.
    if run.returncode and arguments[0] == "plugin" and profile.name != "desktop" and not shutil.which("pnpm"):
        raise Problem(NO_PNPM)
    if run.returncode:
        raise Problem(f"`dsh {' '.join(arguments)}` failed:\n{run.stdout}{run.stderr}".strip())
    return run.stdout
