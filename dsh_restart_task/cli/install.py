"""`install` and `uninstall`. One copy of the bundle in DSH's home serves every profile, which links to it."""

import json
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from dsh_restart_task import bundle
from dsh_restart_task.cli import dsh
from dsh_restart_task.cli.patches import remove_rows
from dsh_restart_task.cli.profile import Profile
from dsh_restart_task.cli.terminal import Problem, say, warn
from dsh_restart_task.identity import ENTRY_ID, PACKAGE, PIN_FILE, VERSION


def install(profile_name: str) -> None:
    profile = Profile.find(profile_name)
    warn(f"Adding {PACKAGE} {VERSION} to {profile.folder} ...")
    target = _bundle_folder(profile)
    with _explaining_files(), _new_bundle_at(target):
        dsh.plugin(profile, "add", f"link:{target}")
    say(f"Installed. It runs on {sys.executable}, so keep that environment.")
    if PACKAGE not in profile.bundles:
        say("It was switched off in this profile, and still is. Switch it on in DSH's Plugins page.")
    say(f"Restart DSH to load it. To check it: {profile.command('doctor')}")


def uninstall(profile_name: str, *, keep_data: bool) -> None:
    profile = Profile.find(profile_name)
    others = [sibling.name for sibling in profile.siblings() if sibling.has_plugin]
    if profile.has_plugin:
        warn(f"Removing {PACKAGE} from {profile.folder} ...")
        dsh.plugin(profile, "remove", PACKAGE)
        say("Removed. Restart DSH if it is running.")
    else:
        say(f"{PACKAGE} is not installed in {profile.folder}.")
    with suppress(OSError):  # pnpm leaves the link of a `link:` dependency behind.
        profile.package_folder().unlink()

    own_patch, home_patch = profile.patch_files
    with _explaining_files():
        if not others:
            _delete(profile.cache, _bundle_folder(profile) if keep_data else _data_folder(profile))
        if not keep_data:
            _remove_settings(own_patch)
        if not keep_data and not others:
            _remove_settings(home_patch)
    if others:
        say(f"Its files and journal stay, for the profiles that still have it: {', '.join(others)}.")


def _data_folder(profile: Profile) -> Path:
    return profile.home.journal.parent


def _bundle_folder(profile: Profile) -> Path:
    return _data_folder(profile) / "bundle"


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
        new.rename(target)
        try:
            yield
        except BaseException:
            target.rename(new)
            if previous.exists():
                previous.rename(target)
            raise


def _remove_settings(patch_file: Path) -> None:
    """DSH warns about a row whose entry is gone. What the row held is printed, so that it is not lost."""
    for row in remove_rows(patch_file, ENTRY_ID):
        say(f"Removed from {patch_file}: {json.dumps(row, ensure_ascii=False, default=vars)}")


def _delete(*folders: Path) -> None:
    for folder in filter(Path.exists, folders):
        shutil.rmtree(folder)
        say(f"Deleted {folder}")


@contextmanager
def _explaining_files() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Problem(f"{error}. Quit DSH, check that you may write to its home, and try again.") from error
