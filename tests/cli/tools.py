"""The programs that the command calls, wherever the tests are run from."""

import os
import sysconfig
from pathlib import Path

ROOT = Path(__file__).parents[2]
#: With this environment's dsh and uv, and the checkout's pnpm.
PATH = os.pathsep.join([sysconfig.get_path("scripts"), str(ROOT / "node_modules" / ".bin"), *os.get_exec_path()])


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
