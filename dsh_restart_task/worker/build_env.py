"""Builds or mends the worker's environment: `python build_env.py <folder>`. The bridge runs it with any Python.

So it imports nothing of the plugin, and keeps to syntax that lets an old Python say that it is too old.
It builds beside the target and renames at the end, so a build that is killed or that races another is harmless.
"""

import os
import shutil
import subprocess
import sys
import time
import uuid
from contextlib import suppress
from pathlib import Path

#: The bridge tries the next Python after any exit status but these.
BUILT = 0
NOT_WRITABLE = 73
DOWNLOAD_FAILED = 75
UNUSABLE_PYTHON = 1

OLDEST_PYTHON = (3, 10)
TIMEOUT_S = 600
#: A virus scanner holds new files for a moment, and Windows then refuses to rename their folder.
RENAME_DELAYS_S = (0, 0.25, 0.5, 1, 2, 4, 8)
REQUIREMENTS = str(Path(__file__).with_name("requirements.txt"))
#: Building from source would run code that no hash covers.
PINNED = ("--require-hashes", "--only-binary", ":all:", "-r", REQUIREMENTS)
IMPORTS = "import aiohttp, apprise, cattrs, pluggy, psutil, schema, sqlite3, tzdata, zstandard"
#: Python's own variables and an active environment are about the user's programs, not about this one.
FOREIGN_VARIABLES = ("PYTHON", "VIRTUAL_ENV", "CONDA_", "__PYVENV")


def python_in(env: Path) -> Path:
    return env / "Scripts" / "python.exe" if os.name == "nt" else env / "bin" / "python"


def succeeds(*command: object, **variables: str) -> bool:
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(FOREIGN_VARIABLES)}
    env = {**inherited, "PYTHONUTF8": "1", "PYTHONNOUSERSITE": "1", **variables}
    try:
        return subprocess.run([str(part) for part in command], env=env, timeout=TIMEOUT_S).returncode == 0
    except (OSError, subprocess.TimeoutExpired):
        return False


def is_sound(env: Path) -> bool:
    """One that has outlived its Python, or lost a file, is not."""
    return succeeds(python_in(env), "-I", "-c", IMPORTS)


def install_with_pip(python: Path, wheels: Path) -> bool:
    """The user's settings say where to download from, and have no say in where the packages go."""
    return succeeds(python, "-m", "pip", "download", "--no-input", "--retries", 1, "--dest", wheels, *PINNED) and (
        succeeds(
            *(python, "-m", "pip", "--isolated", "install", "--disable-pip-version-check", "--no-compile"),
            *("--no-index", "--find-links", wheels, *PINNED),
            PIP_CONFIG_FILE=os.devnull,
        )
    )


def fill(env: Path) -> int:
    """With pip too if uv fails, since a mirror that is set up for pip means nothing to uv."""
    python = python_in(env)
    uv = shutil.which("uv")
    has_env = bool(uv) and succeeds(uv, "venv", "--no-project", "--python", sys.executable, env)
    if has_env and succeeds(uv, "pip", "install", "--python", python, *PINNED) and is_sound(env):
        return BUILT
    if not succeeds(sys.executable, "-m", "venv", "--clear", env):
        return DOWNLOAD_FAILED if has_env else UNUSABLE_PYTHON
    if not install_with_pip(python, env.with_name("wheels")):
        return DOWNLOAD_FAILED
    return BUILT if is_sound(env) else UNUSABLE_PYTHON


def put_in_place(env: Path, target: Path) -> int:
    for delay_s in RENAME_DELAYS_S:
        time.sleep(delay_s)
        # Asked in this order, so that an environment which another DSH puts there meanwhile is not moved.
        is_taken = target.exists()
        if is_taken and is_sound(target):
            return BUILT
        with suppress(OSError):
            if is_taken:
                target.rename(env.with_name("broken"))
            env.rename(target)
            return BUILT
    return NOT_WRITABLE


def build(target: Path) -> int:
    if is_sound(target):
        return BUILT
    for leftover in target.parent.glob("building-*"):
        with suppress(OSError):
            if time.time() - leftover.stat().st_mtime > 4 * TIMEOUT_S:
                shutil.rmtree(leftover)

    # Not `tempfile`'s, which on Windows would be closed to the user if an administrator's shell made it.
    scratch = target.with_name("building-" + uuid.uuid4().hex[:8])
    scratch.mkdir()
    try:
        status = fill(scratch / "env")
        return put_in_place(scratch / "env", target) if status == BUILT else status
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


if __name__ == "__main__":
    sys.exit(build(Path(sys.argv[1])) if sys.version_info >= OLDEST_PYTHON else "This Python is too old.")
