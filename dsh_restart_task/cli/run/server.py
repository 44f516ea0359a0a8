"""Keeps the web profile up. The plugin resumes its sessions at each start."""

import time

from dsh_restart_task.cli.run.command_line import Invocation
from dsh_restart_task.cli.run.crashes import Crashes
from dsh_restart_task.cli.run.process import Launcher, was_told_to_quit

#: A DSH that has stayed up this long is not in a crash loop.
STABLE_S = 60


def keep_up(invocation: Invocation) -> int:
    profile, app_arguments = invocation.profile, invocation.app_arguments
    with Launcher() as launcher:
        crashes = Crashes(launcher, profile)
        while not launcher.stop_signal:
            started_at = time.monotonic()
            status = launcher.run([*profile.arguments, *app_arguments])
            if launcher.stop_signal or was_told_to_quit(status):
                return status
            if not crashes.wait_to_restart(status, made_progress=time.monotonic() - started_at >= STABLE_S):
                crashes.give_up()
                return 1
            # One browser tab is enough.
            app_arguments = ("--no-open", *invocation.app_arguments)
    return 0
