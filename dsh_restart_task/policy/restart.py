"""After a restart: which interrupted work is no longer wanted, and the order for the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from dsh_restart_task.decisions import Leave
from dsh_restart_task.settings import Settings
from dsh_restart_task.text import Text

#: Work that may have been abandoned is resumed only if DSH is back this soon.
ABANDONED_AFTER_S = 5 * 60
#: DSH stalls noticeably while it loads a log of this size.
LARGE_LOG_BYTES = 2 << 20
#: One death over a load may be chance, and DSH must stay up in the end whatever `maxConsecutive` is.
FEWEST_LOADS, MOST_LOADS = 2, 5
#: Lets the sessions resumed so far send their requests before DSH is kept busy again.
FIRST_REQUEST_S = 0.5
BEFORE_RISKY_S = 1
#: One at a time, the last of many would wait on every step of those that are already at work again.
OPENED_AT_ONCE = 2

TOO_OLD = Text("It broke longer ago than the look-back period.", "中断时间早于回溯范围。")
FOLDER_GONE = Text("Its folder is gone.", "其工作目录已不存在。")
AFTER_CTRL_C = Text("Ctrl+C cut it off more than five minutes ago.", "它在五分钟以前被 Ctrl+C 中断。")
BEFORE_INSTALL = Text(
    "It broke before this plugin first ran, more than five minutes ago.",
    "它在本插件首次运行前中断，且已超过五分钟。",
)
IN_DOUBT = Text(
    "The journal cannot be read, so nothing tells whether this work was abandoned.",
    "无法读取恢复记录，因此无法判断这项任务是否已被放弃。",
)
KILLS_DSH = Text(
    "DSH went down each time it loaded this session, which may be too large for its memory.",
    "DSH 每次加载该会话时都会退出，该会话可能超出了它的内存。",
)


@dataclass(frozen=True, kw_only=True)
class Leftover:
    """What is known, apart from its log, about work that an earlier DSH left behind."""

    broke_at: float
    folder_exists: bool = True
    ctrl_c_at: float | None = None
    first_run_at: float = 0
    #: Earlier starts of DSH that set about resuming, though they may have died before they got to this.
    starts: tuple[float, ...] = ()
    #: The two above come from the journal.
    has_journal: bool = True
    #: Starts of DSH that died while they were loading it.
    failed_loads: int = 0


@dataclass(frozen=True, kw_only=True)
class Resume:
    """A session for the bridge to open and have continued."""

    session_id: str
    #: Its interrupted subagents.
    subagents: tuple[str, ...] = ()
    subagents_advanced: bool = False
    #: Loading it may stall DSH, or take it down.
    is_risky: bool = False
    #: Before it is opened.
    pause_s: float = 0


def why_stale(leftover: Leftover, settings: Settings, now: float) -> Leave | None:
    if (now - leftover.broke_at) * 1000 > settings.scan_window_ms:
        return Leave(reason=TOO_OLD)
    if not leftover.folder_exists:
        return Leave(reason=FOLDER_GONE)
    if leftover.failed_loads >= max_failed_loads(settings):
        return Leave(reason=KILLS_DSH, gives_up=True)
    if not leftover.has_journal:
        is_recent = now - (leftover.ctrl_c_at or leftover.broke_at) <= ABANDONED_AFTER_S
        return None if is_recent else Leave(reason=IN_DOUBT)
    if leftover.ctrl_c_at is not None:
        since, reason = leftover.ctrl_c_at, AFTER_CTRL_C
    elif leftover.broke_at < leftover.first_run_at:
        since, reason = leftover.broke_at, BEFORE_INSTALL
    else:
        return None
    back_at = min((start for start in leftover.starts if start > since), default=now)
    return Leave(reason=reason) if back_at - since > ABANDONED_AFTER_S else None


def max_failed_loads(settings: Settings) -> int:
    """Each one interrupts the other resumed sessions too, which must be left a turn."""
    return max(FEWEST_LOADS, min(settings.max_consecutive - 1, MOST_LOADS)) if settings.max_consecutive else MOST_LOADS


def is_starting_up(uptime_s: float, settings: Settings) -> bool:
    return uptime_s * 1000 <= settings.boot_grace_ms


def is_risky(log_bytes: int, failed_loads: int) -> bool:
    return log_bytes >= LARGE_LOG_BYTES or failed_loads > 0


def in_groups(resumes: Sequence[Resume]) -> list[list[Resume]]:
    """One group is opened after another. The first session goes alone, as does each risky one, after all others."""
    safe = [resume for resume in resumes if not resume.is_risky]
    groups = [safe[:1]] if safe else []
    for at in range(1, len(safe), OPENED_AT_ONCE):
        pause_s = FIRST_REQUEST_S if at == 1 else 0
        groups.append([replace(resume, pause_s=pause_s) for resume in safe[at : at + OPENED_AT_ONCE]])
    for resume in resumes:
        if resume.is_risky:
            groups.append([replace(resume, pause_s=BEFORE_RISKY_S if groups else 0)])
    return groups
