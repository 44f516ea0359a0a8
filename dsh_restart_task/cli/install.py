"""`install`. One copy of the bundle in DSH's home serves every profile, which links to it."""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dsh_restart_task.cli import dsh
from dsh_restart_task.cli.profile import Profile
from dsh_restart_task.cli.terminal import explaining_files, say, warn
from dsh_restart_task.identity import PACKAGE, PIN_FILE, VERSION
from dsh_restart_task.storage import bundle


def run(profile_name: str) -> bool:
    profile = Profile.find(profile_name)
    warn(f"Adding {PACKAGE} {VERSION} to {profile.folder} ...")
    target = profile.installed_bundle
    with explaining_files(), _new_bundle_at(target):
        dsh.plugin(profile, "add", f"link:{target}")
    say(f"Installed. It runs on {sys.executable}, so keep that environment.")
    if PACKAGE not in profile.bundles:
        say("It was switched off in this profile, and still is. Switch it on in DSH's Plugins page.")
    say(f"Restart DSH to load it. To check it: {profile.command('doctor')}")
    return True


@contextmanager
def _new_bundle_at(target: Path) -> Iterator[None]:
    """Swap the bundle in whole, and swap it out again if DSH refuses it."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="installing-", dir=target.parent) as scratch:
        new, previous = Path(scratch, "new"), Path(scratch, "previous")
        bundle.copy_to(new)
        # Not resolved: a virtual environment's interpreter is a link to one that lacks its packages.
        (new / PIN_FILE).write_text(sys.executable, "utf-8")
        if target.exists():
            target.rename(previous)
        try:
            new.rename(target)
            yield
        except BaseException:
            if not new.exists():
                target.rename(new)
            if previous.exists():
                previous.rename(target)
            raise
