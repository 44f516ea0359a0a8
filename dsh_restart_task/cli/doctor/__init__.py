"""`doctor`. Each check returns what it found, or raises a `Problem` that names the cure."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from dsh_restart_task.cli.doctor import installation, recovery
from dsh_restart_task.cli.profile import Profile
from dsh_restart_task.cli.terminal import Problem, counted, print_json, print_table, say


@dataclass(frozen=True)
class Result:
    name: str
    ok: bool
    detail: str


def run(profile_name: str, *, notify: bool, as_json: bool) -> bool:
    profile = Profile.find(profile_name)
    checks: dict[str, Callable[[Profile], str]] = {
        "DSH": installation.check_dsh,
        "pnpm": installation.check_pnpm,
        "plugin": installation.check_plugin,
        "Python": installation.check_python,
        "worker": installation.check_worker,
        "features": recovery.check_features,
        "settings": recovery.check_settings,
        "spare models": recovery.check_spare_models,
        "notifications": partial(recovery.check_notifications, send=notify),
        "journal": recovery.check_journal,
        "other plugins": recovery.check_other_plugins,
    }
    results = [_result(name, check, profile) for name, check in checks.items()]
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
