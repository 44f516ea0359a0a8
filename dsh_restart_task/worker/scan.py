"""Which sessions in a home are broken, and what a start of DSH does about each. Read-only."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from dsh_restart_task.decisions import Continue, Leave
from dsh_restart_task.events import Idle, Occasion
from dsh_restart_task.failures import Verdict
from dsh_restart_task.policy.breaks import Break, break_of
from dsh_restart_task.policy.restart import Leftover, resume_order, why_stale
from dsh_restart_task.settings import Settings
from dsh_restart_task.storage.home import DshHome
from dsh_restart_task.storage.journal import Memory
from dsh_restart_task.storage.log_lines import UnreadableLogError
from dsh_restart_task.storage.log_summary import FORMAT, Summary, has_moved_on, summarise
from dsh_restart_task.worker.hooks import Hooks


@dataclass(frozen=True, kw_only=True)
class Finding:
    """A session that is broken, or whose subagent was interrupted."""

    summary: Summary
    broken: Break | None
    broke_at: float
    verdict: Verdict | None
    decision: Continue | Leave
    #: The work would have been resumed, had it not been stale or abandoned.
    is_stale: bool
    #: Those of its subagents that were interrupted, and that it has not been told about.
    subagents: tuple[str, ...]


@dataclass(frozen=True)
class Scan:
    #: In the order in which to resume them.
    findings: list[Finding]
    #: Why each log that cannot be read cannot be.
    unreadable: dict[Path, str]

    @property
    def due(self) -> list[Finding]:
        return [finding for finding in self.findings if isinstance(finding.decision, Continue)]


class Scanner:
    def __init__(self, home: DshHome, hooks: Hooks, settings: Settings, memory: Memory, now: float) -> None:
        self._home = home
        self._hooks = hooks
        self._settings = settings
        self._memory = memory
        self._now = now
        self._archived = home.archived()
        self._notes = home.notes()
        self._unreadable: dict[Path, str] = {}

    def survey(self, logs: Iterable[tuple[Path, int]]) -> Scan:
        """Look through `logs`, as `DshHome.logs` lists them."""
        roots: dict[str, Summary] = {}
        children: dict[str, list[Summary]] = defaultdict(list)
        for log, version in logs:
            summary = self._read(log, version, unless_completed=True)
            broken = break_of(summary.ending) if summary else None
            if summary and broken and summary.parent_id is None:
                roots[summary.session.id] = summary
            elif summary and summary.parent_id and broken is Break.INTERRUPTED and not self._is_settled(summary):
                children[summary.parent_id].append(summary)

        # A parent that finished its own turn may have been quiet for longer than the look-back period.
        for log, version in self._home.logs(of=set(children)) if children else ():
            if (parent := self._read(log, version)) and parent.parent_id is None:
                # Whatever the parent has been told since, by the plugin or by the human, supersedes the news.
                news = [c for c in children[parent.session.id] if c.ending and not has_moved_on(log, c.ending.at)]
                children[parent.session.id] = news
                if news:
                    roots[parent.session.id] = parent

        findings = [self._judge(summary, children[session_id]) for session_id, summary in roots.items()]
        findings.sort(key=lambda finding: resume_order(finding.summary.log_bytes, finding.broke_at))
        return Scan(findings, self._unreadable)

    def _read(self, log: Path, version: int, *, unless_completed: bool = False) -> Summary | None:
        try:
            if version != FORMAT:
                raise UnreadableLogError(f"it is in format {version}, and this release reads format {FORMAT}")
            return summarise(log, unless_completed=unless_completed)
        except UnreadableLogError as error:
            self._unreadable[log] = str(error)
            return None

    def _judge(self, summary: Summary, children: list[Summary]) -> Finding:
        broken = break_of(summary.ending)
        cut_off = [*children, summary] if broken else children
        breaks = {(cut.session.id, cut.ending.turn): cut.ending.at for cut in cut_off if cut.ending}
        idle = Idle(
            session=replace(summary.session, is_archived=summary.session.id in self._archived),
            occasion=Occasion.BOOT,
            ending=summary.ending,
            interrupted_subagents=tuple(child.session.id for child in children),
            now=self._now,
            is_settled=self._is_settled(summary),
        )
        verdict = self._hooks.judge_ending(idle, self._settings)
        decision = self._hooks.decide_idle(idle, verdict, self._settings)
        notes = [self._notes[key] for key in breaks if key in self._notes]
        leftover = Leftover(
            broke_at=max(breaks.values()),
            folder_exists=Path(summary.folder).is_dir(),
            ctrl_c_at=max((note.ctrl_c_at for note in notes if note.ctrl_c_at), default=None),
            first_run_at=self._memory.first_run_at,
            starts=self._memory.starts,
        )
        stale = why_stale(leftover, self._settings, self._now) if isinstance(decision, Continue) else None
        return Finding(
            summary=summary,
            broken=broken,
            broke_at=leftover.broke_at,
            verdict=verdict,
            decision=stale or decision,
            is_stale=stale is not None,
            subagents=idle.interrupted_subagents,
        )

    def _is_settled(self, summary: Summary) -> bool:
        key = summary.session.id, summary.ending.turn if summary.ending else 0
        return key in self._memory.settled or (key in self._notes and self._notes[key].is_stopped)
