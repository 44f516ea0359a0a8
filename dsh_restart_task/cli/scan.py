"""`scan`: the survey that the worker makes when DSH starts, shown rather than acted on."""

import time

from dsh_restart_task.cli.profile import Profile
from dsh_restart_task.cli.terminal import (
    SESSION_ID_WIDTH,
    Cell,
    counted,
    duration,
    local_time,
    print_json,
    print_table,
    say,
    warn,
    with_progress,
)
from dsh_restart_task.decisions import Continue
from dsh_restart_task.policy.breaks import describe
from dsh_restart_task.storage.journal import Journal, JournalError, Memory
from dsh_restart_task.worker.hooks import Hooks
from dsh_restart_task.worker.scan import Finding, Scan, Scanner


def run(profile_name: str, *, as_json: bool) -> bool:
    profile, now = Profile.find(profile_name), time.time()
    home = profile.sessions_home()
    try:
        memory = Journal(home.journal).memory(now)
    except JournalError as error:
        warn(f"{error}. Going on without it, as the plugin does.")
        memory = Memory(first_run_at=0)
    logs = list(home.logs())
    scanner = Scanner(home, Hooks(), profile.settings(), memory, now)
    survey = scanner.survey(with_progress(logs, "Reading sessions", len(logs)))

    if as_json:
        unreadable = [{"path": str(path), "reason": why} for path, why in survey.unreadable.items()]
        print_json({"scanned": len(logs), "broken": list(map(_data, survey.findings)), "unreadable": unreadable})
    else:
        _print_survey(survey, len(logs), profile)
    return True


def _print_survey(survey: Scan, scanned: int, profile: Profile) -> None:
    if survey.findings:
        print_table(map(_row, survey.findings), ["Session", "Why", "Next start"], SESSION_ID_WIDTH)
        say()
    for path, why in survey.unreadable.items():
        say(f"Left alone, since {why}: {path}")
    resumed = len(survey.due)
    say(f"{counted(scanned, 'session')} in {profile.home.path}: {len(survey.findings)} broken, {resumed} to resume.")
    if resumed:
        say("A turn that is running now looks interrupted from here. The plugin leaves it alone.")
    if resumed and not profile.has_plugin:
        say(f"Nothing is resumed until the plugin is installed: {profile.command('install')}")


def _why(finding: Finding) -> str:
    if finding.broken:
        return describe(finding.broken, finding.verdict).en
    return f"A restart interrupted {counted(len(finding.subagents), 'subagent')}."


def _row(finding: Finding) -> list[Cell]:
    decision, why = finding.decision, _why(finding)
    plan: Cell
    if isinstance(decision, Continue):
        plan = (f"Resume after {duration(decision.delay_s)}." if decision.delay_s else "Resume.", "green")
    else:
        plan = "Leave." if decision.reason.en == why else f"Leave. {decision.reason.en}"
    return [f"{finding.summary.session.id}\n{finding.summary.folder}\n{local_time(finding.broke_at)}", why, plan]


def _data(finding: Finding) -> dict[str, object]:
    return {
        "sessionId": finding.summary.session.id,
        "folder": finding.summary.folder,
        "brokeAt": finding.broke_at,
        "why": _why(finding),
        "class": finding.verdict.failure_class if finding.verdict else None,
        "subagents": list(finding.subagents),
        "nextStart": "resume" if isinstance(finding.decision, Continue) else "leave",
        "reason": finding.decision.reason.en,
    }
