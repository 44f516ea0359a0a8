"""The user's own `dsh` command."""

import os
import shutil
import subprocess
import sysconfig

from dsh_restart_task.cli.profile import Profile
from dsh_restart_task.cli.terminal import Problem

NO_PNPM = "pnpm is not on PATH, and `dsh plugin` needs it. Install it with: npm install --global pnpm"
COMMAND_NOT_FOUND = 127


def version(profile: Profile) -> str:
    return _run(profile, "--version").strip()


def plugin(profile: Profile, *arguments: str) -> None:
    _run(profile, "plugin", "--profile", profile.name, *arguments)


def _run(profile: Profile, *arguments: str) -> str:
    # DSH from PyPI may share this environment, which need not be activated.
    folders = [*os.get_exec_path(), sysconfig.get_path("scripts")]
    dsh = shutil.which("dsh", path=os.pathsep.join(folders))
    if dsh is None:
        raise Problem("The dsh command is not on PATH. Install DeepSeek Harness 0.2.1, or add its folder to PATH.")
    try:
        run = subprocess.run(
            [dsh, *arguments],
            # That build has no default home.
            env={**os.environ, "DSH_HOME": str(profile.home.path)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
    except OSError as error:
        raise Problem(f"{dsh} does not start ({error.strerror}). Install DeepSeek Harness again.") from error
    if run.returncode == COMMAND_NOT_FOUND and "pnpm" in run.stderr:
        raise Problem(NO_PNPM)
    if run.returncode and "managed exclusively" in run.stderr:
        raise Problem(f"{dsh} may not change Desktop's profile. Put the dsh that comes with Desktop first on PATH.")
    if run.returncode:
        raise Problem(f"`dsh {' '.join(arguments)}` failed:\n{run.stdout}{run.stderr}".strip())
    return run.stdout
