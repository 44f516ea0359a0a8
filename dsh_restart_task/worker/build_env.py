"""Builds the worker's environment: `python build_env.py <folder>`. The bridge runs it with any Python it finds.

So it imports nothing of the plugin, and keeps to syntax that lets an old Python say that it is too old.
It builds beside the target and renames at the end, so a build that is killed or that races another is harmless.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

#: The bridge tries the next Python after any other exit status.
BUILT = 0
DOWNLOAD_FAILED = 75

OLDEST_PYTHON = (3, 10)
TIMEOUT_S = 600
REQUIREMENTS = str(Path(__file__).with_name("requirements.txt"))


def python_in(env: Path) -> Path:
    return env / "Scripts" / "python.exe" if os.name == "nt" else env / "bin" / "python"


def succeeds(*command: object) -> bool:
    try:
        return subprocess.run([str(part) for part in command], timeout=TIMEOUT_S).returncode == 0
    except (OSError, subprocess.TimeoutExpired):
        return False


def fill(env: Path) -> int:
    """With pip too if uv fails, since a mirror that is set up for pip means nothing to uv."""
    python = python_in(env)
    uv = shutil.which("uv")
    has_env = bool(uv) and succeeds(uv, "venv", "--no-project", "--python", sys.executable, env)
    if has_env and succeeds(uv, "pip", "install", "--compile-bytecode", "--python", python, "-r", REQUIREMENTS):
        return BUILT
    if not succeeds(sys.executable, "-m", "venv", "--clear", env):
        return DOWNLOAD_FAILED if has_env else 1
    # The worker ignores PYTHONPATH and the user's own packages, so pip must not count on them.
    pip = [python, "-I", "-m", "pip", "install", "--no-input", "--no-user", "--retries", 1]
    return BUILT if succeeds(*pip, "-r", REQUIREMENTS) else DOWNLOAD_FAILED


def build(target: Path) -> int:
    for leftover in target.parent.glob("building-*"):
        with suppress(OSError):
            if time.time() - leftover.stat().st_mtime > 4 * TIMEOUT_S:
                shutil.rmtree(leftover)

    with tempfile.TemporaryDirectory(prefix="building-", dir=target.parent) as scratch:
        env = Path(scratch, "env")
        status = fill(env)
        if status == BUILT:
            # Asked in this order, so that an environment which another host puts there meanwhile is not moved.
            if target.exists() and not python_in(target).exists():  # The Python that it was built on is gone.
                with suppress(OSError):
                    target.rename(Path(scratch, "stale"))
            with suppress(OSError):  # Another host has won the race.
                env.rename(target)
    return BUILT if python_in(target).exists() else status or 1


if __name__ == "__main__":
    sys.exit(build(Path(sys.argv[1])) if sys.version_info >= OLDEST_PYTHON else "This Python is too old.")
