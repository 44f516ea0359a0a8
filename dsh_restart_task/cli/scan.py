"""`scan`: the scan that the worker makes when DSH starts, shown rather than acted on."""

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
from dsh_restart_task.storage.log_title import labels
from dsh_restart_task.worker.hooks import Hooks
from dsh_restart_task.worker.scan import Finding, Scan, Scanner


def run(profile_name: str, *, as_json: bool) -> bool:
    profile, now = Profile.find(profile_name), time.time()
    home = profile.sessions_home()
    try:
        memory = Journal(home.journal).memory(now)
    except JournalError as error:
        warn(f"{error}. Going on without it, as the plugin does.")
        memory = Memory(first_run_at=now, is_known=False)
    if home.has_database:
        warn("DSH keeps these sessions in a database, which only DSH can read. What follows is from its older logs.")
    logs = list(home.logs())
    scanner = Scanner(home, Hooks(), profile.settings(), memory, now)
    scan = scanner.scan(with_progress(logs, "Reading sessions", len(logs)))
    titles = {key: label.title for key, label in labels(home, {f.summary.session.id for f in scan.findings}).items()}

    if as_json:
        unreadable = [{"path": str(path), "reason": why} for path, why in scan.unreadable.items()]
        broken = [_data(finding, titles) for finding in scan.findings]
        print_json({"scanned": len(logs), "broken": broken, "unreadable": unreadable})
    else:
        _print_scan(scan, titles, len(logs), profile)
    return True


def _print_scan(scan: Scan, titles: dict[str, str], scanned: int, profile: Profile) -> None:
    if scan.findings:
        rows = [_row(finding, titles) for finding in scan.findings]
        print_table(rows, ["Session", "Why", "Next start"], SESSION_ID_WIDTH)
        say()
    for path, why in scan.unreadable.items():
        say(f"Left alone, since {why}: {path}")
    resumed = len(scan.due)
    say(f"{counted(scanned, 'session')} in {profile.home.path}: {len(scan.findings)} broken, {resumed} to resume.")
    if resumed:
        say("A turn that is running now looks interrupted from here. The plugin leaves it alone.")
    if resumed and not profile.has_plugin:
        say(f"Nothing is resumed until the plugin is installed: {profile.command('install')}")


def _why(finding: Finding) -> str:
    if finding.broken:
        return describe(finding.broken, finding.verdict).en
    return f"A restart interrupted {counted(len(finding.subagents), 'subagent')}."


def _row(finding: Finding, titles: dict[str, str]) -> list[Cell]:
    decision, why = finding.decision, _why(finding)
    plan: Cell
    if isinstance(decision, Continue):
        plan = (f"Resume after {duration(decision.delay_s)}." if decision.delay_s else "Resume.", "green")
    else:
        plan = "Leave." if decision.reason.en == why else f"Leave. {decision.reason.en}"
    session_id = finding.summary.session.id
    lines = [" ".join(titles.get(session_id, "").split()), session_id, finding.summary.folder]
    return ["\n".join([*filter(None, lines), local_time(finding.broke_at)]), why, plan]


def _data(finding: Finding, titles: dict[str, str]) -> dict[str, object]:
    return {
        "sessionId": finding.summary.session.id,
        "title": titles.get(finding.summary.session.id, ""),
        "folder": finding.summary.folder,
        "brokeAt": finding.broke_at,
        "why": _why(finding),
        "class": finding.verdict.failure_class if finding.verdict else None,
        "subagents": list(finding.subagents),
        "nextStart": "resume" if isinstance(finding.decision, Continue) else "leave",
        "reason": finding.decision.reason.en,
    }
