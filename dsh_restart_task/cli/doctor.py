"""`doctor`. Each check returns what it found, or raises a `Problem` that names the cure."""

import json
import os
import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass

from dsh_restart_task.cli import checkup, dsh, probe
from dsh_restart_task.cli.profile import Profile, is_computed, read_manifest
from dsh_restart_task.cli.terminal import Problem, counted, print_json, print_table, say
from dsh_restart_task.identity import ENTRY_ID, PACKAGE, PYTHON_VARIABLE, VERSION
from dsh_restart_task.storage import bundle
from dsh_restart_task.storage.journal import Journal, JournalError

SEMVER = re.compile(r"(\d+)\.(\d+)\.(\d+)(?:-([\w.-]+))?")


@dataclass(frozen=True)
class Result:
    name: str
    ok: bool
    detail: str


def run(profile_name: str, *, as_json: bool) -> bool:
    profile = Profile.find(profile_name)
    results = [_result(name, check, profile) for name, check in CHECKS.items()]
    problems = sum(not result.ok for result in results)
    if as_json:
        print_json({"ok": not problems, "profile": str(profile.folder), "checks": results})
    else:
        say(f"Checking {profile.folder}\n")
        print_table((("ok", "green") if each.ok else ("FAIL", "bold red"), each.name, each.detail) for each in results)
        say(f"\n{counted(problems, 'check')} failed." if problems else "\nAll is well.")
    return not problems


def _result(name: str, check: Callable[[Profile], str], profile: Profile) -> Result:
    try:
        return Result(name, True, check(profile))
    except Problem as problem:
        return Result(name, False, str(problem))


def _dsh(profile: Profile) -> str:
    supported = read_manifest(bundle.ROOT)["engines"]["dsh"]
    oldest, too_new = map(_precedence, SEMVER.finditer(supported))
    printed = dsh.version(profile)
    found = SEMVER.search(printed)
    if not found or not oldest <= _precedence(found) < too_new:
        raise Problem(f"This release needs DSH {supported}, and dsh is {printed!r}. Install a DSH in that range.")
    return found[0]


def _precedence(version: re.Match[str]) -> tuple[object, ...]:
    """Semantic versioning's order: a pre-release is older than its release, and its numbers go before its words."""
    *numbers, tag = version.groups()
    parts = [(0, int(part)) if part.isdecimal() else (1, part) for part in (tag or "").split(".")]
    return *map(int, numbers), tag is None, parts


def _pnpm(profile: Profile) -> str:
    if profile.name == "desktop":
        return "DSH Desktop brings its own."
    if path := shutil.which("pnpm"):
        return path
    raise Problem(dsh.NO_PNPM)


def _plugin(profile: Profile) -> str:
    version = read_manifest(profile.package_folder()).get("version") if profile.has_plugin else None
    if version is None:
        elsewhere = ", ".join(sibling.name for sibling in profile.siblings() if sibling.has_plugin)
        hint = f" (it is in: {elsewhere})" if elsewhere else ""
        raise Problem(f"Not installed in this profile{hint}. Run: {profile.command('install')}")
    if version != VERSION:
        raise Problem(f"The profile has {version}, and this command is {VERSION}. Run: {profile.command('install')}")
    if PACKAGE not in profile.bundles:
        raise Problem("Switched off. Switch it on in DSH's Plugins page.")
    disabled = profile.entry().get("disabled")
    if disabled and not is_computed(disabled):
        raise Problem(f"Switched off. Remove `disabled` from the row with `id: {ENTRY_ID}` in cordis.patch.yml.")
    return f"{PACKAGE} {version}"


def _python(profile: Profile) -> str:
    if not profile.has_plugin:
        raise Problem("None is chosen until the plugin is installed.")
    python, origin = probe.find_python(profile)
    if not shutil.which(python):
        raise Problem(f"{python} ({origin}) is not there. {_python_cure(profile)}")
    return f"{python} ({origin})"


def _worker(profile: Profile) -> str:
    try:
        _python(profile)
    except Problem:
        raise Problem("Not tried, since it has no Python.") from None
    python, _ = probe.find_python(profile)
    try:
        hello = probe.greet(python, profile.package_folder())
    except Problem as problem:
        raise Problem(f"It does not start ({problem}). {_python_cure(profile)}") from problem
    if hello["version"] != VERSION or "python" not in hello:
        raise Problem(f"It belongs to release {hello['version']}. {_python_cure(profile)}")
    if hello["warnings"]:
        raise Problem("\n".join(f"It {each}. Repair or uninstall that package." for each in hello["warnings"]))
    extensions = f" Extensions: {', '.join(hello['extensions'])}." if hello["extensions"] else ""
    return f"Answers, on Python {hello['python']['version']}.{extensions}"


def _python_cure(profile: Profile) -> str:
    if os.environ.get(PYTHON_VARIABLE, "").strip():
        return f"Unset {PYTHON_VARIABLE}, or point it at a Python 3.10 or newer that has {PACKAGE} {VERSION}."
    return f"Run: {profile.command('install')}"


def _settings(profile: Profile) -> str:
    if slips := list(checkup.setting_slips(profile)):
        raise Problem("\n".join(slips))
    config = profile.entry().get("config") or {}
    if is_computed(config):
        return "Computed by !!js, and so not checked."
    if config.get("paused") is True:
        raise Problem("Recovery is paused. Turn `paused` off in the settings card or in cordis.patch.yml.")
    return "\n".join(f"{name}: {_shown(name, config[name])}" for name in sorted(config)) or "All defaults."


def _shown(name: str, value: object) -> str:
    if is_computed(value):
        return "computed by !!js, and so not checked"
    # A webhook's address is its secret, and this report gets pasted into issues.
    return "set" if name == "notifyUrl" and value else json.dumps(value, ensure_ascii=False)


def _journal(profile: Profile) -> str:
    try:
        totals = Journal(profile.home.journal).totals()
    except JournalError as error:
        raise Problem(f"{error}. Recovery works without it; delete the file to start a new one.") from error
    return f"{counted(sum(totals.values()), 'event')} so far."


def _other_plugins(profile: Profile) -> str:
    if names := checkup.rivals(profile):
        cure = f"Switch it off, or run: dsh plugin --profile {profile.name} remove"
        raise Problem("\n".join(f"{name} may retry or continue the same turns. {cure} {name}" for name in names))
    return "No other recovery plugin."


CHECKS = {
    "DSH": _dsh,
    "pnpm": _pnpm,
    "plugin": _plugin,
    "Python": _python,
    "worker": _worker,
    "settings": _settings,
    "journal": _journal,
    "other plugins": _other_plugins,
}
