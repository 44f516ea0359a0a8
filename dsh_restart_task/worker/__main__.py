"""`python -m dsh_restart_task.worker`, as the bridge starts it."""

import asyncio
import logging
import os
import signal
import sys
from pathlib import Path

from dsh_restart_task.identity import PACKAGE
from dsh_restart_task.worker.rpc import Rpc
from dsh_restart_task.worker.server import Server


def main() -> None:
    # Ctrl+C reaches the whole process group. The worker's cue to leave is the end of its input.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # On Windows a working folder cannot be deleted, which would block an upgrade of the package.
    os.chdir(Path.cwd().anchor)
    logging.basicConfig(format=f"{PACKAGE}: %(message)s", level=logging.WARNING)
    logging.getLogger("dsh_restart_task").setLevel(logging.INFO)

    # The protocol takes stdout for itself, so that a stray print in any hook goes to stderr.
    to_bridge = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    asyncio.run(Server(Rpc(sys.stdin.buffer, to_bridge)).run())
    os._exit(0)  # A thread may be deep in a scan, and nothing is left to save.


if __name__ == "__main__":
    main()
