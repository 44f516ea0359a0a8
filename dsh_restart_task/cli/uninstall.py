"""`uninstall`: leaves DSH as it was before the plugin came."""

import json
import shutil
from contextlib import suppress
from pathlib import Path

from dsh_restart_task.cli import dsh
from dsh_restart_task.cli.patches import remove_rows, without_address
from dsh_restart_task.cli.profile import Profile
from dsh_restart_task.cli.terminal import explaining_files, say, warn
from dsh_restart_task.identity import ENTRY_ID, PACKAGE


def run(profile_names: list[str] | None, *, all_profiles: bool, keep_data: bool) -> bool:
    profiles = list(map(Profile.find, dict.fromkeys(profile_names or ["web"])))
    if all_profiles:
        profiles += [sibling for sibling in profiles[0].siblings() if sibling.has_plugin]
    for profile in profiles:
        others = _uninstall(profile, keep_data=keep_data)
    if others:
        say(f"Its files and journal stay, for the profiles that still have it: {', '.join(others)}.")
    return True


def _uninstall(profile: Profile, *, keep_data: bool) -> list[str]:
    """Returns the names of the profiles that still have the plugin."""
    others = [sibling.name for sibling in profile.siblings() if sibling.has_plugin]
    if profile.has_plugin:
        warn(f"Removing {PACKAGE} from {profile.folder} ...")
        dsh.plugin(profile, "remove", PACKAGE)
        say(f"Removed from {profile.name}. Restart DSH if it is running.")
    else:
        say(f"{PACKAGE} is not installed in {profile.folder}.")
    with suppress(OSError):  # pnpm leaves the link of a `link:` dependency behind.
        profile.package_folder().unlink()

    own_patch, home_patch = profile.patch_files
    with explaining_files():
        if not others:
            _delete(profile.cache, profile.installed_bundle if keep_data else profile.data)
        if not keep_data:
            _remove_settings(own_patch)
        if not keep_data and not others:
            _remove_settings(home_patch)
    return others


def _remove_settings(patch_file: Path) -> None:
    """DSH warns about a row whose entry is gone. What the row held is printed, so that it is not lost."""
    for row in remove_rows(patch_file, ENTRY_ID):
        say(f"Removed from {patch_file}: {json.dumps(without_address(row), ensure_ascii=False, default=vars)}")


def _delete(*folders: Path) -> None:
    for folder in filter(Path.exists, folders):
        shutil.rmtree(folder)
        say(f"Deleted {folder}")
